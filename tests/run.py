"""Runs the cmocka programs and the unittest cases side by side. Arguments pick tests by name."""
import os
import random
import re
import subprocess
import sys
import time
import unittest
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial

from harness import ROOT, SANITIZED, execute


# These repeat what others test, on another JDK or in a harder way. `make test-variants` runs them.
VARIANTS = re.compile(r"\.(on|jdk)2\d\.|newer_jdks|^test_copying\.|\.test_events_(through|inside|while)_")


def run_cmocka(name):
    """Gives the number of tests that passed, and a report for each that failed."""
    run = execute(SANITIZED.parent / "tests/unit" / name, env={"CMOCKA_MESSAGE_OUTPUT": "TAP"})
    passed = len(re.findall(r"^ok \d", run.stdout, re.MULTILINE))
    failures = re.findall(r"^not ok \d.*(?:\n(?!ok |not ok ).*)*", run.stdout, re.MULTILINE)
    if not failures and (run.returncode != 0 or passed == 0):
        failures = [f"status {run.returncode}"]
    return passed, [f"{failure}\n{run.stderr}" for failure in failures]


def run_case(case):
    result = unittest.TestResult()
    unittest.TestSuite([case]).run(result)
    failures = [report for _, report in result.errors + result.failures]
    failures += [f"skipped: {reason}" for _, reason in result.skipped]
    return (0, ["\n".join(failures)]) if failures else (1, [])


def cases_of(suite):
    for item in suite:
        yield from cases_of(item) if isinstance(item, unittest.TestSuite) else [item]


def find_tests():
    """The cmocka programs take longest, so they come first."""
    for source in sorted((ROOT / "tests/unit").glob("*_test.c")):
        yield source.stem, partial(run_cmocka, source.stem)
    # Neighbours wait for the same program to be compiled, which would leave a core idle.
    cases = list(cases_of(unittest.defaultTestLoader.discover(str(ROOT / "tests"))))
    random.Random(0).shuffle(cases)
    for case in cases:
        yield case.id(), partial(run_case, case)


def timed(test):
    start = time.monotonic()
    try:
        count, failures = test()
    except (OSError, subprocess.TimeoutExpired) as error:
        count, failures = 0, [str(error)]
    return count, failures, time.monotonic() - start


def main(words):
    def is_wanted(name):
        if words and words != ["--variants"]:
            return any(word in name for word in words)
        return bool(VARIANTS.search(name)) == bool(words)

    tests = [(name, test) for name, test in find_tests() if is_wanted(name)]
    passed = failed = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        names = {pool.submit(timed, test): name for name, test in tests}
        for future in as_completed(names):
            count, failures, seconds = future.result()
            passed += count
            failed += len(failures)
            print(
                f"{'FAILED' if failures else 'ok':6} {seconds:5.1f} s  {names[future]}",
                *failures,
                sep="\n",
                flush=True,
            )
    print(f"{passed} passed, {failed} failed")
    return 0 if passed and not failed else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
