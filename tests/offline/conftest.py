import pytest
from typer.testing import CliRunner

from metacrowd.cli import app


@pytest.fixture
def run(request, tmp_path, monkeypatch):
    """Run the module's COMMAND on a file of answers. A keyword is another file and its option."""
    monkeypatch.chdir(tmp_path)

    def command(answers, *options, **others):
        for name, text in (others | {"answers": answers}).items():
            (tmp_path / f"{name}.csv").write_bytes(text.encode() if isinstance(text, str) else text)
        named = [part for name in others for part in (f"--{name}", f"{name}.csv")]
        words = [request.module.COMMAND, "answers.csv", *named, *options]
        return CliRunner().invoke(app, words, catch_exceptions=False)

    return command
