"""Whether this code, with this key, may use a database or a backup."""

from metacrowd.home import StartError
from metacrowd.operations import schema
from metacrowd.operations.key import key_differs

OTHER_KEY = (
    "This machine's secret key is not the installation's, so private links and stored secrets"
    " would not work. Set METACROWD_SECRET_KEY to the key of the machine that started first: the"
    " same variable there, or the file secret_key in its data folder. If that key is lost, run"
    " `metacrowd replace-key`."
)


def check_fit(applied: schema.Migrations) -> None:
    """Refuse a database that belongs to later code, or to another key."""
    refuse_newer(applied, "The database")
    if schema.KEY_KNOWN in applied and key_differs():
        raise StartError(OTHER_KEY)


def refuse_newer(migrations: schema.Migrations, what: str) -> None:
    if unknown := migrations - schema.known():
        raise StartError(
            f"{what} comes from a newer Metacrowd, or from unreleased code: this version does not"
            f" know the migration {'.'.join(min(unknown))}. Nothing was changed."
        )
