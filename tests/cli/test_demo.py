"""The console script and its demo."""

import re
import subprocess
import sys

import numpy as np
import pytest
from matplotlib import rc_context
from matplotlib.image import imread

from fdacens import __version__
from fdacens.cli import main


@pytest.mark.parametrize(
    ("option", "expected"), [("--help", "demo"), ("--version", __version__)]
)
def test_help_and_version_load_no_numerical_library(option, expected):
    script = "from fdacens.cli import main; main()"
    command = [sys.executable, "-X", "importtime", "-c", script, option]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert expected in done.stdout
    assert "argparse" in done.stderr
    assert "numpy" not in done.stderr


@pytest.mark.parametrize("argv", [[], ["dmeo"], ["demo", "--plot"]])
def test_bad_usage_exits_with_2(argv):
    with pytest.raises(SystemExit, match="2"):
        main(argv)


def test_a_file_in_the_place_of_the_folder_is_left_alone(tmp_path, capsys):
    taken = tmp_path / "taken"
    taken.write_text("mine")
    assert main(["demo", "--out", str(taken)]) == 2
    out, error = capsys.readouterr()
    assert (out, error.count("\n"), taken.read_text()) == ("", 1, "mine")
    assert "--out" in error


def test_the_demo_prints_a_table_and_a_figure(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with rc_context():
        assert main(["demo"]) == 0
    out = capsys.readouterr().out
    assert "278 patients" in out
    assert float(re.search(r"other 70: (\S+)", out)[1]) > 0.7
    cells = np.array(re.findall(r"(\S+) \((\S+)-(\S+)\)", out), float)
    survival, low, high = cells.T
    assert len(cells) == 6 and (low < high).all()
    assert ((low <= survival) & (survival <= high)).all()
    assert survival[1] > 0.8 > 0.4 > survival[-1]
    chance, ratio = re.search(r"(\d\.\d\d) .*bili.* ratio (\S+)", out).groups()
    assert float(chance) > 0.9 and float(ratio) > 1.3
    (figure,) = (tmp_path / "fdacens-demo").iterdir()
    assert imread(figure).std() > 0
