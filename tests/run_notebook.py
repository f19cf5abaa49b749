"""Run the code cells of the notebook that `run_path` passes as NOTEBOOK."""

import json
import os
import sys

import matplotlib.pyplot as plt
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config


def run(path):
    os.chdir(path.parent)
    sys.path.insert(0, "")  # as a kernel does
    plt.switch_backend("agg")
    config = Config({"HistoryManager": {"enabled": False}})
    shell = InteractiveShell.instance(config=config, colors="nocolor")
    for cell in json.loads(path.read_text(encoding="utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            if not shell.run_cell("".join(cell["source"])).success:
                raise SystemExit(1)
            plt.close("all")


if __name__ == "__main__":
    run(globals()["NOTEBOOK"])
