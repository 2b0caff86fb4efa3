"""What collectors cost: the times in the log, and the chart that two runs share in stills and films."""
import re
from xml.etree import ElementTree

from harness import JDK, PLAIN, ROOT, TestCase, execute, jvmscope
from test_programs import Program

SESSIONS = Program(ROOT / "classes/lessons/Sessions.java", JDK)
HEAP = ["-Xmx64k", "-Xmn8k"]


class Comparison(TestCase):
    def pauses(self, *flags):
        log = self.output("run", "-Xlog:gc", *flags, "-cp", SESSIONS.classes(), "Sessions", executable=PLAIN)
        return [float(time) for time in re.findall(r"Pause .* ([\d.]+)ms", log)]

    def still(self, *arguments, **settings):
        file = self.folder / "still.svg"
        self.output("record", "-o", file, *arguments, **settings)
        return ["".join(text.itertext()) for text in ElementTree.parse(file).iterfind(".//{*}text")]

    def test_the_chart_has_the_times_of_the_log(self):
        serial, g1 = self.pauses(*HEAP), self.pauses(*HEAP, "-XX:+UseG1GC")
        self.assertGreater(max(serial), 3 * max(g1))
        self.assertLess(sum(serial), sum(g1))

        texts = self.still("--panel", "comparison", "--at", "end", *HEAP, "--versus", "g1",
                           "-cp", SESSIONS.classes(), "Sessions", executable=PLAIN)
        self.assertEqual([text for text in texts if text in ("Serial", "G1")], 3 * ["Serial", "G1"])
        figures = [float(text[:-3]) for text in texts if text.endswith(" ms")]
        for figure, logged in zip(figures, (max(serial), max(g1), sum(serial))):
            self.assertAlmostEqual(figure, logged, delta=logged / 50)
        self.assertGreater(figures[3], sum(g1) + 1, "marking is work beside the pauses")

    def test_a_pause_takes_as_long_however_few_objects_are_shown(self):
        self.assertEqual(self.pauses(*HEAP), self.pauses(*HEAP, "--max-objects", 100))

    def test_both_runs_keep_together_and_read_the_same_input(self):
        texts = self.still("--at", "end", "--panel", "console", "--versus", "copying", "-Xmx8k",
                           "tests/samples/EchoByte.java", stdin="A\n")
        self.assertEqual(sum("65" in text for text in texts), 2, texts)
        texts = self.still("--at", "gc:0", "-Xmn2k", "-Xmx8k", "--versus", "-Xmn4k", "classes/Ageing.java",
                           executable=PLAIN)
        self.assertEqual([text for text in texts if text.endswith(" run")],
                         ["waits for the other run"] + 3 * ["First run", "Second run"])

    def test_a_film_has_the_collections_of_both(self):
        def seconds(*flags):
            file = self.folder / "film.mp4"
            self.output("record", "-o", file, "--only", "gc", "--to", "gc:0:end", "--size", "640x480",
                        "--fps", 1, "--speed", 2, "-Xmn2k", "-Xmx8k", *flags, "classes/Ageing.java",
                        executable=PLAIN)
            return float(execute("ffprobe", "-v", "error", "-show_entries", "format=duration",
                                 "-of", "csv=p=0", file).stdout)

        self.assertGreater(seconds("--versus", "-Xmn1k"), seconds("--versus", "-Xmn4k") + 2)

    def test_refusals(self):
        for name, option in ("run.jvms", []), ("still.png", ["--object", 2]):
            run = jvmscope("record", "-o", self.folder / name, *option, "--versus=g1", "classes/Ageing.java")
            self.assertEqual(run.returncode, 2)
            self.assertIn("--versus", run.stderr)
