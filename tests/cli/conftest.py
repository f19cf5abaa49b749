"""Run commands in process, in a scratch folder."""

from io import StringIO
from pathlib import Path

import pandas as pd
import pytest

from fdacens import datasets, landmark
from fdacens.cli import main


class Shell:
    """Files, and commands whose words are separated by spaces."""

    def __init__(self, capsys):
        self.capsys, self.told = capsys, ""

    def save(self, name, content):
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(index=False)
        data = content.encode() if isinstance(content, str) else content
        Path(name).write_bytes(data)

    def _run(self, command):
        try:
            status = main(command.split())
        except SystemExit as stop:
            status = stop.code
        out, self.told = self.capsys.readouterr()
        return status, out

    def text(self, command):
        status, out = self._run(command)
        assert status == 0, self.told
        return out

    def table(self, command):
        return pd.read_csv(StringIO(self.text(command)), dtype={"id": str})

    def error(self, command):
        assert self._run(command) == (2, "")
        assert self.told.count("fdacens: error: ") == 1
        return self.told.splitlines()[-1]


@pytest.fixture
def shell(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return Shell(capsys)


@pytest.fixture(scope="session")
def visits():
    return datasets.load_pbc().query("id <= 120")


@pytest.fixture(scope="session")
def patients(visits):
    """Return id, nine columns of bili, age, sex, days and status."""
    X, y = landmark(
        visits,
        id="id",
        t="day",
        values="bili",
        scalars=["age", "sex"],
        time="futime",
        event="status",
        event_value=2,
        at=730,
    )
    table = X.assign(days=y["time"], status=y["event"].astype(int)).round(3)
    return table.rename(index="{:03}".format).reset_index()
