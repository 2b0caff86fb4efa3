"""A short, seeded pass of each fuzz target, and all that they have ever found."""
import re

from fuzz.campaign import add_seeds, command_for
from harness import SANITIZED, TestCase, execute

RUNS = {"class_file": 30000, "image": 10000, "recording": 1000, "events": 150, "lesson": 3000,
        "options": 10000, "point": 5000, "heap_dump": 3000}


class Fuzzing(TestCase):
    def test_nothing_is_found(self):
        add_seeds(self.folder, ["Unwinding", "Deadlock", "Recursion", "SmallHeap", "ClassUnloading"])
        for target, runs in RUNS.items():
            run = execute(*command_for(SANITIZED.parent / "tests/fuzz/fuzzer", target, self.folder,
                                       "-seed=1", "-keep_seed=1", f"-runs={runs}"))
            self.assertEqual(run.returncode, 0, f"{target}: {run.stderr[-4000:]}")
            self.assertGreaterEqual(int(re.search(r"Done (\d+) runs", run.stderr)[1]), runs)
