"""Programs give the same results under every collector, and its events fold into the VM's own state.

`make test` gives each collector a few of the programs, and `make test-collectors` gives it all, with javac
and ecj.
"""
import os
import re

from harness import JDK, JDKS, PLAIN, ROOT, SANITIZED, TestCase, execute
from test_programs import BasicChecks, Program
from test_real_software import JARS, SOURCES, RealSoftware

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
LAUNCHER = Program(ROOT / "tests/samples/Launcher.java", JDK)
JAVAC = "com.sun.tools.javac.Main"
COMPILATIONS = ["test_javac", "test_javac_optimised", "test_ecj_optimised",
                "test_javac_sanitized_under_gc_stress", "test_ecj_under_gc_stress"]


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


class Compilers(RealSoftware):
    home = JDK
    timeout = 1800
    options = []

    def compare_under_stress(self, main, *arguments):
        source = self.write("Small.java", "class Small { static class Inner { int size = 1 + 2; } }")
        class_path = f"{LAUNCHER.classes()}:{JARS / 'eclipse-jdt-core.jar'}"
        self.compare_compilers("-Xmx48m", "-cp", class_path, "Launcher", main, *arguments, "-proc:none",
                               "-d", ".", source, flags=["--gc-stress", *COMPILED, *self.options])

    def test_javac(self, *more):
        self.compare_compilers("-Xmx48m", "-cp", ".", JAVAC, "-g", "-d", ".", *SOURCES,
                               flags=[*self.options, *more])

    def test_javac_optimised(self):
        self.test_javac(*COMPILED)

    def test_ecj_optimised(self):
        self.test_eclipse_compiler([*self.options, *COMPILED])

    def test_javac_sanitized_under_gc_stress(self):
        self.executable = SANITIZED
        self.compare_under_stress(JAVAC)

    def test_ecj_under_gc_stress(self):
        self.compare_under_stress("org.eclipse.jdt.internal.compiler.batch.Main", "-8")


class ProgramChecks(BasicChecks):
    options = []

    def test_output(self):
        self.compare_output(PLAIN, *self.options)

    def test_events(self):
        self.check_events(PLAIN, "65536", "251", "--max-steps", "1000", "--gc-stress", *self.options)


class CompiledChecks(ProgramChecks):
    def test_output_compiled(self):
        self.compare_output(PLAIN, *COMPILED, *self.options)

    def test_output_compiled_under_gc_stress(self):
        self.compare_output(PLAIN, *COMPILED, "--gc-stress", *self.options)


class ThoroughChecks(CompiledChecks):
    def test_output_sanitized_under_gc_stress(self):
        self.compare_output(SANITIZED, "--gc-stress", *self.options)

    def test_events_in_mixed_mode(self):
        self.check_events(PLAIN, "65536", "20011", "--max-steps", "100000", "-Xmixed",
                          "-XX:CompileThreshold=20", *self.options)


class MarkingChecks(BasicChecks, CollectorChecks):
    """G1 marks all the time, and each seed interleaves that with the program in another way."""

    def test_output_in_a_scale_model(self):
        expected = GRAPH.remembered("graph", lambda: execute(JDK / "bin/java", *self.graph()[-5:]).stdout)
        self.assertEqual(self.output("run", *self.graph()), expected)

    def test_interleaved(self):
        self.compare_output(SANITIZED, *self.options)


def find_programs():
    """Each with the oldest JDK that it is written for."""
    for source in sorted(ROOT.glob("tests/programs/*/*.java")):
        newer = re.fullmatch(r"jdk(\d+)", source.parent.name)
        if not newer:
            yield Program(source, JDK)
        elif IS_THOROUGH and int(newer[1]) in JDKS:
            yield Program(source, JDKS[int(newer[1])])


def suited(programs, collector):
    _, foreign_flags, foreign_programs = COLLECTORS[collector]
    return [program for program in programs if program.source.stem not in foreign_programs
            and not re.search(foreign_flags, " ".join(program.flags))]


def add_markings(add, programs):
    def marking(seed, *more):
        return [*COLLECTORS["g1"][0], "-XX:InitiatingHeapOccupancyPercent=0", "-XX:-G1UseAdaptiveIHOP",
                "--seed", str(seed), *more]

    for seed, program in enumerate(programs, 1):
        add(f"marking.{program.source.stem}", MarkingChecks, "test_interleaved", program=program,
            options=marking(seed, "--gc-stress"))
    for seed in range(1, 51):
        add(f"marking.graph{seed}", MarkingChecks, "test_output_in_a_scale_model", options=marking(seed))
    for seed in range(1, 4):
        add(f"marking.javac{seed}", Compilers, "test_javac", options=marking(seed, "-Xmn2m"))


def load_tests(loader, suite, _pattern):
    def add(name, checks, *only, **members):
        case = type(name, (checks, TestCase), {"__module__": __name__, **members})
        suite.addTests(map(case, only) if only else loader.loadTestsFromTestCase(case))

    programs = list(find_programs())
    if IS_THOROUGH:
        add("serial.compilers", Compilers, *COMPILATIONS)
        for program in programs:
            add(f"serial.{program.source.parent.name}.{program.source.stem}", CompiledChecks, program=program)
    for index, (name, (options, _, _)) in enumerate(COLLECTORS.items()):
        add(name, CollectorChecks, options=options)
        if IS_THOROUGH:
            add(f"{name}.compilers", Compilers, *COMPILATIONS, options=options)
        for program in suited(programs if IS_THOROUGH else programs[index::STRIDE], name):
            checks = ThoroughChecks if IS_THOROUGH else ProgramChecks
            add(f"{name}.{program.source.parent.name}.{program.source.stem}", checks, options=options,
                program=program)
    if IS_THOROUGH:
        add_markings(add, suited(programs, "g1"))
    return suite
