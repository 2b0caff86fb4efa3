"""What jstack, jmap -histo and jstat -gcutil would print at a step."""
import re
import subprocess

from harness import JDK, PLAIN, ROOT, TestCase, demo, execute, javac

LOCKS = """public class Locks {
    static synchronized void hold(Object a, Object b) throws Exception {
        synchronized (a) {
            synchronized (b) {
                b.wait();
            }
        }
    }
    public static void main(String[] args) throws Exception {
        hold(new Locks(), new int[7]);
    }
}"""


class Tools(TestCase):
    def printed(self, tool, *arguments):
        return self.state("--tool", tool, *arguments)["tool"]

    def test_jstack_gives_each_lock_to_its_frame(self):
        lines = [re.sub(r"#1 prio=5 |java.base@[^/]*/", "", re.sub(r"<.*>", "<>", line.strip()))
                 for line in self.printed("jstack", self.write("Locks.java", LOCKS))]
        self.assertEqual(lines[:4], ['"main" in Object.wait()',
                                     "java.lang.Thread.State: WAITING (on object monitor)",
                                     "at java.lang.Object.wait(Native Method)", "- waiting on <> (a [I)"])
        self.assertEqual(lines[-6:], ["at Locks.hold(Locks.java:5)", "- locked <> (a [I)",
                                      "- locked <> (a Locks)", "- locked <> (a java.lang.Class for Locks)",
                                      "at Locks.main(Locks.java:10)", ""])

    def test_jstack_finds_a_deadlock(self):
        text = "\n".join(self.printed("jstack", *demo("Deadlock")))
        threads = text.split("Found one")[0]
        wanted, held = (re.findall(f"- {verb} <(.*)>", threads) for verb in ("waiting to lock", "locked"))
        self.assertEqual(len(wanted), 2)
        self.assertEqual(wanted, held[::-1])
        self.assertTrue(text.endswith("Found 1 deadlock."))

    def test_a_recording_has_the_stacks_without_the_modules(self):
        self.output("record", "-o", self.folder / "run.jvms", self.write("Locks.java", LOCKS))
        self.assertIn("\tat java.lang.Object.wait(Object.java)",
                      self.printed("jstack", self.folder / "run.jvms"))

    def test_jmap_adds_up(self):
        *rows, total = (line.split() for line in self.printed("jmap", self.write("Locks.java", LOCKS))[2:])
        self.assertIn(["1", "16", "Locks"], [row[1:] for row in rows])
        self.assertEqual(total, ["Total", *(str(sum(int(row[i]) for row in rows)) for i in (1, 2))])

    def test_jmap_counts_a_heap_that_is_summarised(self):
        source = self.write("Many.java", """class Many {
            static Many last;
            Many next = last;
            public static void main(String[] args) { for (int i = 0; i < 9000; i++) last = new Many(); }
        }""")
        lines = self.printed("jmap", "--max-objects", 1000, source)
        self.assertIn(["9000", "144000", "Many"], [line.split()[1:] for line in lines])

    def test_jstat_agrees_with_the_state(self):
        state = self.state("--tool", "jstat", *demo("SmallHeap"))
        figures = dict(zip(*(line.split() for line in state["tool"]), strict=True))
        ends = [found.end() for found in re.finditer(r"\S+", state["tool"][1])]
        self.assertEqual(ends, [6, 13, 20, 27, 34, 41, 48, 58, 64, 74, 80, 90, 100])  # as in 17.0.21
        self.assertEqual(int(figures["YGC"]) + int(figures["FGC"]), state["collections"])
        for column, name in ("S0", "s0"), ("S1", "s1"), ("E", "eden"), ("O", "old"):
            space = state["heap"][name]
            self.assertEqual(figures[column], f"{100 * space['used'] / space['capacity']:.2f}")


def comparable(text):
    """Without addresses, ids, what only an operating system knows, and the lines of the JDK's sources."""
    for pattern, rest in ((r"os_prio=.* nid=\S+ | +\[0x\w+\]", ""), (r"monitor 0x\w+", "monitor"),
                          (r"0x[0-9a-f]+|#r?\d+", "N"), (r"(/\w+\.java):\d+", r"\1"), (r" +\n", "\n")):
        text = re.sub(pattern, rest, text)
    return text.strip("\n")


class RealTools(TestCase):
    """The JDK's own, on a JVM that runs the same program and has come to the same place."""

    def setUp(self):
        super().setUp()
        source = ROOT / "tests/samples/Waits.java"
        javac("-g", "-d", self.folder, source)
        self.program = "-XX:+UseSerialGC", "-Xms32m", "-Xmx32m", "-cp", self.folder, "Waits"
        self.point = "Waits.java:%d" % (source.read_text().split('"ready"')[0].count("\n") + 1)
        self.java = subprocess.Popen([JDK / "bin/java", "-Xint", *self.program], stdout=subprocess.PIPE)
        self.addCleanup(self.java.communicate)
        self.addCleanup(self.java.terminate)
        self.java.stdout.readline()

    def theirs(self, tool, *options):
        return execute(JDK / "bin" / tool, "-J-XX:TieredStopAtLevel=1", *options, self.java.pid).stdout

    def ours(self, tool):
        state = self.state("--tool", tool, "--at", self.point, *self.program, executable=PLAIN)
        return "\n".join(state["tool"])

    def compare_jstack(self):
        """A thread may be a moment from where it will stay, so the real one is asked again."""
        main, *ours = comparable(self.ours("jstack")).split("\n\n")
        self.assertEqual(len(ours), 15)
        for _ in range(20):
            theirs = [part for part in re.split("\n\n+", comparable(self.theirs("jstack")))
                      if re.match(r'Found|Java stack|"([a-d]|listener|late|ringer|joiner)"', part)]
            if theirs == ours:
                break
        self.assertEqual("\n\n".join(ours), "\n\n".join(theirs))

    def compare_jmap(self):
        def own_rows(text):
            lines = comparable(text).split("\n")
            return lines[:2], sorted(line[5:] for line in lines if re.search("  Waits|Nonfair", line))

        self.assertEqual(own_rows(self.ours("jmap")), own_rows(self.theirs("jmap", "-histo")))

    def compare_jstat(self):
        ours, theirs = (comparable(text).split("\n")
                        for text in (self.ours("jstat"), self.theirs("jstat", "-gcutil")))
        figures = [dict(zip(*map(str.split, lines), strict=True)) for lines in (ours, theirs)]
        self.assertEqual(ours[0].split(), theirs[0].split())
        for column in "S0", "S1", "YGC", "YGCT", "FGC", "CGC", "CGCT":
            self.assertEqual(figures[0][column], figures[1][column], column)
        self.assertAlmostEqual(float(figures[0]["O"]), float(figures[1]["O"]), delta=0.5)

    def test_each_prints_the_same(self):
        for compare in self.compare_jstat, self.compare_jstack, self.compare_jmap:
            with self.subTest(compare.__name__):
                compare()
