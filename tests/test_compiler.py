"""Machine code: it gives what HotSpot and the interpreter give, and leaves no trace in steps or schedules.

`make test` tries one small program of random methods, and `make test-compiler` as many as SEEDS says.
"""
import os
import platform
import re

from harness import JDK, PLAIN, ROOT, SANITIZED, TestCase, execute, javac, jvmscope
from random_methods import random_program
from test_collectors import COLLECTORS
from test_programs import Program

BETS = Program(ROOT / "tests/samples/Bets.java", JDK)
HOT = ["-Xmixed", "-XX:CompileThreshold=100"]
DIAGNOSTIC = "-XX:+UnlockDiagnosticVMOptions"
HAS_BACK_END = platform.machine() == "x86_64"


class Case(TestCase):
    def assert_same_when_traced(self, *arguments):
        """A recording is made by the interpreter alone. Gives what the program prints."""
        file = self.folder / "run.jvms"
        self.output("record", "-o", file, *arguments, executable=PLAIN)
        recorded, fast = self.state(file, executable=PLAIN), self.state(*arguments, executable=PLAIN)
        for key in "step", "console", "collections":
            self.assertEqual(recorded[key], fast[key], key)
        return fast["console"]


class Bets(Case):
    def scene(self, name):
        return ["-cp", BETS.classes(), "Bets", name]

    def compare_with_java(self, name):
        """Gives the methods that were taken back."""
        expected = execute(JDK / "bin/java", "-Xint", *self.scene(name)).stdout
        run = jvmscope("run", *HOT, "-XX:+PrintCompilation", *self.scene(name), executable=SANITIZED)
        self.assertEqual((run.returncode, re.sub(r"(?m)^ +\d+ +\d+ .*\n", "", run.stdout)), (0, expected))
        self.assert_same_when_traced(*HOT, *self.scene(name))
        return re.findall(r"Bets::(\w+) .*made not entrant", run.stdout)

    def test_loading_a_subclass_takes_back_the_code_that_bet_against_it(self):
        self.assertEqual(self.compare_with_java("hierarchy"), ["hierarchy"])

    def test_another_receiver_gets_its_frames_and_its_replaced_objects(self):
        self.assertIn("profile", self.compare_with_java("profile"))
        stressed = self.output("run", *HOT, "--gc-stress", *self.scene("profile"), executable=PLAIN)
        self.assertEqual(stressed, self.output("run", *self.scene("profile"), executable=PLAIN))

    def test_a_null_receiver_throws_as_ever_and_is_not_bet_on_again(self):
        self.assertEqual(self.compare_with_java("nothing").count("nothing"), 1)

    def test_the_stack_overflows_at_the_same_depth_traced_or_not(self):
        self.compare_with_java("overflow")

    def test_threads_switch_at_the_same_instructions_and_still_lose_updates(self):
        results = {str(self.assert_same_when_traced(*HOT, "--seed", seed, *self.scene("race")))
                   for seed in (1, 2)}
        self.assertEqual(len(results), 2)

    def test_a_sleeper_wakes_at_the_same_instruction_though_turns_are_run_through(self):
        seen = str(self.assert_same_when_traced(*HOT, *self.scene("alone")))
        self.assertGreaterEqual(len(set(re.findall(r"\d+", seen))), 5, seen)

    def test_intrinsics_and_locking_calls_take_their_steps(self):
        self.compare_with_java("natives")

    def test_clones_are_made_and_refused_as_ever(self):
        self.compare_with_java("clones")

    def test_an_initialiser_runs_as_machine_code_and_other_threads_still_wait_for_it(self):
        self.compare_with_java("initialiser")
        printed = self.output("run", *HOT, DIAGNOSTIC, "-XX:+PrintInlining", *self.scene("initialiser"),
                              executable=PLAIN)
        self.assertRegex(printed, r"Table::scaled \(\d+ bytes\)   inline")

    def test_stores_pass_the_barrier_while_g1_marks(self):
        flags = ["-XX:+UseG1GC", "-Xmx16m", "-Xmn2m", "-XX:MaxTenuringThreshold=0", "-Xlog:gc",
                 "-XX:InitiatingHeapOccupancyPercent=0", "-XX:-G1UseAdaptiveIHOP"]
        self.assertIn("Pause Remark", str(self.assert_same_when_traced(*HOT, *flags, *self.scene("marking"))))

    def test_no_page_is_writable_and_executable(self):
        printed = self.output("run", *HOT, *self.scene("pages"), executable=PLAIN)
        self.assertEqual(printed.split(), ["r-xp"] * HAS_BACK_END)

    def test_the_inlining_tree_names_its_guesses(self):
        def tree(name):
            return self.output("run", *HOT, DIAGNOSTIC, "-XX:+PrintInlining", *self.scene(name),
                               executable=PLAIN)
        self.assertRegex(tree("hierarchy"), r"@ 3   Bets\$Animal::legs \(4 bytes\)   inline \(hot\)\n"
                                            r" +\\-> ClassHierarchy = Bets\$Animal\n")
        self.assertRegex(tree("profile"), r"(?s)TypeProfile = Bets\$Reader\n.*Source::next   virtual call")

    def test_a_counted_loop_checks_its_range_only_in_the_first_round(self):
        printed = self.output("run", *HOT, DIAGNOSTIC, "-XX:+PrintAssembly", *self.scene("pages"),
                              executable=PLAIN)
        listing = re.search(r"(?s)Compiled method \d+ Bets::sum(.*?)(\[Stub Code|\n\n|$)", printed)[1]
        if not HAS_BACK_END:
            self.assertIn("no back end for this processor", listing)
            return
        self.assertEqual([listing.count(text) for text in ("{range check}", "{null check}", "*ladd")],
                         [1, 1, 2], listing)
        self.assertNotRegex(listing, r"0x[0-9a-f]{10}")


class RandomMethods:
    seed, size = 0, {"method_count": 8, "rounds": 96}

    def test_compiled_code_gives_what_the_interpreters_give(self):
        source = self.write("RandomMethods.java", random_program(self.seed, **self.size))
        javac("-nowarn", "-d", self.folder, source)
        program = ["-cp", self.folder, "RandomMethods"]
        expected = execute(JDK / "bin/java", "-Xint", *program).stdout
        self.assertTrue(expected)
        collectors = [[], *(options for options, *_ in COLLECTORS.values())]
        warm = ["-Xmixed", f"-XX:CompileThreshold={10 + self.seed % 30}"]
        for options in (["-Xint"], ["-Xmixed", "-XX:CompileThreshold=1"], warm,
                        [*warm, "-Xmx8m", *collectors[self.seed % len(collectors)]]):
            self.assertEqual(jvmscope("run", *options, *program, executable=PLAIN).stdout, expected, options)
        if self.seed % 10 == 0:  # It takes twice as long as all the rest.
            self.assert_same_when_traced(*warm, *program)


def load_tests(loader, suite, _pattern):
    for seed in range(int(os.environ.get("SEEDS", 1))):
        members = {"__module__": __name__, "seed": seed, **({"size": {}} if seed else {})}
        suite.addTests(loader.loadTestsFromTestCase(type(f"random.{seed}", (RandomMethods, Case), members)))
    return suite
