"""the search of all outcomes"""
import json
import sys
from typing import Iterator

from measuring import JVMSCOPE, ROOT, Figure, best, classes

MODELS = ("sequential", "x86", "java")


def search(name: str, *arguments: object) -> Figure:
    [run] = best([JVMSCOPE, "outcomes", "--json", *arguments])
    found = json.loads(run.output)
    if not found["complete"]:
        sys.exit(f"The search of {name} is not complete.")
    return Figure(name, run.seconds, f"{found['runs']} runs", unit="s")


def measure() -> Iterator[Figure]:
    litmus = classes("../tests/litmus")
    names = sorted(path.stem for path in (ROOT / "tests/litmus").glob("*.java"))
    for model in MODELS:
        figures = [search(name, "--memory", model, "-cp", litmus, name) for name in names]
        worst = max(figures, key=lambda figure: figure.value)
        yield Figure(f"slowest litmus test, {model}", worst.value, f"{worst.name}, {worst.detail}", "s", 2)
        five = search("Philosophers", "--memory", model, "-cp", classes("programs"), "Philosophers")
        yield Figure(f"five philosophers, {model}", five.value, five.detail, "s", 10)
