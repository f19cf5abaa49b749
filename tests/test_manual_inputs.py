"""The examples on the manual's page about inputs run as printed."""

import doctest
from pathlib import Path

PAGE = Path(__file__).parents[1] / "nbs" / "manual" / "inputs.md"


def test_the_examples():
    failed, attempted = doctest.testfile(str(PAGE), module_relative=False)
    assert attempted and not failed
