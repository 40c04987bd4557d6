"""Starting this code on a database of another age."""

import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psycopg

from benchmarks import servers
from tests.operations.commands import exports, members, metacrowd, query, tables

EARLIER = {"studies": "zero", "audit": "zero"}  # as if these apps had come with a later version
GO_BACK = f"""
from django.core.management import call_command
for app, name in {EARLIER}.items():
    call_command("migrate", app, name, skip_checks=True, verbosity=0)
"""
MIGRATIONS = "SELECT app, name FROM django_migrations ORDER BY app, name"
ANSWERS = "SELECT id, task_id, worker_id, label, answered_at FROM projects_answer ORDER BY id"


def test_an_old_full_database_is_copied_then_migrated_and_its_backup_restores(source, tmp_path):
    shutil.copytree(source.folder / "home", home := tmp_path / "home")
    shell = [sys.executable, "-m", "django", "shell", "--settings=metacrowd.settings", "-c"]
    subprocess.run([*shell, GO_BACK], env=servers.environment(home), check=True)
    old, answers = query(tmp_path, MIGRATIONS), query(source.folder, ANSWERS)
    metacrowd(tmp_path, "backup", tmp_path / "old.zip")

    (copies := home / "before-migrating").write_text("A file is in the way.")
    assert "was not migrated" in metacrowd(tmp_path, "add-user", "a", "--role=admin", code=1)
    assert query(tmp_path, MIGRATIONS) == old
    copies.unlink()
    copies.mkdir()
    for name in "abc":
        (copies / f"{name}.sqlite3").write_text("An earlier copy.")

    with servers.site(tmp_path, [*servers.METACROWD, "serve", "--no-jobs"]) as site:
        assert exports(site, source) == source.exports
    copy = copies / f"after-{len(old)}-migrations.sqlite3"
    assert f"copied to {copy}" in site.log.read_text()
    assert len(list(copies.iterdir())) == 3
    (tmp_path / "copy/home").mkdir(parents=True)
    copy.rename(tmp_path / "copy/home/metacrowd.sqlite3")
    assert (query(tmp_path / "copy", MIGRATIONS), query(tmp_path / "copy", ANSWERS)) == (
        old,
        answers,
    )

    metacrowd(restored := tmp_path / "restored", "restore", tmp_path / "old.zip")
    assert not (restored / "home/before-migrating").exists()
    for folder in tmp_path, restored:
        assert query(folder, MIGRATIONS) == query(source.folder, MIGRATIONS) != old
        assert (query(folder, ANSWERS), tables(folder)) == (answers, tables(source.folder))


def test_another_key_is_refused_until_it_replaces_the_old_and_so_is_newer_code(source, tmp_path):
    shutil.copytree(source.folder / "home", tmp_path / "home")
    add, other = ("add-user", "a", "--role=admin"), {"METACROWD_SECRET_KEY": "k" * 50}
    assert "at least 32" in metacrowd(tmp_path, *add, code=1, METACROWD_SECRET_KEY="short")
    metacrowd(tmp_path, "replace-key", "--yes", **other)
    assert "is not the installation's" in metacrowd(tmp_path, *add, code=1)
    metacrowd(tmp_path, *add, **other)
    assert not (tmp_path / "home/before-migrating").exists()
    query(tmp_path, "UPDATE django_migrations SET name = '9999_later' WHERE app = 'sessions'")
    assert "from a newer Metacrowd" in metacrowd(tmp_path, *add, code=1, **other)


def test_machines_that_start_together_migrate_postgresql_once_and_later_back_it_up(tmp_path):
    with servers.postgres() as url, ThreadPoolExecutor() as pool:
        shared = {"DATABASE_URL": url, "METACROWD_SECRET_KEY": "k" * 50}
        said = pool.map(
            lambda name: metacrowd(tmp_path / name, "add-user", name, "--role=worker", **shared),
            "ab",
        )
        assert sorted(text.split("/resume/")[1][0] for text in said) == ["1", "2"]
        assert list(tmp_path.glob("*/home/*")) == []  # no key, and no copy of an empty database

        def upgrade(name, **settings):
            with psycopg.connect(url) as database:
                database.execute("DROP TABLE audit_entry")
                database.execute("DELETE FROM django_migrations WHERE app = 'audit'")
            return metacrowd(
                tmp_path / name, "add-user", name, "--role=worker", **shared | settings
            )

        said = upgrade("c")
        upgrade("d", METACROWD_UPGRADE_COPY="off")
    [copy] = tmp_path.glob("*/home/before-migrating/*.zip")
    manifest = json.loads(members(copy)["manifest.json"])
    assert f"copied to {copy}" in said
    assert (manifest["rows"]["accounts_user"], "audit_entry" in manifest["rows"]) == (2, False)
