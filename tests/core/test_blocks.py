"""The progress bar shows where a person watches, unless it is turned off."""

import os
import subprocess
import sys

import pytest

SCRIPT = """
import sys
from fdacens.core import blocks
blocks.PATIENCE = 0
{setting}
blocks.in_parallel(abs, [1, 2], label="signs")
"""
NOTEBOOK = "sys.modules['ipykernel'] = sys"
TERMINAL = "sys.stderr.isatty = lambda: True"


@pytest.mark.parametrize(
    ("setting", "variables", "shown"),
    [
        ("", {}, (False, False)),
        (NOTEBOOK, {}, (True, False)),
        (TERMINAL, {}, (False, True)),
        (NOTEBOOK, {"TQDM_DISABLE": "1"}, (False, False)),
        (TERMINAL, {"TQDM_DISABLE": "1"}, (False, False)),
    ],
)
def test_where_the_bar_shows(setting, variables, shown):
    others = {k: v for k, v in os.environ.items() if k != "TQDM_DISABLE"}
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT.format(setting=setting)],
        env=others | variables,
        capture_output=True,
        check=True,
    )
    assert (b"signs" in done.stdout, b"signs" in done.stderr) == shown
