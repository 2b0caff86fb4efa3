"""What jstack, jmap -histo and jstat -gcutil would print at a step."""
import re

from harness import TestCase, demo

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
        lines = [re.sub(r"<.*>", "<>", line.strip())
                 for line in self.printed("jstack", self.write("Locks.java", LOCKS))]
        self.assertEqual(lines[:4], ['"main" in Object.wait()',
                                     "java.lang.Thread.State: WAITING (on object monitor)",
                                     "at java.lang.Object.wait(Native Method)", "- waiting on <> (a [I)"])
        self.assertEqual(lines[-6:], ["at Locks.hold(Locks.java:5)", "- locked <> (a [I)",
                                      "- locked <> (a Locks)", "- locked <> (a java.lang.Class for Locks)",
                                      "at Locks.main(Locks.java:10)", ""])

    def test_jstack_finds_a_deadlock(self):
        text = "\n".join(self.printed("jstack", *demo("Deadlock")))
        wanted, held = (re.findall(f"- {verb} <(.*)>", text) for verb in ("waiting to lock", "locked"))
        self.assertEqual(len(wanted), 2)
        self.assertEqual(wanted, held[::-1])
        self.assertTrue(text.endswith("Found 1 deadlock."))

    def test_jmap_adds_up(self):
        *rows, total = (line.split() for line in self.printed("jmap", self.write("Locks.java", LOCKS))[2:])
        self.assertIn(["1", "16", "Locks"], [row[1:] for row in rows])
        self.assertEqual(total, ["Total", *(str(sum(int(row[i]) for row in rows)) for i in (1, 2))])

    def test_jstat_agrees_with_the_state(self):
        state = self.state("--tool", "jstat", *demo("SmallHeap"))
        figures = dict(zip(*(line.split() for line in state["tool"]), strict=True))
        self.assertEqual(int(figures["YGC"]) + int(figures["FGC"]), state["collections"])
        for column, name in ("S0", "s0"), ("S1", "s1"), ("E", "eden"), ("O", "old"):
            space = state["heap"][name]
            self.assertEqual(figures[column], f"{100 * space['used'] / space['capacity']:.2f}")
