"""Backing up and restoring, with real commands and servers."""

import json
import stat
import sys
from contextlib import ExitStack
from zipfile import ZipFile

import psycopg
from django.apps import apps

from benchmarks import servers
from benchmarks.client import Client
from metacrowd.backup.values import FROM_POSTGRESQL
from tests.operations.commands import SETTINGS, browser, exports, members, metacrowd, query, tables


def contents(backup, held=False):
    """Return a backup's files, and each table's rows, whatever their order and database."""

    def plain(value):
        try:
            value = json.loads(value) if isinstance(value, str) else value
        except ValueError:
            return value
        return float(value) if isinstance(value, int) else value

    found = members(backup)
    columns = json.loads(found.pop("manifest.json"))["columns"]
    for name in (name for name in found if name.startswith("tables/")):
        rows = [row for line in found[name].splitlines() for row in json.loads(line)]
        for row in rows if held and name == "tables/results_webhook" else ():
            row[columns["results_webhook"].index("held")] = True
        found[name] = sorted(json.dumps([*map(plain, row)], sort_keys=True) for row in rows)
    return found


def check_restored(site, source):
    """All reads as it did, what was under way ends well, and new rows get new ids."""
    assert exports(site, source) == source.exports
    with browser(site) as worker:
        assert worker.get(source.link, follow_redirects=True).status_code == 200
        assert "metacrowd" in worker.cookies

    admin, halfway = Client(site.url, source.admin), f"projects/{source.halfway}"
    servers.wait_for(lambda: admin.call(f"{halfway}/imports/{source.upload}/")["state"] == "done")
    tasks = list(admin.rows(f"{halfway}/tasks/"))
    assert sorted(task["task"] for task in tasks) == ["blue.png", "green.png", "white.png"]
    with browser(site, source.admin) as client:
        images = {client.get(task["image"]).content for task in tasks}
    assert [image[8:12] for image in images] == [b"WEBP"] * 3
    assert (source.receiver.received, admin.call("jobs/")["held_webhooks"]) == ([], 1)
    assert "Webhooks held since the restore: 1." in site.log.read_text()
    admin.call("webhooks/resume/", {})
    servers.wait_for(lambda: source.receiver.received)
    source.receiver.received.clear()
    assert admin.open_project([{"text": "New"}])["id"] == source.deleted + 1


def test_a_backup_made_while_workers_answer_restores_on_sqlite(source, tmp_path):
    assert stat.S_IMODE(source.backup.stat().st_mode) == 0o600
    assert sorted(p.name for p in source.folder.iterdir()) == ["backup.zip", "home", "site.log"]
    (stray := tmp_path / "home/files/imports/3").parent.mkdir(parents=True)
    stray.write_text("of another installation")
    said = metacrowd(tmp_path, "restore", source.backup)
    assert "Events that wait for them: 1." in said
    [kept] = (tmp_path / "home").glob("files.before-*/imports/3")
    assert kept.read_text() == "of another installation"

    of_busy = f"WHERE project_id = {source.busy}"
    [counts] = query(
        tmp_path,
        f"SELECT (SELECT count(*) FROM projects_answer {of_busy}),"
        f" (SELECT sum(answer_count) FROM projects_task {of_busy}),"
        f" (SELECT sum(work_count) FROM recruitment_admission {of_busy})",
    )
    assert len(set(counts)) == 1
    assert source.before < counts[0] < len(source.acknowledged)
    schema = "SELECT type, name FROM sqlite_master ORDER BY name"
    assert query(tmp_path, schema) == query(source.folder, schema)
    with servers.site(tmp_path, **SETTINGS) as site:
        check_restored(site, source)


