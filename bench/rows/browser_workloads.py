"""the time of the workloads in headless Chromium over that of `jvmscope run`"""
from typing import Iterator

from measuring import HEAP, JVMSCOPE, REPEATS, ROOT, Figure, Run, best, classes, run
from peers import programs_of, require_same_output


def in_browser(name: str) -> Run:
    """Loading the module and the JDK counts, and starting the browser does not."""
    whole = run(["node", ROOT / "bench/tools/run_in_browser.js", classes("workloads"), "run", *HEAP, name])
    seconds, output = whole.output.split("\n", 1)
    return Run(float(seconds), whole.peak_bytes, output)


def measure() -> Iterator[Figure]:
    for name, program in programs_of("workloads"):
        [native] = best([JVMSCOPE, "run", *program])
        web = min((in_browser(name) for _ in range(REPEATS)), key=lambda one: one.seconds)
        require_same_output(name, web, native)
        detail = f"{web.seconds:.2f} s; natively {native.seconds:.2f} s"
        yield Figure(name, web.seconds / native.seconds, detail, at_most=3)
