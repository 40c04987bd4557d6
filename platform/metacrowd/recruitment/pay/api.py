from typing import Any

from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from metacrowd.accounts.access import Endpoint
from metacrowd.projects.access import managed_project
from metacrowd.projects.api import ProjectSerializer, project_reply
from metacrowd.projects.pay_terms import CENT
from metacrowd.recruitment.models import Bonus, Payout, Route
from metacrowd.recruitment.pay import payouts
from metacrowd.recruitment.pay.bonus import award_bonus
from metacrowd.recruitment.pay.ledger import AMOUNTS, ledger, totals
from metacrowd.tables.writing import download
from metacrowd.web.api import PageQuery, Strict, TextOrNull, next_page, page, parse
from metacrowd.web.schema import page_of

CSV: Any = {(200, "text/csv"): OpenApiTypes.STR}


def _amount(meaning: str) -> serializers.DecimalField:
    return serializers.DecimalField(None, 2, help_text=meaning)


class AmountsSerializer(serializers.Serializer):
    fixed = _amount("For completing, or for being screened out.")
    for_answers = _amount("Rounded up to a cent for each worker.")
    bonus = _amount("For being among the best.")
    earned = _amount("Those three together.")
    by_prolific = _amount("The part that Prolific pays as the study's own reward.")
    paid = _amount("Marked paid, or put on a bonus list.")
    owed = _amount("What is left.")


class LedgerLineSerializer(AmountsSerializer):
    code = serializers.CharField(help_text="The worker's own completion code.")
    worker = serializers.CharField(allow_null=True, help_text="Null if they deleted their data.")
    worker_id = serializers.IntegerField(allow_null=True)
    note = TextOrNull(help_text="Of the invitation by which they came.")
    participant_id = TextOrNull(help_text="On Prolific.")
    verified = serializers.BooleanField(help_text="Prolific has confirmed that id.")
    disowned = serializers.BooleanField(help_text="It has confirmed it for another worker.")
    repeated = serializers.BooleanField(help_text="Another line is the one that pays that id.")
    paid_elsewhere = _amount("Paid to that id on other lines, and so not owed on this one.")
    ended_as = TextOrNull(help_text="`completed` or `screened_out`.")
    answers = serializers.IntegerField()


class LedgerQuery(PageQuery):
    after = serializers.CharField(default="", max_length=20, help_text="Set for you in `next`.")
    owed = serializers.BooleanField(default=False, help_text="Only those who are owed something.")


class PayoutSerializer(serializers.ModelSerializer):
    by = serializers.CharField(source="by.name")
    workers = serializers.IntegerField()
    total = _amount("Of its payments.")

    class Meta:
        model = Payout
        fields = ["id", "route", "workers", "total", "by", "at", "cancelled_at"]


class NewPayoutSerializer(Strict):
    route = serializers.ChoiceField(Route.choices)


class NewPaymentSerializer(Strict):
    code = serializers.CharField(max_length=20, help_text="From the ledger.")
    amount = serializers.DecimalField(20, 2, min_value=CENT)


class BonusSerializer(serializers.ModelSerializer):
    class Meta:
        model = Bonus
        fields = ["code", "rank", "amount"]


class Ledger(Endpoint):
    lists = True

    @extend_schema(
        summary="List what each worker has earned and is owed",
        parameters=[LedgerQuery],
        responses=page_of(LedgerLineSerializer, totals=AmountsSerializer()),
    )
    def get(self, request: Request, project_id: int) -> Response:
        lines = ledger(managed_project(self.user, project_id))
        query = parse(LedgerQuery, request.query_params)
        left = [
            one for one in lines if one.code > query["after"] and (one.owed or not query["owed"])
        ]
        shown = left[: query["limit"]]
        last: Any = shown and shown[-1].code
        return Response(
            {
                "results": LedgerLineSerializer(shown, many=True).data,
                "next": next_page(request, last) if len(left) > len(shown) else None,
                "totals": AmountsSerializer(totals(lines)).data,
            }
        )


