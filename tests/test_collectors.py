"""Programs give the same results under every collector, and its events fold into the VM's own state.

`make test` gives each collector a few of the programs, and `make test-collectors` gives it all, and javac.
"""
import os
import re

from harness import JDK, PLAIN, ROOT, SANITIZED, TestCase, execute
from test_programs import BasicChecks, Program
from test_real_software import SOURCES, RealSoftware

GENERATIONS = "-Xmn|Ratio|Tenur|NewSize|TLABSize|SerialGC"
SERIALS_OWN = ["CollectorBeans", "SoftCache"]
SERIALS_SIZES = ["MemoryBeans", "QuarterMegabyte", "YoungSize", "FullHeap"]

# Its options, the flags of the programs that it cannot take, and the programs whose results depend on it.
COLLECTORS = {
    "parallel": (["-XX:+UseParallelGC"], "SerialGC", SERIALS_OWN + SERIALS_SIZES),
    "g1": (["-XX:+UseG1GC"], "SerialGC", SERIALS_OWN + SERIALS_SIZES),
    "mark_sweep": (["--collector", "mark-sweep"], GENERATIONS, SERIALS_OWN),
    "mark_compact": (["--collector", "mark-compact"], GENERATIONS, SERIALS_OWN),
    "copying": (["--collector", "copying"], GENERATIONS, SERIALS_OWN),
    "reference_counting": (["--collector", "reference-counting"], GENERATIONS, SERIALS_OWN),
}

IS_THOROUGH = "EVERY_PROGRAM" in os.environ
STRIDE = 37
COMPILED = ["-Xmixed", "-XX:CompileThreshold=1"]
GRAPH = Program(ROOT / "tests/samples/RandomGraph.java", JDK)


class CollectorChecks:
    """What goes beyond the programs, with a graph that changes at random."""

    options = []

    def graph(self):
        return [*self.options, "-Xmx24k", "-cp", GRAPH.classes(), "RandomGraph", 5, 250]

    def test_events_in_a_scale_model(self):
        run = execute(SANITIZED.parent / "tests/tools/check_events", "4001", "20011", *self.graph())
        self.assertEqual(run.returncode, 0, run.stderr[:4000])

    def test_a_run_at_full_speed_ends_like_one_that_is_recorded_with_a_summary(self):
        file = self.folder / "run.jvms"
        self.output("record", "-o", file, "--max-objects", 200, *self.graph(), executable=PLAIN)
        recorded = self.state(file, executable=PLAIN)
        fast = self.state("--max-objects", 200, *self.graph(), executable=PLAIN)
        for key in "step", "console", "collections":
            self.assertEqual(recorded[key], fast[key])


class Javac(RealSoftware):
    home = JDK
    options = []

    def test_compiling(self):
        self.compare_compilers("-Xmx48m", "-cp", ".", "com.sun.tools.javac.Main", "-g", "-d", ".", *SOURCES,
                               flags=self.options)


class ProgramChecks(BasicChecks):
    options = []

    def test_output(self):
        self.compare_output(PLAIN, *self.options)

    def test_events(self):
        self.check_events(PLAIN, "65536", "251", "--max-steps", "1000", "--gc-stress", *self.options)


class ThoroughChecks(ProgramChecks):
    def test_output_sanitized_under_gc_stress(self):
        self.compare_output(SANITIZED, "--gc-stress", *self.options)

    def test_output_compiled(self):
        self.compare_output(PLAIN, *COMPILED, *self.options)

    def test_output_compiled_under_gc_stress(self):
        self.compare_output(PLAIN, *COMPILED, "--gc-stress", *self.options)

    def test_events_in_mixed_mode(self):
        self.check_events(PLAIN, "65536", "20011", "--max-steps", "100000", "-Xmixed",
                          "-XX:CompileThreshold=20", *self.options)


def load_tests(loader, suite, _pattern):
    def add(name, checks, **members):
        case = type(name, (checks, TestCase), {"__module__": __name__, **members})
        suite.addTests([case("test_compiling")] if checks is Javac else loader.loadTestsFromTestCase(case))

    sources = sorted(path for path in ROOT.glob("tests/programs/*/*.java") if "jdk" not in path.parent.name)
    programs = [Program(source, JDK) for source in sources]
    for index, (name, (options, foreign_flags, foreign_programs)) in enumerate(COLLECTORS.items()):
        add(name, CollectorChecks, options=options)
        if IS_THOROUGH:
            add(f"{name}.javac", Javac, options=options)
            add(f"{name}.javac_compiled", Javac, options=[*options, *COMPILED])
        for program in programs if IS_THOROUGH else programs[index::STRIDE]:
            stem = program.source.stem
            if not re.search(foreign_flags, " ".join(program.flags)) and stem not in foreign_programs:
                checks = ThoroughChecks if IS_THOROUGH else ProgramChecks
                add(f"{name}.{program.source.parent.name}.{stem}", checks, options=options, program=program)
    return suite
