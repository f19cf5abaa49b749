"""Let Sphinx run several notebooks at once."""

from typing import Any

# These do nothing while pages are read, but do not say so.
SILENT = "sphinx-mathjax-offline", "sphinx_multitoc_numbering"


def vouch(app: Any, config: Any) -> None:
    """Declare the silent extensions safe for parallel reading."""
    for name in SILENT:
        app.extensions[name].parallel_read_safe = True


def setup(app: Any) -> dict[str, bool]:
    """Register the extension with Sphinx."""
    app.connect("config-inited", vouch)
    return {"parallel_read_safe": True}