class LedgerFile(Endpoint):
    @extend_schema(summary="Download the ledger", responses=CSV)
    def get(self, request: Request, project_id: int) -> StreamingHttpResponse:
        project = managed_project(self.user, project_id)
        names = [n for n in LedgerLineSerializer().get_fields() if n not in AMOUNTS] + AMOUNTS
        rows = ([getattr(one, n) for n in names] + [project.currency] for one in ledger(project))
        return download("ledger.csv", [*names, "currency"], rows)


class Payouts(Endpoint):
    lists = True

    @extend_schema(
        summary="List payouts", parameters=[PageQuery], responses=page_of(PayoutSerializer)
    )
    def get(self, request: Request, project_id: int) -> Response:
        rows = payouts.payouts_of(managed_project(self.user, project_id))
        return page(request, rows, PayoutSerializer().to_representation)

    @extend_schema(
        summary="Mark all that is owed as paid",
        request=NewPayoutSerializer,
        responses={201: PayoutSerializer},
    )
    def post(self, request: Request, project_id: int) -> Response:
        """`prolific` makes a bonus list of its participants, and `direct` takes everyone else."""
        project = managed_project(self.user, project_id)
        made = payouts.pay_all(project, self.user, **parse(NewPayoutSerializer, request.data))
        return Response(PayoutSerializer(made).data, 201)


class Payments(Endpoint):
    @extend_schema(
        summary="Mark one worker as paid",
        request=NewPaymentSerializer,
        responses={201: PayoutSerializer},
    )
    def post(self, request: Request, project_id: int) -> Response:
        project = managed_project(self.user, project_id)
        made = payouts.pay_one(project, self.user, **parse(NewPaymentSerializer, request.data))
        return Response(PayoutSerializer(made).data, 201)


class AboutPayout(Endpoint):
    def payout(self, project_id: int, payout_id: int) -> Payout:
        return get_object_or_404(managed_project(self.user, project_id).payouts.all(), pk=payout_id)


class CancelPayout(AboutPayout):
    takes_body = False

    @extend_schema(summary="Cancel an unpaid payout", responses=PayoutSerializer)
    def post(self, request: Request, project_id: int, payout_id: int) -> Response:
        payouts.cancel(payout := self.payout(project_id, payout_id))
        return Response(PayoutSerializer(payouts.payouts_of(payout.project).get(pk=payout_id)).data)


class PayoutFile(AboutPayout):
    @extend_schema(summary="Download a payout's payments", responses=CSV)
    def get(self, request: Request, project_id: int, payout_id: int) -> StreamingHttpResponse:
        header = ["code", "participant_id", "amount"]
        rows = payouts.payments_in(self.payout(project_id, payout_id)).values_list(*header)
        return download(f"payout-{payout_id}.csv", header, list(rows))


class BonusList(AboutPayout):
    @extend_schema(
        summary="Read a bonus list for Prolific", responses={(200, "text/plain"): OpenApiTypes.STR}
    )
    def get(self, request: Request, project_id: int, payout_id: int) -> HttpResponse:
        """Lines of `participant_id,amount`. Prolific pays a list each time that it is pasted."""
        text = payouts.bonus_list(self.payout(project_id, payout_id))
        return HttpResponse(text, content_type="text/plain; charset=utf-8")


class Bonuses(Endpoint):
    takes_body = False
    lists = True

    @extend_schema(
        summary="List the winners of the bonus",
        parameters=[PageQuery],
        responses=page_of(BonusSerializer),
    )
    def get(self, request: Request, project_id: int) -> Response:
        rows = managed_project(self.user, project_id).bonuses.all()
        return page(request, rows, BonusSerializer().to_representation)

    @extend_schema(
        summary="Award the bonus",
        responses={201: page_of(BonusSerializer), 202: ProjectSerializer},
    )
    def post(self, request: Request, project_id: int) -> Response:
        """The project must be closed. This can be done once, and cannot be undone."""
        if not (won := award_bonus(project := managed_project(self.user, project_id))):
            return project_reply(request, project, 202)
        return Response({"results": BonusSerializer(won, many=True).data, "next": None}, 201)
