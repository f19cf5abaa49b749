"""Run benchmarks: ``python -m benchmarks [density | density.speed ...]``.

A benchmark is a module with a function ``tables()`` that yields Markdown.
Its output is printed, and replaces its file in ``benchmarks/results``, which
the manual includes.
"""

import sys
from pathlib import Path
from pkgutil import resolve_name

from threadpoolctl import threadpool_limits

HERE = Path(__file__).parent
NAMES = [
    f"{path.parent.name}.{path.stem}"
    for path in sorted(HERE.glob("*/*.py"))
    if "\ndef tables(" in path.read_text()
]


def run(name: str) -> None:
    """Run one benchmark with one BLAS thread, and keep its tables."""
    tables, parts = resolve_name(f"benchmarks.{name}:tables"), []
    with threadpool_limits(1):
        for part in tables():
            print(part, end="\n\n", flush=True)
            parts.append(part)
    (HERE / "results" / f"{name}.md").write_text("\n\n".join(parts) + "\n")


if __name__ == "__main__":
    for wanted in sys.argv[1:] or NAMES:
        found = [name for name in NAMES if f"{name}.".startswith(f"{wanted}.")]
        if not found:
            sys.exit(f"No benchmark {wanted!r}. Choose from {NAMES}.")
        for name in found:
            run(name)
