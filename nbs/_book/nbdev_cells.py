"""Show nbdev notebooks as chapters: no directives, and long code folded.

Cell tags cannot do this, because ``nbdev_clean`` erases them.
"""

import json
import re
from typing import Any

LONGEST_OPEN_CELL = 25


def tidy(app: Any, docname: str, source: list[str]) -> None:
    """Turn the directives of one notebook into MyST cell tags."""
    if not str(app.env.doc2path(docname)).endswith(".ipynb"):
        return
    notebook = json.loads(source[0])
    for cell in notebook["cells"]:
        if cell["cell_type"] != "code":
            continue
        text = "".join(cell["source"])
        marks = set(re.findall(r"(?m)^#\s?\| *(\w+)", text))
        cell["source"] = re.sub(r"(?m)^#\s?\|.*\n?", "", text)
        is_long = text.count("\n") > LONGEST_OPEN_CELL
        if marks & {"hide", "default_exp"}:
            cell["metadata"]["tags"] = ["remove-cell"]
        elif "picture" in marks:
            cell["metadata"]["tags"] = ["remove-input"]
        elif "fold" in marks or (marks & {"export", "exporti"} and is_long):
            names = ", ".join(re.findall(r"(?m)^(?:def|class) (\w+)", text))
            prompt = {"code_prompt_show": f"Show {names or 'code'}"}
            cell["metadata"].update(tags=["hide-input"], mystnb=prompt)
    source[0] = json.dumps(notebook)


def setup(app: Any) -> dict[str, bool]:
    """Register the extension with Sphinx."""
    app.connect("source-read", tidy)
    return {"parallel_read_safe": True}
