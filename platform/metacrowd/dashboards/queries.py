"""The parameters of the dashboards. A page and its endpoint check them with the same form."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request

from metacrowd.dashboards.workers import PROJECT_SORTS, SORTS
from metacrowd.database import MAX_ID
from metacrowd.recruitment.models import State
from metacrowd.web.api import check_parameters
from metacrowd.web.forms import Paging

SHOWS = [("flagged", "Flagged memory tests"), ("repeats", "May be one person")]
SHOWS += [("careless", "Answers look careless")]


def _sort(*names: str) -> forms.ChoiceField:
    choices = [(sign + name, "") for name in names for sign in ("", "-")]
    return forms.ChoiceField(required=False, choices=choices, help_text="A minus reverses it.")


def _share(text: str) -> forms.FloatField:
    return forms.FloatField(required=False, min_value=0, max_value=1, help_text=text)


class WorkerQuery(forms.Form):
    search = forms.CharField(
        required=False, max_length=100, help_text="A name or, in a project, a completion code."
    )
    state = forms.ChoiceField(required=False, choices=State.choices)
    show = forms.ChoiceField(required=False, choices=SHOWS)
    sort = _sort(*SORTS)


class ProjectWorkerQuery(WorkerQuery):
    sort = _sort(*SORTS, *PROJECT_SORTS)


class WorkerPage(WorkerQuery, Paging):
    source = forms.ChoiceField(required=False, choices=[("memory", ""), ("gold", "")])


class ProjectWorkerPage(ProjectWorkerQuery, WorkerPage):
    pass


class WorkerList(WorkerQuery):
    after = forms.IntegerField(
        required=False, min_value=0, max_value=MAX_ID // 2, help_text="Set for you in `next`."
    )
    limit = forms.IntegerField(required=False, min_value=1, max_value=10_000)


class ProjectWorkerList(ProjectWorkerQuery, WorkerList):
    pass


class ProfileQuery(forms.Form):
    project = forms.IntegerField(required=False)


class FilterQuery(forms.Form):
    min_accuracy = _share("Left out, the project's own. Empty, the default.")
    min_auroc2 = _share("Left out, the project's own. 0 turns it off.")
    max_self_error = _share("Left out, the project's own. Empty turns it off.")
    honest_accuracy = _share("An honest worker's accuracy on this project's tasks.")
    honest_memory_accuracy = _share("An honest worker's accuracy in the memory test.")


def checked(request: Request, shape: type[forms.Form]) -> dict[str, Any]:
    """Return an endpoint's parameters, or raise the error that becomes a 400."""
    form = shape(request.query_params)
    check_parameters(request.query_params, form.fields)
    if errors := form.errors.as_data():
        raise ValidationError(errors)
    return form.cleaned_data


def parameters(shape: type[forms.Form]) -> list[OpenApiParameter]:
    """Describe a form's fields in the API's schema."""
    kinds: dict[type, type] = {forms.IntegerField: int, forms.FloatField: float}
    return [
        OpenApiParameter(
            name,
            kinds.get(type(field), str),
            description=str(field.help_text),
            enum=[value for value, _ in getattr(field, "choices", [])] or None,
        )
        for name, field in shape.base_fields.items()
    ]
