"""Planning a project, from a pilot or a guess, and taking over a plan's settings."""

from dataclasses import asdict, fields
from typing import Any

from django.core.exceptions import ValidationError
from django.http import Http404

from aggregation.planner import SCREENINGS, Guess, Option, Pilot, Plan, Study, plan
from aggregation.progress import Progress
from metacrowd.accounts.models import User
from metacrowd.projects.access import managed_project
from metacrowd.projects.drawing import plan_test
from metacrowd.projects.editing import change_project
from metacrowd.projects.lifecycle import obstacle_to_opening
from metacrowd.projects.memory_setup import screening_minutes
from metacrowd.projects.models import Project
from metacrowd.recruitment.odds import workers_needed
from metacrowd.recruitment.prolific.estimate import task_seconds
from metacrowd.studies import running
from metacrowd.studies.gold import Gold
from metacrowd.studies.models import Analysis, Kind, State

PICKS = "cheapest", "safest", "nearest"


def usual(project: Project) -> dict[str, Any]:
    """Return what is assumed of a project unless the requester says otherwise."""
    study = Study(
        tasks=project.work_count or Study.tasks,
        tasks_per_worker=project.tasks_per_worker or Study.tasks_per_worker,
        test_length=project.test_size or project.test_length,
        memory_minutes=screening_minutes(0)["memory"],
        min_accuracy=project.min_accuracy if project.is_draft else project.accuracy_needed,
        min_auroc2=project.min_auroc2,
    )
    return asdict(Guess(choices=len(project.choices))) | asdict(study) | {"seconds": None}


def start_plan(project: Project, by: User, given: dict[str, Any]) -> Analysis:
    assumed = usual(project)
    own = {name: value for name, value in given.items() if value not in (None, assumed.get(name))}
    asked = assumed | own | {"changed": sorted(own)}
    # Once a project has opened, its tests are fixed.
    asked["screenings"] = SCREENINGS if project.is_draft else [project.screening]
    if not project.is_draft:
        asked["test_length"] = assumed["test_length"]
    try:
        pilot = managed_project(by, asked["pilot"]) if asked.setdefault("pilot") else None
    except Http404:
        raise ValidationError({"pilot": "You have no such project."}) from None
    asked["usual_seconds"] = min(max(round(task_seconds(pilot or project)[0], 1), 0.1), 3600)
    try:
        _made(Study, asked), pilot or _made(Guess, asked)
    except ValueError as error:
        raise running.refusal(error) from None
    return running.start(project, Kind.PLAN, asked)


def _made(kind: Any, asked: dict[str, Any]) -> Any:
    values = asked | {"seconds": asked["seconds"] or asked["usual_seconds"]}
    return kind(**{field.name: values[field.name] for field in fields(kind)})


def work_out(analysis: Analysis, progress: Progress) -> dict[str, Any]:
    asked, study = analysis.asked, _made(Study, analysis.asked)
    if not asked["pilot"]:
        return _stored(plan(_made(Guess, asked).pilot(), study, progress=progress))
    if not (pilot := Project.objects.filter(pk=asked["pilot"]).first()):
        raise ValueError("the pilot has been deleted")
    gold = Gold.of(pilot)
    return _stored(
        plan(gold.crowd, study, pretests=gold.pretests, test=gold.test, progress=progress)
    )


def _stored(found: Plan) -> dict[str, Any]:
    picks = {name: getattr(found, name) for name in PICKS}
    places = {name: pick and found.options.index(pick) for name, pick in picks.items()}
    options = list(map(asdict, found.options))
    return {"pilot": asdict(found.pilot), "options": options, **places}


def plan_of(analysis: Analysis) -> Plan:
    result: Any = analysis.result
    options = [Option(**option) for option in result["options"]]
    return Plan(_made(Study, analysis.asked), Pilot(**result["pilot"]), options)


def apply_plan(analysis: Analysis, place: int | None) -> tuple[Project, Option]:
    """Give the project the settings of one option: by default, the recommended one."""
    if analysis.state != State.DONE:
        raise ValidationError("This plan has no result.")
    found, project = plan_of(analysis), analysis.project
    if place is not None and not 0 <= place < len(found.options):
        raise ValidationError({"option": f"Give a number from 0 to {len(found.options) - 1}."})
    if not (option := found.cheapest if place is None else found.options[place]):
        raise ValidationError({"option": "No option reaches the wanted accuracy. Name one."})
    if project.study or project.memory_only:
        raise ValidationError("A study gives every worker every task. Turn study mode off first.")
    bars = {"min_accuracy": option.min_accuracy, "min_auroc2": option.min_auroc2}
    settings: dict[str, Any] = {name: bar for name, bar in bars.items() if bar is not None}
    if option.min_accuracy is not None and project.is_draft:
        settings["test_length"] = found.study.test_length
    changed = change_project(
        project,
        screening=option.screening,
        method=option.method,
        answers_per_task=option.answers,
        **settings,
    )
    return changed, option


def obstacles(project: Project) -> list[str]:
    """Say what would keep a project from getting its number of answers."""
    found: list[str] = []
    if project.is_draft and project.task_count:
        plan_test(project)
        found += getattr(obstacle_to_opening(project), "messages", [])
    if (needed := workers_needed(project)) > (project.max_workers or needed):
        found.append(f"It takes {needed:,} workers, and the cap is {project.max_workers:,}.")
    if (answers := project.work_count * project.least_answers) > (project.answer_limit or answers):
        found.append(f"It takes {answers:,} answers, and the budget buys {project.answer_limit:,}.")
    return found
