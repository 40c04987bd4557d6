from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from metacrowd.accounts.access import REQUESTERS, PageRequest, only
from metacrowd.projects.access import project_page
from metacrowd.projects.difficulty import take_difficulty
from metacrowd.projects.editing import change_project, create_project, from_template
from metacrowd.projects.forms import PilotForm, ProjectForm, SomeSettingsForm, TaskQuery
from metacrowd.projects.importing import remove_tasks
from metacrowd.projects.lifecycle import ACTIONS, set_status
from metacrowd.projects.memory_setup import screening_minutes
from metacrowd.projects.models import Project, Screening, Status
from metacrowd.projects.paging import page_of_tasks
from metacrowd.projects.sampling import forget_sample, gold_wanted
from metacrowd.projects.searching import SHOW, find_tasks
from metacrowd.projects.showing import render_tasks
from metacrowd.projects.templates import BLANK, TEMPLATES, template_named
from metacrowd.web.addresses import back
from metacrowd.web.forms import cleaned, errors_as_messages, errors_on, posted, query_of

OFFERED = {"": BLANK} | TEMPLATES
ON_TASKS = {"remove-tasks": remove_tasks, "forget-sample": forget_sample}


@only(REQUESTERS)
def new(request: PageRequest) -> HttpResponse:
    if (template := request.GET.get("template", "")) not in OFFERED:
        raise Http404("There is no such template.")
    form = ProjectForm(posted(request), instance=from_template(template))
    if form.is_valid():
        with errors_on(form):
            project = create_project(request.user, template=template, **form.cleaned_data)
            return redirect("tasks", project.pk)
    minutes = screening_minutes(form.instance.test_length)
    context = {"form": form, "templates": OFFERED, "minutes": minutes}
    return render(request, "projects/new.html", context)


@project_page
def settings(request: PageRequest, project: Project) -> HttpResponse:
    # A model form writes what was typed into its instance, valid or not.
    form = ProjectForm(posted(request), instance=Project.objects.get(pk=project.pk))
    if form.is_valid():
        with errors_on(form):
            change_project(project, **form.cleaned_data)
            messages.success(request, "The settings are saved.")
            return redirect(project)
    context = {"project": project, "form": form, "minutes": screening_minutes(project.test_length)}
    return render(request, "projects/settings.html", context)


@project_page
def tasks(request: PageRequest, project: Project) -> HttpResponse:
    query = query_of(request, TaskQuery)
    page = page_of_tasks(project, find_tasks(project.tasks, query["search"], query["show"]), query)
    context: dict[str, object] = {"project": project, "page": page, "query": query, "shows": SHOW}
    context["imports"] = project.imports.order_by("-pk")[:5]
    context["example"] = template_named(project.template).example.format(*project.choices)
    if project.is_draft and project.has_performance_test:
        context |= {
            "gold": project.loose_gold.count(),
            "gold_wanted": gold_wanted(project),
            "sampled": project.tasks.filter(sampled=True).exists(),
            "pilot": PilotForm(None, _pilots(request)) if _pilots(request).exists() else None,
        }
    return render_tasks(request, project, "projects/tasks.html", context)


def _pilots(request: PageRequest) -> QuerySet[Project]:
    return Project.objects.managed_by(request.user).exclude(status=Status.DRAFT).order_by("-pk")


@require_POST
@project_page
def difficulty(request: PageRequest, project: Project) -> HttpResponse:
    with errors_as_messages(request):
        found = take_difficulty(project, **cleaned(PilotForm(request.POST, _pilots(request))))
        if not found:
            return redirect(project)  # where the job's progress shows
        said = "Of the gold, {easy:,} are easy and {hard:,} hard.".format(**found)
        messages.success(request, said)
    return redirect("tasks", project.pk)


@require_POST
@project_page
def save_some(request: PageRequest, project: Project) -> HttpResponse:
    with errors_as_messages(request):
        sent = cleaned(SomeSettingsForm(request.POST))
        changed = change_project(project, **sent)
        if "method" in sent:
            messages.success(request, f"The labels are now by {changed.get_method_display()}.")
        else:
            messages.success(request, "The filters are saved. They apply to decisions from now on.")
    return back(request, "overview", project.pk)


@require_POST
@project_page
def act(request: PageRequest, project: Project, action: str) -> HttpResponse:
    """Do what one of a project's buttons asks."""
    with errors_as_messages(request):
        if action in ON_TASKS:
            ON_TASKS[action](project)
            return redirect("tasks", project.pk)
        if action == "screen-by-memory":
            change_project(project, screening=Screening.METACOGNITION)
        else:
            set_status(project, ACTIONS[action])
    return redirect(project)