def test_a_backup_moves_to_postgresql_where_machines_share_no_folder_and_back(source, tmp_path):
    web, worker, home_again = tmp_path, tmp_path / "worker", tmp_path / "again"
    with ExitStack() as stack:
        shared = {"DATABASE_URL": stack.enter_context(servers.postgres())}
        shared |= {"REDIS_URL": stack.enter_context(servers.redis())} | SETTINGS
        with psycopg.connect(shared["DATABASE_URL"]):
            assert "Stop its servers" in metacrowd(web, "restore", source.backup, code=1, **shared)
        metacrowd(web, "restore", source.backup, **shared)
        metacrowd(web, "backup", moved := tmp_path / "moved.zip", **shared)
        assert contents(moved) == contents(source.backup, held=True)

        celery = [sys.executable, "-m", "celery", "-q", "-A", "metacrowd", "worker", "-B", "-c1"]
        log, elsewhere = tmp_path / "celery.log", servers.environment(worker / "home", **shared)
        stack.enter_context(servers.running(celery, lambda: True, log, env=elsewhere))
        serve = [*servers.METACROWD, "serve", "--no-jobs", "--processes=1"]
        check_restored(stack.enter_context(servers.site(web, serve, **shared)), source)
        assert not [path for path in tmp_path.glob("**/files/**/*") if path.is_file()]
        refusal = metacrowd(worker, "add-user", "a", "--role=admin", code=1, **shared)
        assert "Set METACROWD_SECRET_KEY" in refusal

    lines = [json.loads(line) for line in log.read_text().splitlines() if line.startswith("{")]
    [line] = [line for line in lines if line.get("job") == "import"]
    assert (line["subject"], line["attempt"], line["seconds"] > 0) == (source.upload, 1, True)

    metacrowd(home_again, "restore", moved)
    for table in "projects_answer", "projects_lease", "recruitment_admission":
        rows = f"SELECT * FROM {table} WHERE id < 3 ORDER BY id"
        assert query(home_again, rows) == query(source.folder, rows)
    assert "Webhooks resumed: 1." in metacrowd(home_again, "resume-webhooks")
    assert query(home_again, "SELECT held FROM results_webhook") == [(0,)]


def test_a_damaged_or_newer_backup_leaves_nothing_behind(source, tmp_path):
    (cut := tmp_path / "cut.zip").write_bytes(source.backup.read_bytes()[:-100])
    assert "is damaged" in metacrowd(tmp_path, "restore", cut, code=1)
    key = (tmp_path / "home/secret_key").read_text()
    with ZipFile(later := tmp_path / "later.zip", "w") as archive:
        for name, data in members(source.backup).items():
            archive.writestr(name, data.replace(b'"0001_first_release"', b'"9999_later"'))
    assert "accounts.9999_later" in metacrowd(tmp_path, "restore", later, code=1)
    # The very last thing that is read, when all else is in place.
    before, _, after = source.backup.read_bytes().rpartition(b"WEBP")
    (flipped := tmp_path / "flipped.zip").write_bytes(before + b"WEBQ" + after)
    assert "Bad CRC" in metacrowd(tmp_path, "restore", flipped, code=1)
    assert (tables(tmp_path), (tmp_path / "home/secret_key").read_text()) == (set(), key)
    assert [path for path in (tmp_path / "home/files").rglob("*") if path.is_file()] == []


def test_nothing_is_written_over_and_no_key_is_ignored(source, tmp_path):
    before = source.backup.read_bytes()
    assert "is not empty" in metacrowd(source.folder, "restore", source.backup, code=1)
    assert "exists already" in metacrowd(source.folder, "backup", source.backup, code=1)
    other = {"METACROWD_SECRET_KEY": "k" * 50}
    assert "not the backup's key" in metacrowd(tmp_path, "restore", source.backup, code=1, **other)
    assert "no installation" in metacrowd(tmp_path, "backup", tmp_path / "none.zip", code=1)
    assert (source.backup.read_bytes(), [p.name for p in tmp_path.iterdir()]) == (before, ["home"])


def test_a_backup_knows_every_kind_of_column():
    fields = [field for model in apps.get_models() for field in model._meta.local_fields]
    kinds = {field.get_internal_type() for field in fields if not field.is_relation}
    same = ("IntegerField", "AutoField", "CharField", "TextField", "SlugField", "BooleanField")
    others = {kind for kind in kinds if not kind.endswith(same)} - {"FloatField", "BinaryField"}
    assert others <= set(FROM_POSTGRESQL)
