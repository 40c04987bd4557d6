from decimal import Decimal
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict

from metacrowd.database import MAX_ID
from metacrowd.projects.editing import FIXED_ONCE_OPEN, SETTINGS
from metacrowd.projects.memory_setup import languages
from metacrowd.projects.models import Entry, Project
from metacrowd.projects.searching import SHOW
from metacrowd.web.forms import Paging
from metacrowd.web.money import plain_amount

HELP = {
    "name": "Workers see it too.",
    "question": "Asked of every task, such as “Is this post sarcastic?”",
    "instructions": "Optional. Shown before the work, and always one key away. Markdown works.",
    "choices": "From 2 to 20. A tied vote goes to the later choice. If your first file has labels, "
    "they can be taken from it.",
    "ask_prediction": "A third key for each task. The surprisingly-popular method needs it, and "
    "the calibrated one gains from it.",
    "answers_per_task": "Each from a different worker. Empty lets each task stop by itself.",
    "target_probability": "A task stops once its label is this likely to be right.",
    "min_answers": "No task stops with fewer.",
    "max_answers": "No task gets more.",
    "gold_rate": "The share of a worker's tasks, up to 0.5. Empty means 0.1, or with a fixed "
    "number of answers, that gold is answered like any other task.",
    "budget_answers": "Tests and gold count too. Empty means no limit.",
    "budget_money": "Caps all that you can owe, fixed pay and bonus too. Empty means no limit.",
    "pay_per_answer": "Workers see what they have earned. The site moves no money.",
    "pay_fixed": "For each worker who completes. On Prolific, this is the study's reward.",
    "pay_screened_out": "For the time spent on tests. Empty becomes the fixed amount, or else what "
    "answers would earn in the time of the memory test.",
    "bonus_amount": "For each of the best, by memory accuracy plus twice accuracy on gold.",
    "currency": "Any name or code. Tomans, rials, yen and the like come in whole numbers.",
    "bonus_count": "You award it once, after closing the project.",
    "method": "Gives the label. All methods are worked out, so you can switch at any time.",
    "screening": "Which tests a worker must pass.",
    "test_length": "Gold tasks in the performance test, or all of them if there are fewer.",
    "min_accuracy": "To pass the performance test, and not be paused by hidden gold. From 0 to 1. "
    "Empty means 0.1 above chance.",
    "min_auroc2": "In the memory test, where 0.5 is chance. 0 measures without screening.",
    "max_self_error": "How far a worker's guess of their test score may be off: 0.2 allows 6 of "
    "30. Empty means no limit.",
    "language": "Of their pages, and of the memory test's words.",
    "recruiting": "Offline lets you see everyone's scores before you set the filters.",
    "max_workers": "No more are admitted. Empty means no limit.",
    "tasks_per_worker": "Set aside on admission, and ending in a completion code. Empty means as "
    "many as they like.",
    "study": "Every worker gets every task, and the tests turn nobody away. Answers a task does "
    "not apply.",
    "paid": "Everyone then gets a completion code, even if screened out.",
    "entry": "By an open link one person can retry, or take every place. So by default a paid "
    "project uses invitations, and any other the open link.",
    "consent": "Optional, in Markdown: who you are, why you ask, and how to reach you. What the "
    "site stores is always listed below it. Each worker's version is recorded.",
    "ask_demographics": "Workers may decline.",
}


class Lines(forms.CharField):
    """A list of texts, typed one a line."""

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        text = super().clean(self.prepare_value(value))
        return [line.strip() for line in text.splitlines() if line.strip()]


class Text(forms.CharField):
    def to_python(self, value: Any) -> Any:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class ProjectForm(forms.ModelForm):
    choices = Lines(
        label="Choices, one a line",
        help_text=HELP["choices"],
        widget=forms.Textarea({"rows": 4, "dir": "auto"}),
    )
    language = forms.ChoiceField(
        choices=lambda: languages().items(),
        label="Workers' language",
        help_text=HELP["language"],
    )
    entry = forms.ChoiceField(
        choices=[("", "By default"), *Entry.choices],
        required=False,
        label="Workers come in by",
        help_text=HELP["entry"],
    )

    class Meta:
        model = Project
        fields = SETTINGS
        help_texts = HELP
        field_classes = {"instructions": Text, "consent": Text}
        labels = {
            "ask_prediction": "Also ask “how many others will agree?”",
            "answers_per_task": "A fixed number of answers a task",
            "min_answers": "Least answers a task",
            "max_answers": "Most answers a task",
            "gold_rate": "Hidden gold",
            "budget_answers": "Budget, in answers",
            "budget_money": "Budget, in money",
            "pay_per_answer": "Pay for an answer",
            "pay_fixed": "Fixed amount",
            "pay_screened_out": "Pay if screened out",
            "bonus_amount": "Bonus",
            "bonus_count": "Winners of the bonus",
            "test_length": "Length of the performance test",
            "min_accuracy": "Minimum accuracy",
            "min_auroc2": "Minimum AUROC2",
            "max_self_error": "Largest self-assessment error",
            "max_workers": "Most workers",
            "tasks_per_worker": "Tasks for each worker",
            "study": "Study mode",
            "paid": "Workers are paid",
            "consent": "Consent text",
            "ask_demographics": "Ask for age and gender",
        }
        widgets = {
            "name": forms.TextInput({"dir": "auto"}),
            "question": forms.TextInput({"dir": "auto"}),
            "instructions": forms.Textarea({"rows": 4, "dir": "auto"}),
            "answers_per_task": forms.NumberInput({"placeholder": "Adaptive"}),
            "screening": forms.RadioSelect(),
            "recruiting": forms.RadioSelect(),
            "consent": forms.Textarea({"rows": 6, "dir": "auto"}),
            "currency": forms.TextInput({"dir": "auto"}),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, value in self.initial.items():
            if isinstance(value, Decimal):
                self.initial[name] = plain_amount(value, self.instance.currency)
        if not self.instance.is_draft:
            for name in FIXED_ONCE_OPEN:
                self.fields[name].disabled = True
                self.fields[name].help_text = "Fixed now that the project has opened."

    @property
    def has_folded_errors(self) -> bool:
        """Whether the page must unfold its further settings, to show a message."""
        return bool(
            self.errors.keys() - {"name", "language", "question", "choices", "instructions"}
        )


class SomeSettingsForm(forms.ModelForm):
    """The settings that other pages can change."""

    class Meta:
        model = Project
        fields = ["min_accuracy", "min_auroc2", "max_self_error", "method"]
        labels = ProjectForm.Meta.labels

    def __init__(self, data: QueryDict) -> None:
        """Take only those that were sent."""
        super().__init__(data)
        self.fields = {name: field for name, field in self.fields.items() if name in data}


class PilotForm(forms.Form):
    def __init__(self, data: QueryDict | None, pilots: QuerySet[Project]) -> None:
        super().__init__(data)
        self.fields["pilot"] = field = forms.ModelChoiceField(pilots, label="Pilot project")
        field.label_from_instance = lambda obj: obj.name  # type: ignore[method-assign]


class TaskQuery(Paging):
    after = forms.IntegerField(required=False, min_value=0, max_value=MAX_ID - 1)
    before = forms.IntegerField(required=False, min_value=0, max_value=MAX_ID)
    search = forms.CharField(required=False, max_length=200)
    show = forms.ChoiceField(required=False, choices=SHOW)
