from typing import Any

from django import forms
from django.http import QueryDict

from metacrowd.imports.reading import Options
from metacrowd.imports.roles import Kind, Role
from metacrowd.projects.new_tasks import MOST_POSTS
from metacrowd.tables.reading import ENCODINGS
from metacrowd.tables.text import not_text

LAST_HEADER_ROW, MOST_DRAWN = 1000, 10_000
HELP = {
    "header_row": "Only if the wrong row was taken. Give 0 if the file has no header.",
    "group_size": "Joins this many rows at a time into one task of several posts.",
    "gold_rows": "Drawn at random, evenly from each label. Empty means every labelled row.",
    "skip_problems": "Otherwise, one such row stops the whole import.",
}


class OptionsForm(forms.Form):
    """The preview's form. Its columns come as pairs of the fields `name` and `role`."""

    kind = forms.ChoiceField(label="The file holds", choices=Kind.choices)
    sheet = forms.CharField(required=False, widget=forms.Select)
    encoding = forms.ChoiceField(required=False, choices=[("", "As guessed"), *ENCODINGS.items()])
    header_row = forms.IntegerField(
        required=False, min_value=0, max_value=LAST_HEADER_ROW, help_text=HELP["header_row"]
    )
    group_size = forms.IntegerField(
        label="Rows in one task",
        required=False,
        min_value=1,
        max_value=MOST_POSTS,
        help_text=HELP["group_size"],
    )
    gold_rows = forms.IntegerField(
        label="Rows to use as gold",
        required=False,
        min_value=1,
        max_value=MOST_DRAWN,
        help_text=HELP["gold_rows"],
    )
    gold_seed = forms.IntegerField(required=False, widget=forms.HiddenInput)
    lowest = forms.FloatField(
        label="Lowest confidence", required=False, help_text="Only if the scale is not 1 to 5."
    )
    highest = forms.FloatField(
        label="Highest confidence",
        required=False,
        help_text="By default, the ends that the file reaches.",
    )
    skip_problems = forms.BooleanField(
        label="Leave out rows that have problems", required=False, help_text=HELP["skip_problems"]
    )
    take_choices = forms.BooleanField(label="Make the file's labels the choices", required=False)
    shown = forms.CharField(required=False, strip=False, widget=forms.HiddenInput)

    @classmethod
    def of(cls, options: Options, kind: str) -> "OptionsForm":
        initial = vars(options) | dict(
            zip(["lowest", "highest"], options.scale or [], strict=False)
        )
        return cls(
            initial=initial
            | {
                "kind": kind,
                "shown": _view(kind, options.sheet + options.encoding, options.header_row),
            }
        )

    def clean(self) -> None:
        low, high = self.cleaned_data.get("lowest"), self.cleaned_data.get("highest")
        if (low is None) != (high is None) or (low is not None and low == high):
            self.add_error("highest", "Give both ends of the scale, or neither.")

    @property
    def is_same_view(self) -> bool:
        """Whether the columns that were sent belong to this kind, sheet and header."""
        data = self.cleaned_data
        return data["shown"] == _view(
            data["kind"], data["sheet"] + data["encoding"], data["header_row"]
        )

    def options(self, sent: QueryDict) -> Options:
        data: dict[str, Any] = self.cleaned_data
        roles = zip(sent.getlist("name"), sent.getlist("role"), strict=False)
        columns = {name: role for name, role in roles if role in Role.values and self.is_same_view}
        if "as_gold" in sent:
            columns[sent.getlist("as_gold")[0]] = Role.GOLD
        meanings = zip(sent.getlist("gold_label"), sent.getlist("means"), strict=False)
        can_draw = data["kind"] == Kind.TASKS and Role.GOLD in columns.values()
        as_given = "kind", "sheet", "encoding", "header_row", "skip_problems", "take_choices"
        return Options(
            columns=columns,
            gold_rows=data["gold_rows"] if can_draw else None,
            gold_seed=data["gold_seed"] or 0,
            gold_means={
                old: new.strip() for old, new in meanings if new.strip() and not not_text(old + new)
            },
            scale=None if data["lowest"] is None else (data["lowest"], data["highest"]),
            group_size=data["group_size"] if data["kind"] == Kind.TASKS else None,
            **{name: data[name] for name in as_given},
        )


def _view(kind: str, sheet: str, header_row: int | None) -> str:
    return f"{kind} {header_row} {sheet}"
