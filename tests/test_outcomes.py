"""jvmscope outcomes and --schedule. OUTCOME_PROGRAMS=500 compares more random programs with brute force."""
import json
import os

from harness import JDK, JDKS, PLAIN, ROOT, SANITIZED, TestCase, execute, javac, jvmscope
from random_threads import Program

LITMUS = sorted((ROOT / "tests/litmus").glob("*.java"))
RANDOM_PROGRAMS = int(os.environ.get("OUTCOME_PROGRAMS", "16"))
MODELS = ("sequential", "x86", "java")


def expected(source):
    return json.loads(source.with_suffix(".json").read_text())


def outputs(found):
    return sorted(outcome["output"].strip() for outcome in found["outcomes"])


class SearchCase(TestCase):
    def compile(self, *sources):
        javac("-g", "-d", self.folder, *sources)

    def search(self, *arguments, seconds=100, executable=PLAIN, **settings):
        return json.loads(self.output("outcomes", "--json", "--max-seconds", seconds, "-cp", self.folder,
                                      *arguments, executable=executable, **settings))

    def repeat(self, finding, *arguments, command="run", **settings):
        return jvmscope(command, "--schedule", finding["schedule"], "-cp", self.folder, *arguments,
                        executable=PLAIN, **settings)

    def assert_repeats(self, outcomes, *arguments, **settings):
        for outcome in outcomes:
            run = self.repeat(outcome, *arguments, **settings)
            self.assertEqual((run.returncode, run.stdout), (0, outcome["output"]), outcome["schedule"])


class Litmus(SearchCase):
    def check(self, source, model, *options):
        want, found = expected(source), self.search(*options, "--memory", model, source.stem)
        self.assertEqual((outputs(found), found["complete"]), (sorted(want[model]), True))
        raced = sorted(race.get("field", "") for race in found["races"])
        self.assertEqual(raced, [""] if want["races"] is None else want["races"])
        self.assertEqual(len(found["deadlocks"]), want.get("deadlocks", 0))
        self.assertEqual([thrown["class"] for thrown in found["exceptions"]], want.get("exceptions", []))
        self.assertEqual(bool(found["endless"]), model in want.get("endless", []))
        return found

    def test_each_program_has_the_outcomes_that_its_model_allows(self):
        self.compile(*LITMUS)
        for source in LITMUS:
            is_alike = all(expected(source)[model] == expected(source)["java"] for model in MODELS)
            for model in MODELS[-1:] if is_alike else MODELS:
                with self.subTest(program=source.stem, model=model):
                    found = self.check(source, model)
            with self.subTest(program=source.stem):
                longest = max(found["outcomes"], key=lambda one: len(one["schedule"]))
                self.assert_repeats([longest], source.stem)

    def test_newer_jdks_have_the_same(self):
        sources = [source for source in LITMUS if source.stem in ("Printing", "Interrupt", "Latch")]
        self.compile(*sources)
        for home in set(JDKS.values()) - {JDK}:
            for source in sources:
                with self.subTest(program=source.stem, jdk=home):
                    self.check(source, "java", "--jdk", home)

    def test_hotspot_prints_nothing_else(self):
        """Left out are those that may hang, outlive main, or sleep for long."""
        sources = [source for source in LITMUS if not {"deadlocks", "endless"} & set(expected(source))
                   and source.stem not in ("Daemon", "Sleeping")]
        self.compile(*sources, ROOT / "tests/tools/Repeat.java")
        run = execute(JDK / "bin/java", "-cp", self.folder, "Repeat", 20, self.folder,
                      *(source.stem for source in sources))
        printed = [line.split(":") for line in run.stdout.splitlines()]
        self.assertEqual({name for name, _ in printed}, {source.stem for source in sources})
        for name, output in printed:
            allowed = expected(ROOT / f"tests/litmus/{name}.java")["java"]
            self.assertIn(output.replace("|", "\n"), allowed, name)

    def test_a_deadlock_is_told_and_can_be_looked_at(self):
        self.compile(ROOT / "tests/litmus/LockOrder.java")
        [deadlock] = self.search("LockOrder", executable=SANITIZED)["deadlocks"]
        self.assertRegex(deadlock["schedule"], r"^sequential:1\.\d+-2$")
        self.assertEqual([(thread["name"], thread["does"], thread["for"]) for thread in deadlock["threads"]],
                         [("main", "join", "Thread-0"), ("Thread-0", "lock", "Thread-1"),
                          ("Thread-1", "lock", "Thread-0")])
        self.assertIn("can never go on", self.repeat(deadlock, "LockOrder").stderr)
        state = json.loads(self.repeat(deadlock, "LockOrder", command="state").stdout)
        self.assertEqual([thread["state"] for thread in state["threads"]].count("BLOCKED"), 2)

    def test_the_report_for_people(self):
        self.compile(ROOT / "tests/litmus/CheckThenAct.java")
        report = self.output("outcomes", "--max-seconds", 100, "--memory", "java", "-cp", self.folder,
                             "CheckThenAct", executable=PLAIN)
        self.assertRegex(report, r"^2 outputs\n  -1 +--schedule java\S+\n  3 +--schedule java\n")
        for part in ("1 uncaught exception", "Thread-0 throws it (CheckThenAct.java:7)", "is complete",
                     "load buffering"):
            self.assertIn(part, report)

    def test_a_traced_run_switches_between_steps(self):
        """The second load is announced once the first thread has been left, and both find 0."""
        self.compile(ROOT / "tests/litmus/LostUpdate.java")
        lost = self.search("LostUpdate")["outcomes"][0]
        trace = map(json.loads, self.repeat(lost, "LostUpdate", command="trace").stdout.splitlines())
        steps = [(step["thread"], step["op"]) for step in trace if step.get("line") in (6, 10)]
        self.assertEqual([step for step in steps if step[1].endswith("static")],
                         [("Thread-0", "getstatic"), ("Thread-1", "getstatic"), ("Thread-1", "putstatic"),
                          ("Thread-0", "putstatic")])

    def test_a_wrong_schedule_is_told(self):
        self.compile(ROOT / "tests/litmus/LostUpdate.java")
        for options, status, message in [(["--schedule", "java:1-2"], 2, "is not a schedule"),
                                         (["--schedule", "java:1.1-99999999999"], 2, "is not a schedule"),
                                         (["--memory", "x86", "--schedule", "java"], 2, "its own model"),
                                         (["--schedule", "x86:7.1-9"], 1, "does not fit")]:
            run = jvmscope("run", *options, "-cp", self.folder, "LostUpdate", executable=PLAIN)
            self.assertEqual(run.returncode, status)
            self.assertIn(message, run.stderr)


