"""Measures each row of bench/rows, or those whose names hold one of the arguments, and prints the figures.

A row is a module whose docstring is its title, and whose `measure()` yields Figures.
"""
import importlib
import sys
from concurrent.futures import ProcessPoolExecutor

from measuring import ROOT, Figure


def describe(figure: Figure) -> str:
    value = f"{figure.value:,.0f}" if figure.value >= 100 else f"{figure.value:.2f}"
    target = ""
    if figure.at_most is not None:
        target = f"at most {figure.at_most:,g}"
    if figure.at_least is not None:
        target = f"at least {figure.at_least:,g}"
    verdict = "MISSED" if figure.is_missed() else "met" if target else ""
    return f"  {figure.name:<34}{value:>10} {figure.unit:<6}{target:<16}{verdict:<8}{figure.detail}".rstrip()


def report(name: str) -> int:
    """Gives the number of targets that the row has missed."""
    row = importlib.import_module(f"rows.{name}")
    print(f"{name}: {row.__doc__}", flush=True)
    missed = 0
    for figure in row.measure():
        print(describe(figure), flush=True)
        missed += figure.is_missed()
    return missed


def main(words: list[str]) -> int:
    names = sorted(path.stem for path in (ROOT / "bench/rows").glob("*.py"))
    chosen = [name for name in names if not words or any(word in name for word in words)]
    if not chosen:
        sys.exit(f"There is no such row. Choose among: {', '.join(names)}.")
    missed = 0
    for name in chosen:
        # A command's peak memory is at least its parent's, so no row may leave this process larger.
        with ProcessPoolExecutor(1) as pool:
            missed += pool.submit(report, name).result()
    print(f"Targets missed: {missed}")
    return missed > 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
