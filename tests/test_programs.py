"""Every program of tests/programs and classes, against HotSpot and against the VM's own keyframes."""
import hashlib
import json
import shlex
import shutil
import threading

from harness import BUILD, JDK, JDKS, PLAIN, ROOT, SANITIZED, TestCase, execute, javac
from test_demos import COLLECTOR_DEMOS

# On HotSpot, the first of these depends on the machine's load, what the racy demos print is chance,
# and the last never ends.
WITHOUT_ORACLE = {
    ROOT / "tests/programs/reported/LongNap.java": ["status 0", "stderr: ", "copied under 100 MB: true", ""],
    ROOT / "classes/Race.java": ["status 0", "stderr: ", "2", ""],
    ROOT / "classes/StopFlag.java": ["status 0", "stderr: Data race on StopFlag.stop:", "still running", ""],
    ROOT / "classes/Reordering.java": [
        "status 0", "stderr: Data race on Reordering.y:", "y is 0", "x is 1", ""
    ],
    ROOT / "classes/Publication.java": ["status 0", "stderr: Data race on Publication.shared:", ""],
    ROOT / "classes/SharedList.java": ["status 0", "stderr: ", "[Ann, Bob]", ""],
    ROOT / "classes/Deadlock.java": [
        "status 1",
        'stderr: jvmscope: The program can never go on: every thread waits for another ("Ann", "Bob"). '
        "'jvmscope state' and the window's Threads view show what for.",
        "",
    ],
}


def observe(run):
    """What must equal HotSpot's. Only the first line of stderr counts, since the JDK's frames may differ."""
    return [f"status {run.returncode}", "stderr: " + run.stderr.split("\n")[0], *run.stdout.split("\n")]


class Program:
    """A source file, compiled once. HotSpot's answers are kept in build/ for as long as nothing changes."""

    def __init__(self, source, jdk):
        self.source = source
        self.jdk = jdk
        self.flags = shlex.split(self.beside(".flags"))
        self.stdin = self.beside(".stdin")
        inputs = repr([source.read_bytes(), self.flags, self.stdin, (jdk / "release").read_text()])
        self.cache = BUILD / "programs" / f"{source.stem}-{hashlib.sha256(inputs.encode()).hexdigest()[:16]}"
        self.lock = threading.RLock()

    def beside(self, suffix):
        path = self.source.with_suffix(suffix)
        return path.read_bytes().decode() if path.exists() else ""

    def classes(self):
        folder, unfinished = self.cache / "classes", self.cache / "unfinished"
        with self.lock:
            if not folder.exists():
                shutil.rmtree(unfinished, ignore_errors=True)
                javac("-g", "-d", unfinished, self.source, jdk=self.jdk)
                unfinished.rename(folder)
        return folder

    def run(self, *command, cwd):
        call = [*command, "-cp", self.classes(), self.source.stem]
        return execute(*call, stdin=self.stdin, cwd=cwd, env={"JAVA_HOME": str(self.jdk)})

    def remembered(self, name, find):
        path = self.cache / f"{name}.json"
        with self.lock:
            if not path.exists():
                path.write_text(json.dumps(find()))
            return json.loads(path.read_text())

    def hotspot_output(self, cwd):
        flags = (
            [] if self.source.parent.name == "classes" else self.flags
        )  # HotSpot refuses a demo's tiny heap
        return self.remembered(
            "output", lambda: observe(self.run(self.jdk / "bin/java", "-XX:+UseSerialGC", *flags, cwd=cwd))
        )

    def hotspot_steps(self):
        def debug():
            run = execute(
                JDK / "bin/java", ROOT / "tests/tools/HotSpotSteps.java", self.classes(), self.source.stem
            )
            assert run.returncode == 0 and run.stdout, run.stderr
            return run.stdout.splitlines()

        return self.remembered("steps", debug)


def as_the_debugger_prints(event):
    values = {
        slot["name"]: slot["value"]
        for slot in event["locals"]
        if slot and "name" in slot and slot["type"] in ("int", "long")
    }
    return " ".join(
        [
            f"{event['class']}.{event['method']} {event['pc']}",
            *(f"{name}={values[name]}" for name in sorted(values)),
        ]
    )


class BasicChecks:
    program = None

    def compare_output(self, executable, *options):
        expected = WITHOUT_ORACLE.get(self.program.source) or self.program.hotspot_output(self.folder)
        run = self.program.run(executable, "run", *options, *self.program.flags, cwd=self.folder)
        self.assertEqual(observe(run), expected, run.stderr[:4000])

    def check_events(self, executable, *arguments):
        tool = executable.parent / "tests/tools/check_events"
        run = self.program.run(tool, *arguments, *self.program.flags, cwd=self.folder)
        self.assertEqual(run.returncode, 0, run.stderr[:4000])

    def test_output(self):
        self.compare_output(PLAIN)

    def test_events(self):
        self.check_events(PLAIN, "65536", "20011", "--max-steps", "200000")


class Checks(BasicChecks):
    def test_output_sanitized(self):
        self.compare_output(SANITIZED)

    def test_output_optimised(self):
        self.compare_output(PLAIN, "-Xmixed", "-XX:CompileThreshold=1")

    def test_output_with_the_assertions_of_the_jdk(self):
        self.compare_output(PLAIN, "-esa")

    def test_output_under_gc_stress(self):
        self.compare_output(PLAIN, "--gc-stress")

    def test_events_inside_the_library(self):
        self.check_events(PLAIN, "65536", "20011", "--max-steps", "50000", "--into-library")

    def test_events_through_a_tiny_ring_under_gc_stress(self):
        self.check_events(SANITIZED, "4001", "1009", "--max-steps", "3000", "--gc-stress")

    def test_events_while_the_jdks_own_objects_keep_filling_eden(self):
        flags = self.program.flags or ["-Xmn192k", "-XX:MaxTenuringThreshold=1"]
        self.check_events(PLAIN, "65536", "5003", "--max-steps", "20000", *flags)


class StepChecks(Checks):
    def test_steps(self):
        events = self.trace("-cp", self.program.classes(), self.program.source.stem)
        ours = [as_the_debugger_prints(event) for event in events if event["event"] == "instruction"]
        self.assertEqual(ours, self.program.hotspot_steps())


class FailedPromotion(TestCase):
    def test_events_with_a_keyframe_before_every_step(self):
        tool = SANITIZED.parent / "tests/tools/check_events"
        run = execute(tool, "4001", "1", "-Xmn3k", "-Xmx4k", "tests/samples/FullHeap.java")
        self.assertEqual(run.returncode, 0, run.stderr[:4000])


def checks_for(folder, version):
    """All checks on the oldest JDK that a program is written for, and the basic ones on newer JDKs."""
    oldest = int(folder.removeprefix("jdk")) if folder.startswith("jdk") else 17
    if version == oldest:
        return StepChecks if folder == "steps" else Checks
    return BasicChecks if version > oldest and folder != "classes" else None


def load_tests(loader, suite, _pattern):
    for source in sorted([*ROOT.glob("tests/programs/*/*.java"), *ROOT.glob("classes/*.java")]):
        if source.parent.name == "classes" and source.stem in COLLECTOR_DEMOS:
            continue  # their output depends on their flags
        for version, home in JDKS.items():
            if checks := checks_for(source.parent.name, version):
                members = {"program": Program(source, home), "__module__": __name__}
                name = f"{source.parent.name}.{source.stem}.on{version}"
                suite.addTests(loader.loadTestsFromTestCase(type(name, (checks, TestCase), members)))
    return suite