class BruteForce(SearchCase):
    def test_the_reduced_search_finds_what_every_interleaving_does(self):
        programs = [Program(seed) for seed in range(RANDOM_PROGRAMS)]
        self.compile(*(self.write(f"{program.name}.java", program.java()) for program in programs))
        for program in programs:
            with self.subTest(program=program.java()):
                found = self.search(program.name)
                printed = sorted(outcome["output"] for outcome in found["outcomes"])
                self.assertTrue(found["complete"])
                gets_stuck = bool(found["deadlocks"] or found["endless"])
                self.assertEqual((printed, gets_stuck), program.brute_force())


class Students(SearchCase):
    def setUp(self):
        super().setUp()
        self.compile(ROOT / "tests/samples/Racers.java")

    def test_a_shared_list_loses_an_element_or_throws(self):
        found = self.search("Racers", "list")
        self.assertLessEqual({"0 0 [1, 2]", "0 0 [2, 1]", "0 0 [1]", "0 0 [2]"}, set(outputs(found)))
        [thrown] = found["exceptions"]
        self.assertIn(thrown["class"], self.repeat(thrown, "Racers", "list").stderr)

    def test_files_are_not_touched_and_each_run_finds_them_as_they_were(self):
        log = self.write("log.txt", "old")
        found = self.search("Racers", "file", cwd=self.folder)
        self.assertEqual((outputs(found), log.read_text()), (["old+1", "old+2"], "old"))

    def test_each_run_gets_all_the_input(self):
        self.assertEqual(outputs(self.search("Racers", "input", stdin="42\n")), ["1 0 []", "42 0 []"])

    def test_random_numbers_and_hashes_repeat(self):
        found = self.search("Racers", "chance")
        self.assertEqual((len(found["outcomes"]), found["left_out"]), (2, ["other_times_and_random_numbers"]))
        self.assert_repeats(found["outcomes"], "Racers", "chance")

    def test_collections_are_taken_back(self):
        found = self.search("-XX:+UseG1GC", "-Xmx16m", "Racers", "garbage", executable=SANITIZED)
        self.assertEqual(outputs(found), ["1 100000 []", "2 100000 []"])
        self.assert_repeats(found["outcomes"][:1], "-XX:+UseG1GC", "-Xmx16m", "Racers", "garbage")

    def test_a_pool_that_is_not_shut_down_is_no_deadlock(self):
        found = self.search("Racers", "idle")
        self.assertEqual((outputs(found), found["deadlocks"]), (["1 0 []"], []))
        self.assertEqual([thread["does"] for thread in found["endless"][0]["threads"]], ["idle"])

    def test_a_search_that_runs_out_of_time_says_so(self):
        for program in ("counter", "endless"):
            found = self.search("Racers", program, seconds=0.5)
            self.assertEqual((found["complete"], found["bounds"][0]), (False, "time"))
