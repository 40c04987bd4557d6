"""What each release stored opens, whole, in this version."""

import csv
import io
import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from benchmarks import servers
from benchmarks.client import Client
from tests.operations.commands import SETTINGS, browser, exports, metacrowd, query, tables

RELEASES = sorted(Path(__file__).parent.glob("*.zip"))


def rows(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def counts(folder, names):
    return {name: query(folder, f"SELECT count(*) FROM {name}")[0][0] for name in names}


def test_the_first_release_is_kept():
    assert "0.1.0" in [path.stem for path in RELEASES]


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_a_releases_data_folder_and_its_backup_open(release, tmp_path):
    shutil.unpack_archive(release, tmp_path)
    made = SimpleNamespace(**json.loads((tmp_path / "made.json").read_text()))
    ours = {
        t for t in tables(tmp_path) if not t.startswith(("django_", "auth_", "axes_", "sqlite_"))
    }
    before = counts(tmp_path, ours)
    metacrowd(tmp_path / "restored", "restore", tmp_path / "backup.zip")
    assert counts(tmp_path / "restored", ours) == before

    with servers.site(tmp_path, [*servers.METACROWD, "serve", "--no-jobs"], **SETTINGS) as site:
        assert counts(tmp_path, ours) == before
        now = exports(site, made)
        for path, text in made.tables.items():
            pairs = zip(rows(text), rows(now[path].decode()), strict=True)
            assert all(old.items() <= new.items() for old, new in pairs), path
        with browser(site) as worker:
            assert worker.get(made.link, follow_redirects=True).status_code == 200
        plan = Client(site.url, made.admin).call(f"projects/{made.planned}/plans/{made.plan}/")
        assert plan["result"]["options"]
        runs, admin = f"projects/{made.done}/runs/", Client(site.url, made.admin)
        run = admin.call(runs)["results"][-1]
        seen = admin.call(f"{runs}{run['id']}/inputs.json")["answers"]
        assert len(seen["label"]) == run["answers"] > 0

        worker, work = Client(site.url, made.workers[0]), f"projects/{made.busy}/work/"
        [task] = worker.call(work, {"want": 1})["tasks"]
        answer = {"lease": task["lease"], "label": "yes", "confidence": 3, "ms": 900}
        assert worker.call(work, {"answers": [answer]})["answered"] == 1
