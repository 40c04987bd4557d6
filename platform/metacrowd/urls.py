"""Every address: the pages, then the API."""

from django.contrib.auth.views import LoginView, LogoutView
from django.urls import URLPattern, URLResolver, include, path, register_converter
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from metacrowd.accounts import api as accounts_api
from metacrowd.accounts import views as accounts
from metacrowd.answering import api as answering_api
from metacrowd.answering import views as answering
from metacrowd.dashboards import api as dashboards_api
from metacrowd.dashboards import forecast_views, results_views
from metacrowd.dashboards import views as dashboards
from metacrowd.dashboards import worker_api as crowd_api
from metacrowd.dashboards import worker_views as crowd
from metacrowd.demo import views as demo
from metacrowd.pretests import api as pretests_api
from metacrowd.pretests import views as pretests
from metacrowd.projects import api as projects_api
from metacrowd.projects import managing_api
from metacrowd.projects import managing_views as managing
from metacrowd.projects import views as projects
from metacrowd.projects.lifecycle import ACTIONS
from metacrowd.recruitment import api as recruitment_api
from metacrowd.recruitment import views as recruitment
from metacrowd.recruitment import worker_api, worker_views
from metacrowd.recruitment.admission import BY_HAND
from metacrowd.results import api as results_api
from metacrowd.results import review_api
from metacrowd.results import views as results
from metacrowd.results.exports import FILES
from metacrowd.web import errors
from metacrowd.web.addresses import Id
from metacrowd.web.health import healthz

register_converter(Id, "id")
handler400, handler403 = errors.bad_request, errors.forbidden
handler404, handler500 = errors.not_found, errors.server_error
ARCHIVING = {"archive": True, "unarchive": False}

