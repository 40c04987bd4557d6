from django.urls import path
from django.views.i18n import set_language

from metacrowd.recruitment import api as calls
from metacrowd.recruitment import views, worker_api, worker_views
from metacrowd.recruitment.admission import BY_HAND
from metacrowd.recruitment.pay import api as pay_calls
from metacrowd.recruitment.pay import views as pay_views
from metacrowd.recruitment.prolific import api as prolific_calls
from metacrowd.recruitment.prolific import entry_views
from metacrowd.recruitment.prolific import views as prolific_views

pages = [
    path("join/<slug:code>/", worker_views.join_page, name="join"),
    path("join/prolific/<slug:code>/", entry_views.enter, name="prolific-entry"),
    path("language/", set_language, name="language"),
    path("delete-my-data/", worker_views.delete_me, name="delete-me"),
    path("workers/<id:worker_id>/retake/", views.retake, name="retake"),
]
project_pages = [
    path("waiting/", views.waiting, name="waiting"),
    path("invitations/", views.invitations, name="invitations"),
    path("invitations/<id:invitation_id>/revoke/", views.revoke, name="revoke-invitation"),
    path("consent/", views.consent, name="consent"),
    path("prolific/", prolific_views.prolific, name="prolific"),
    path("prolific/remove/", prolific_views.remove, name="remove-prolific"),
    path("prolific/memory-study/", prolific_views.memory_study, name="memory-study"),
    path("pay/", pay_views.pay, name="pay"),
    path("payments/", pay_views.pay_one, name="pay-one"),
    path("payouts/", pay_views.pay_all, name="pay-all"),
    path("payouts/<id:payout_id>/", pay_views.payout, name="payout"),
    path("payouts/<id:payout_id>/cancel/", pay_views.cancel, name="cancel-payout"),
    path("bonuses/", pay_views.award, name="award-bonus"),
    *(
        path(f"workers/<id:worker_id>/{name}/", views.decide, {"state": to}, name=f"{name}-worker")
        for name, to in BY_HAND.items()
    ),
]
api = [
    path("me/", worker_api.Me.as_view(), name="api-me"),
    path("workers/<id:worker_id>/retake/", calls.Retake.as_view()),
]
project_api = [
    path("join/", worker_api.Join.as_view()),
    path("decisions/", calls.Decisions.as_view()),
    path("admit-best/", calls.AdmitBest.as_view()),
    path("consents/", calls.Consents.as_view()),
    path("invitations/", calls.Invitations.as_view()),
    path("invitations/known/", calls.InviteKnown.as_view()),
    path("invitations/<id:invitation_id>/", calls.OneInvitation.as_view()),
    path("invitations.csv", calls.InvitationsFile.as_view(), name="invitations-file"),
    path("prolific/", prolific_calls.Study.as_view()),
    path("prolific/estimate/", prolific_calls.StudyEstimate.as_view()),
    path("prolific/memory-study/", prolific_calls.MemoryStudy.as_view()),
    path("prolific/allow-list/", prolific_calls.AllowList.as_view()),
    path("ledger/", pay_calls.Ledger.as_view()),
    path("ledger.csv", pay_calls.LedgerFile.as_view(), name="ledger-file"),
    path("payments/", pay_calls.Payments.as_view()),
    path("payouts/", pay_calls.Payouts.as_view()),
    path("payouts/<id:payout_id>/cancel/", pay_calls.CancelPayout.as_view()),
    path("payouts/<id:payout_id>/payments.csv", pay_calls.PayoutFile.as_view(), name="payout-file"),
    path("payouts/<id:payout_id>/bonus-list.txt", pay_calls.BonusList.as_view()),
    path("bonuses/", pay_calls.Bonuses.as_view()),
    *(
        path(f"workers/<id:worker_id>/{name}/", calls.Decide.as_view(), {"state": state})
        for name, state in BY_HAND.items()
    ),
]
