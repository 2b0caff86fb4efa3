"""--memory and --races: what threads see of each other's writes, and which races are reported."""
import re

from harness import JDKS, PLAIN, ROOT, SANITIZED, TestCase, execute, javac, jvmscope

SOURCES = ROOT / "tests/memory"
TEXTBOOK = ("mark-sweep", "mark-compact", "copying", "reference-counting")
COLLECTORS = [
    ["-Xmx16k"],
    ["--gc-stress"],
    ["-XX:+UseG1GC", "--gc-stress"],
    ["-XX:+UseParallelGC", "--gc-stress"],
    *(["--collector", name, "-Xmx16k"] for name in TEXTBOOK),
]


class MemoryTest(TestCase):
    def compile(self, name):
        javac("-g", "-d", self.folder, SOURCES / f"{name}.java")

    def run_class(self, *arguments, executable=PLAIN):
        run = jvmscope("run", "-cp", self.folder, *arguments, executable=executable)
        self.assertEqual(run.returncode, 0, run.stderr[:4000])
        return run

    def check_with(self, tool, *arguments):
        run = execute(PLAIN.parent / "tests/tools" / tool, *arguments)
        self.assertEqual(run.returncode, 0, run.stderr[:4000])


class Ordered(MemoryTest):
    def assert_all_seen(self, *options, executable=PLAIN):
        run = self.run_class("--races", *options, "Ordered", executable=executable)
        self.assertEqual([line for line in run.stdout.splitlines() if not line.endswith(" true")], [])
        self.assertEqual(run.stdout.splitlines()[-1], "hook true")
        self.assertEqual(run.stderr, "This run had no data race.\n")

    def test_every_edge_orders_in_every_model(self):
        self.compile("Ordered")
        self.assert_all_seen("--memory", "sequential")
        self.assert_all_seen("--memory", "x86")
        self.assert_all_seen("--memory", "java", executable=SANITIZED)
        self.assert_all_seen("--memory", "java", "-Xmixed", "-XX:CompileThreshold=1")

    def test_a_recording_could_hold_the_events_of_every_edge(self):
        self.compile("Ordered")
        self.check_with("check_events", 65536, 5003, "--memory", "java", "-cp", self.folder, "Ordered")
        self.check_with("check_replay", 5003, "--memory", "java", "-cp", self.folder, "Ordered")

    def test_on_newer_jdks(self):
        self.compile("Ordered")
        for version in JDKS.keys() - {17}:
            self.assert_all_seen("--memory", "java", "--jdk", JDKS[version])

    def test_the_threaded_programs_print_the_same_and_have_no_race(self):
        names = ["BoundedBuffer", "ExecutorsAndFutures", "InterruptsAndSpinning", "LocksAndAtomics"]
        javac("-d", self.folder, *(ROOT / f"tests/programs/platform/{name}.java" for name in names))
        for name in names:
            plain = self.run_class(name)
            for model in ("x86", "java"):
                weak = self.run_class("--memory", model, name)
                self.assertEqual((weak.stdout, weak.stderr), (plain.stdout, plain.stderr), (name, model))

    def test_virtual_threads(self):
        if 21 not in JDKS:
            self.skipTest("needs JDK 21")
        javac("-d", self.folder, ROOT / "tests/programs/jdk21/VirtualThreads.java", jdk=JDKS[21])
        plain = self.run_class("--jdk", JDKS[21], "VirtualThreads")
        weak = self.run_class("--jdk", JDKS[21], "--memory", "java", "VirtualThreads")
        self.assertEqual((weak.stdout, weak.stderr), (plain.stdout, ""))