project_pages = [
    path("", dashboards.overview, name="overview"),
    path("tasks/", projects.tasks, name="tasks"),
    path("workers/", crowd.project_workers, name="project-workers"),
    path("results/", results_views.results, name="results"),
    path("labels/", results_views.label_list, name="labels"),
    path("settings/", projects.settings, name="settings"),
    path("filters/", forecast_views.filters, name="filters"),
    path("settings/some/", projects.save_some, name="save-settings"),
    path("difficulty/", projects.difficulty, name="difficulty"),
    path("waiting/", recruitment.waiting, name="waiting"),
    path("invitations/", recruitment.invitations, name="invitations"),
    path("invitations/<id:invite_id>/revoke/", recruitment.revoke, name="revoke-invitation"),
    path("consent/", recruitment.consent, name="consent"),
    path("review/", results.review, name="review"),
    path("check/", results.check, name="check"),
    path("manage/", managing.manage, name="manage"),
    path("copy/", managing.copy, name="copy"),
    path("members/<id:member_id>/remove/", managing.unshare, name="unshare"),
    *(path(f"{n}/", managing.archive, {"archived": on}, name=n) for n, on in ARCHIVING.items()),
    path("sample/", answering.sample, name="sample"),
    path("preview/", answering.preview, name="preview"),
    *(
        path(f"{action}/", projects.act, {"action": action}, name=action)
        for action in [*ACTIONS, *projects.ON_TASKS, "screen-by-memory"]
    ),
    *(
        path(
            f"workers/<id:worker_id>/{name}/",
            recruitment.decide,
            {"state": state},
            name=f"{name}-worker",
        )
        for name, state in BY_HAND.items()
    ),
]
project_api = [
    path("work/", answering_api.Work.as_view(), name="api-work"),
    path("", projects_api.OneProject.as_view()),
    path("tasks/", projects_api.Tasks.as_view()),
    path("review/", review_api.Reviews.as_view()),
    path("check/", review_api.CheckSample.as_view(), name="api-check"),
    path("check/draw/", review_api.DrawSample.as_view()),
    path("runs/", results_api.Runs.as_view()),
    path("runs/<id:run_id>/", results_api.OneRun.as_view()),
    path("copy/", managing_api.Copy.as_view()),
    path("delete/", managing_api.Delete.as_view()),
    path("members/", managing_api.Members.as_view()),
    path("members/<id:member_id>/", managing_api.OneMember.as_view()),
    *(path(f"{n}/", managing_api.Archive.as_view(), {"archived": a}) for n, a in ARCHIVING.items()),
    path("filters/", forecast_views.FilterOdds.as_view()),
    path("workers.csv", crowd_api.ProjectWorkersFile.as_view(), name="project-workers-file"),
    path("sample/", projects_api.Sample.as_view(), name="api-sample"),
    path("difficulty/", projects_api.Difficulty.as_view()),
    path("join/", worker_api.Join.as_view()),
    path("decisions/", recruitment_api.Decisions.as_view()),
    path("admit-best/", recruitment_api.AdmitBest.as_view()),
    path("consents/", recruitment_api.Consents.as_view()),
    path("invitations/", recruitment_api.Invitations.as_view()),
    path("invitations/known/", recruitment_api.InviteKnown.as_view()),
    path("invitations/<id:invite_id>/", recruitment_api.OneInvitation.as_view()),
    path("invitations.csv", recruitment_api.InvitationsFile.as_view(), name="invitations-file"),
    path("progress/", dashboards_api.ProjectProgress.as_view()),
    path("answers/", results_api.Answers.as_view()),
    path("labels/", results_api.Labels.as_view()),
    path("quality/", dashboards_api.ProjectQuality.as_view()),
    path("spending/", dashboards_api.ProjectSpending.as_view()),
    path("workers/", crowd_api.ProjectWorkers.as_view()),
    *(path(f"{name}/", projects_api.SetStatus.as_view(), {"action": name}) for name in ACTIONS),
    *(
        path(f"{kind}.csv", results_api.Download.as_view(), {"kind": kind}, name=f"{kind}-file")
        for kind in FILES
    ),
    *(
        path(f"workers/<id:worker_id>/{name}/", recruitment_api.Decide.as_view(), {"state": state})
        for name, state in BY_HAND.items()
    ),
]
api: list[URLPattern | URLResolver] = [
    path("projects/<id:project_id>/", include(project_api)),
    path("projects/", projects_api.Projects.as_view()),
    path("memory-test/", pretests_api.MemoryTest.as_view(), name="api-memory-test"),
    path("workers.csv", crowd_api.WorkersFile.as_view(), name="workers-file"),
    path("workers/<id:worker_id>/pause/", crowd_api.PauseWorker.as_view()),
    path("memory-test/settings/", pretests_api.Setup.as_view()),
    path("me/", worker_api.Me.as_view(), name="api-me"),
    path("workers/<id:worker_id>/retake/", recruitment_api.Retake.as_view()),
    path("users/", accounts_api.Users.as_view()),
    path("workers/", crowd_api.Workers.as_view()),
    path("workers/<id:worker_id>/", crowd_api.OneWorker.as_view()),
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("docs/", SpectacularSwaggerSplitView.as_view(template_name="api.html"), name="api-docs"),
]
urlpatterns = [
    path("api/v1/", include(api)),
    path("", dashboards.home, name="home"),
    path("healthz", healthz),
    path("sign-in/", LoginView.as_view(template_name="accounts/sign_in.html"), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("welcome/<slug:secret>/", accounts.welcome, name="welcome"),
    path("resume/<id:worker_id>/<slug:signature>/", accounts.resume, name="resume"),
    path("resume/", answering.resumed, name="resumed"),
    path("account/", accounts.account, name="account"),
    path("account/password/", accounts.ChangePassword.as_view(), name="password"),
    path("account/tokens/<id:token_id>/revoke/", accounts.revoke_token, name="revoke-token"),
    path("team/", accounts.team, name="team"),
    path("projects/new/", projects.new, name="new-project"),
    path("projects/<id:project_id>/", include(project_pages)),
    path("join/<slug:code>/", worker_views.join_page, name="join"),
    path("delete-my-data/", worker_views.delete_me, name="delete-me"),
    path("memory-test/", pretests.memory_settings, name="memory-settings"),
    path("memory-test/remove-list/", pretests.remove_word_list, name="remove-word-list"),
    path("workers/<id:worker_id>/retake/", recruitment.retake, name="retake"),
    path("workers/<id:worker_id>/pause/", crowd.pause, name="pause-everywhere"),
    path("work/<id:project_id>/", answering.work_page, name="work"),
    path("workers/", crowd.all_workers, name="workers"),
    path("workers/<id:worker_id>/", crowd.worker, name="worker"),
    path("demo/<slug:role>/<slug:key>/", demo.enter, name="demo"),
]
