from collections.abc import Iterator
from contextlib import contextmanager

import typer

from metacrowd.home import StartError


@contextmanager
def plain_errors() -> Iterator[None]:
    from django.core.exceptions import ImproperlyConfigured, ValidationError

    try:
        yield
    except (StartError, ImproperlyConfigured, ValidationError) as error:
        from metacrowd.logs import scrub

        cause = " ".join(error.messages) if isinstance(error, ValidationError) else None
        typer.echo(f"Error: {cause or scrub(str(error))}", err=True)
        raise typer.Exit(1) from None
