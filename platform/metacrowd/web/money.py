"""How amounts are written in each currency."""

from decimal import Decimal

# A project's currency is free text: these are ISO 4217's codes with no minor unit, the rial and the
# toman, and the usual names and signs.
_CODES = "bif clp djf gnf irr irt isk jpy kmf krw pyg rwf ugx vnd vuv xaf xof xpf"
_NAMES = "toman tomans تومان تومن rial rials ریال ﷼ yen 円 won ₩ 원 dong ₫"
WHOLE = frozenset([*_CODES.split(), *_NAMES.split()])


def decimals_of(currency: str) -> int:
    return 0 if currency.strip().lower() in WHOLE else 2


def plain_amount(amount: Decimal, currency: str, *, grouping: str = "") -> str:
    """Give the currency's decimals, or up to four where the amount has them."""
    whole, fraction = f"{amount:{grouping}.4f}".split(".")
    return f"{whole}.{fraction.rstrip('0').ljust(decimals_of(currency), '0')}".rstrip(".")
