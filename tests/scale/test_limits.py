"""Past a limit the refusal comes before the work, and says what to do."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
PAGE = HERE.parents[1] / "nbs" / "manual" / "scale.md"


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
def test_each_limit_is_enforced_as_the_manual_states_it():
    printed = subprocess.check_output(
        [sys.executable, HERE / "past_limits.py"]
    )
    refusals = [json.loads(line) for line in printed.splitlines()]
    page = PAGE.read_text(encoding="utf-8").partition("## Limits")[2]
    for name, limit, message in refusals:
        assert re.match(rf"InputError: .* {limit}\b(?!,\d)", message), name
        assert re.search(r"[;.] \w+ \S+", message), name
    stated = re.findall(r"(?m)^\|.*\| ([\d,]+) \|.*\|$", page)
    assert {limit for _, limit, _ in refusals} == set(stated)
