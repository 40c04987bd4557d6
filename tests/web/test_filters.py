from decimal import Decimal

import pytest

from metacrowd.web.templatetags import as_post, money


@pytest.mark.parametrize(
    ("amount", "currency", "shown"),
    [
        ("1200", "USD", "1,200.00 USD"),
        ("0.1250", "USD", "0.125 USD"),
        ("100000.00", "تومان", "100,000 تومان"),
        ("0.00", "Yen", "0 Yen"),
        ("2.5000", "JPY", "2.5 JPY"),
    ],
)
def test_an_amount_has_its_currencys_decimals_and_loses_none_of_its_own(amount, currency, shown):
    assert money(Decimal(amount), currency) == shown


def test_handles_and_addresses_are_set_apart_in_a_post_and_all_stays_text():
    assert as_post("RT @ali: <b>{0} a@b.org https://x.org/?a&<i> سلام") == (
        "<bdi>RT</bdi> <bdi>@ali</bdi>: &lt;b&gt;{0} a@b.org "
        "<bdi>https://x.org/?a&amp;&lt;i&gt;</bdi> سلام"
    )
