"""The commands that run and look after an installation."""

import os
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from metacrowd.cli.errors import plain_errors

app = typer.Typer()
Port = Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")]


class Role(StrEnum):
    ADMIN = "admin"
    REQUESTER = "requester"
    WORKER = "worker"


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Port = 8000,
    jobs: Annotated[bool, typer.Option(help="Turn off if you run Celery yourself.")] = True,
    processes: Annotated[
        int | None, typer.Option(min=1, max=64, help="Default: one, or on PostgreSQL one a core.")
    ] = None,
) -> None:
    """Migrate the database, serve the site and run its jobs."""
    from metacrowd.server import database, web

    with plain_errors():
        listener = web.free_listener(host, port)
        database.prepare()
        from django.conf import settings

        from metacrowd.accounts.links import invite_first_admin
        from metacrowd.results.webhooks.holding import held_notice

        site = settings.PUBLIC_URL or listener.local_url
        lines = [f"Metacrowd is at {site}", f"Its data is in {settings.HOME}"]
        if not settings.PUBLIC_URL and not listener.is_loopback:
            lines.append(
                "Other machines are refused until METACROWD_URL gives their address for it."
            )
        if notice := held_notice():
            lines.append(notice)
        if path := invite_first_admin():
            lines.append(f"Make the first admin at this one-time link: {site}{path}")
        web.serve(listener, lines, jobs=jobs, processes=processes)


@app.command()
def demo(
    port: Port = 8000,
    fresh: Annotated[bool, typer.Option(help="Delete the demo's data and fill it anew.")] = False,
) -> None:
    """Serve a filled demo, with data of its own."""
    from metacrowd.demo.isolation import isolate
    from metacrowd.server import database, web

    with plain_errors():
        listener = web.free_listener("127.0.0.1", port)
        isolate(fresh=fresh)
        os.environ.pop("METACROWD_SECRET_KEY", None)
        database.prepare()
        from metacrowd.demo.filling import fill
        from metacrowd.demo.views import entry_path

        fill()
        lines = [
            "The Metacrowd demo is ready. Its posts are model-written and its crowd is simulated."
        ]
        for role in (Role.REQUESTER, Role.ADMIN, Role.WORKER):
            lines.append(f"  Enter as {role + ':':10} {listener.local_url}{entry_path(role)}")
        web.serve(listener, lines, jobs=True)


@app.command()
def add_user(
    name: Annotated[str, typer.Argument(help="The name that they sign in with.")],
    role: Annotated[Role, typer.Option(help="What they may do.")],
) -> None:
    """Add a user. Prints a link for their browser and then, on the last line, an API token."""
    from metacrowd.server import database

    with plain_errors():
        database.prepare()
        from django.conf import settings

        from metacrowd.accounts import links, people, tokens

        user = people.add_user(name, role.value)
        what = (
            "Their private link" if user.is_worker else "They set a password at this one-time link"
        )
        typer.echo(
            f"{what}: {settings.PUBLIC_URL or 'http://127.0.0.1:8000'}{links.entry_path(user)}"
        )
        typer.echo("Their API token, shown only now:")
        typer.echo(tokens.issue_token(user, "Made with the account"))


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(help="The file to write, such as metacrowd.zip.")],
    replace: Annotated[bool, typer.Option("--replace", help="Write over FILE.")] = False,
) -> None:
    """Save the database, the uploads and the secret key in one file. Safe while serving."""
    from metacrowd.server import database

    with plain_errors(), database.opened():
        from metacrowd.backup.saving import back_up

        typer.echo(f"Saved {back_up(file, replace=replace)} in {file}.")
    typer.echo("Keep it private: it holds the secret key.")


@app.command()
def restore(file: Annotated[Path, typer.Argument(help="A file from `metacrowd backup`.")]) -> None:
    """Restore a backup into an empty installation, on SQLite or PostgreSQL."""
    from metacrowd.server import database

    os.environ["PGAPPNAME"] = "metacrowd restore"  # tells its connections from a server's
    with plain_errors(), database.opened():
        from metacrowd.backup.restoring import restore
        from metacrowd.results.webhooks.holding import held_notice
        from metacrowd.server.upgrading import upgrade

        manifest = restore(file)
        upgrade(keep_copy=False)  # the backup is one
        typer.echo(f"Restored {manifest}, as they were at {manifest.made_at}.")
        if notice := held_notice():
            typer.echo(notice)


@app.command()
def resume_webhooks() -> None:
    """Let a restored installation send its webhooks, once it has taken the original's place."""
    from metacrowd.server import database

    with plain_errors():
        database.prepare()
        from metacrowd.results.webhooks.holding import resume_all

        typer.echo(f"Webhooks resumed: {resume_all():,}.")


@app.command()
def replace_key(
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
) -> None:
    """Make this machine's secret key the installation's, when the old one is lost or has leaked."""
    from metacrowd.server import database

    if not yes:
        loss = "Everyone is signed out, and private links and stored Prolific tokens stop working."
        typer.confirm(f"{loss} Go on?", abort=True)
    with plain_errors(), database.opened():
        from metacrowd.operations.key import adopt_key

        adopt_key()
    typer.echo("The key is replaced. Give it to every web machine, and restart them.")
