"""A damaged or unwritable cache of compiled code costs only time."""

import os
import subprocess
import sys

import pytest

MODULE = """
from fdacens.core.jit import jit

@jit()
def double(x):
    return 2 * x
"""


def run(folder, before=""):
    """Return how many times a new process found the code in the cache."""
    program = (
        f"from loop import double\n{before}\nassert double(4) == 8\n"
        "print(sum(double.stats.cache_hits.values()))"
    )
    variables = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")}
    command = [sys.executable, "-c", program]
    return int(subprocess.check_output(command, cwd=folder, env=variables))


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_truncated_cache_is_compiled_again_and_mended(tmp_path, suffix):
    (tmp_path / "loop.py").write_text(MODULE)
    assert run(tmp_path) == 0
    (file,) = tmp_path.glob(f"cache/**/*.{suffix}")
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    assert [run(tmp_path), run(tmp_path)] == [0, 1]


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path):
    (tmp_path / "loop.py").write_text(MODULE)
    block = "import shutil; shutil.rmtree('cache'); open('cache', 'w')"
    assert run(tmp_path, block) == 0