class Racy(MemoryTest):
    def seen(self, rounds, *options):
        self.compile("Racy")
        lines = self.run_class(*options, "Racy", rounds).stdout.splitlines()
        return dict(line.split(" ", 1) for line in lines)

    def test_java_gives_what_happens_before_does_not_hide(self):
        self.assertEqual(
            self.seen(60, "--memory", "java", "--seed", "3"),
            {
                "message": "[[0, 0], [0, 1], [1, 0], [1, 1]]",
                "twice": "[[0, 0], [0, 1], [1, 1]]",
                "hidden": "[[1, 3]]",
                "final": "[[7, 7, 0, 0], [7, 7, 0, 7], [7, 7, 8, 0], [7, 7, 8, 7], []]",
                "cloned": "[[7, 7, 0, 0], [7, 7, 0, 7], []]",
                "leak": "[[0], [7], []]",
                "opaque": "[[1]]",
                "arraycopy": "[[0], [1]]",
                "clone": "[[0], [1]]",
                "list": "[[0], [1]]",
                "printed": "[[1]]",
                "lock": "[[0], [1]]",
            },
        )

    def test_x86_keeps_writes_in_a_buffer_up_to_a_barrier(self):
        seen = self.seen(1, "--memory", "x86")
        wanted = {"message": "[[0, 0]]", "hidden": "[[1, 2]]", "list": "[[0]]", "lock": "[[1]]"}
        self.assertEqual({name: seen[name] for name in wanted}, wanted)

    def test_a_sequential_run_has_the_same_races_and_tells_them_if_asked(self):
        self.compile("Racy")
        self.assertEqual(self.run_class("Racy", 1).stderr, "")
        report = self.run_class("--races", "Racy", 1).stderr
        fields = [f"Racy$Shared.{name}" for name in "flag data twice x box leaked copied locked".split()]
        fields += ["Racy$Box.plain", "Racy$Box.fixed"]
        fields += ["java.util.ArrayList.size", "java.lang.AbstractStringBuilder.count"]
        fields += [f"element {index} of an array (int[])" for index in (0, 1)]
        self.assertEqual(set(re.findall(r"Data race on (.*):", report)), set(fields))
        line = 1 + (SOURCES / "Racy.java").read_text().partition("s.list.add")[0].count("\n")
        self.assertRegex(report, rf'List.size:\n  "writer" writes it in a call at .*\(Racy.java:{line}\)')
        self.assertRegex(report, r"Shared.locked:\n.*\n.*\n  Only one of them holds a lock")
        self.assertRegex(report, r"Box.fixed:\n.*\n.*\n  The field is final, but the object escapes")

    def test_events_fold_into_keyframes_and_a_skip_gives_the_same(self):
        self.compile("Racy")
        for model in ("sequential", "x86", "java"):
            program = ["--memory", model, "--seed", "3", "--max-steps", 70000, "-cp", self.folder, "Racy", 1]
            self.check_with("check_events", 65536, 20011, *program)
            self.check_with("check_replay", 40009, *program)


class StopFlag(MemoryTest):
    def test_it_stays_stale_under_java_unless_the_loop_yields(self):
        self.compile("StopFlag")
        runs = {
            ("--memory", "java", "StopFlag"): "spins",
            ("--memory", "java", "--seed", "1", "StopFlag"): "spins",
            ("--memory", "java", "--seed", "3", "StopFlag"): "stopped",
            ("--memory", "java", "StopFlag", "yield"): "stopped",
            ("--memory", "x86", "StopFlag"): "stopped",
        }
        self.assertEqual({words: self.run_class(*words).stdout.strip() for words in runs}, runs)

    def test_an_unknown_model_is_refused(self):
        run = jvmscope("run", "--memory", "arm", "Main", executable=PLAIN)
        self.assertEqual(run.returncode, 2)
        self.assertIn("no memory model 'arm'. Choose sequential, x86 or java.", run.stderr)


class Garbage(MemoryTest):
    def test_an_older_value_lives_while_it_is_read_under_every_collector(self):
        self.compile("Garbage")
        for options in COLLECTORS:
            with self.subTest(options):
                self.assertEqual(self.run_class("--memory", "java", *options, "Garbage").stdout, "freed\n1\n")

    def test_the_model_knows_of_those_roots(self):
        self.compile("Garbage")
        for options in (["--memory", "x86"], ["--memory", "java", "--collector", "reference-counting"]):
            program = ["--max-steps", 60000, "-Xmx16k", *options, "-cp", self.folder, "Garbage"]
            self.check_with("check_events", 65536, 5003, *program)
