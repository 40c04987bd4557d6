"""Getting Django and its database ready, for any command that needs them.

Modules that use models are imported late, once Django has been set up.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.db import DatabaseError

from metacrowd.home import StartError


def set_up() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "metacrowd.settings"
    django.setup()


@contextmanager
def opened() -> Iterator[None]:
    """Set Django up, and put the failures of the folder and the database in plain words."""
    try:
        set_up()
        yield
    except OSError as error:
        raise StartError(f"The data folder (METACROWD_HOME) cannot be used: {error}") from error
    except DatabaseError as error:
        raise StartError(f"The database cannot be used: {error}") from error


def prepare() -> None:
    with opened():
        from metacrowd.server.upgrading import upgrade

        upgrade()
