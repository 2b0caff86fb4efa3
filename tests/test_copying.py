"""--collector copying: the same programs, pictures and recordings on a heap without generations."""
import re

from harness import JDK, PLAIN, ROOT, SANITIZED, TestCase, execute, jvmscope, main_class
from test_programs import BasicChecks, Program

COPYING = ["--collector", "copying"]
SMALL = [*COPYING, "-Xmx4k", "classes/SmallHeap.java"]
EVERYTHING = [*COPYING, "-Xmx16k", "tests/samples/Everything.java"]


class Copying(TestCase):
    def check_events(self, *arguments):
        run = execute(SANITIZED.parent / "tests/tools/check_events", "4001", "101", *COPYING, *arguments)
        self.assertEqual(run.returncode, 0, run.stderr[:4000])

    def run_main(self, statements, *flags):
        source = self.write("Main.java", main_class("Main", statements))
        return self.output("run", *COPYING, *flags, source)

    def test_live_objects_are_copied_in_order_and_the_halves_swap(self):
        moves = [event for event in self.trace(*SMALL) if event["event"] == "gc_move"]
        self.assertEqual({(move["from"], move["to"]) for move in moves}, {("a", "b")})
        before = self.state("--at", moves[0]["step"], *SMALL)["heap"]
        self.assertEqual({name: space["role"] for name, space in before.items()}, {"a": "from", "b": "to"})
        alive = {each["id"] for each in before["a"]["objects"] if each["reachable"]}
        self.assertEqual({move["id"] for move in moves}, alive)
        after = self.state(*SMALL)["heap"]
        self.assertEqual((after["a"]["role"], after["a"]["used"], after["b"]["role"]), ("to", 0, "from"))
        self.assertEqual([each["id"] for each in after["b"]["objects"]][:len(moves)],
                         [move["id"] for move in moves])

    def test_references_and_finalizers(self):
        self.assertEqual(self.run_main("""
            var weak = new java.lang.ref.WeakReference<>(new int[1]);
            var soft = new java.lang.ref.SoftReference<>(new byte[5000]);
            new Object() { protected void finalize() { System.out.println("finalized"); } };
            System.gc();
            System.runFinalization();
            System.out.println((weak.get() == null) + " " + (soft.get() == null));
            byte[] large = new byte[5000];
            System.out.println(soft.get() == null);
            """, "-Xmx16k"), "finalized\ntrue false\ntrue\n")

    def test_only_half_of_the_heap_can_be_used(self):
        self.assertEqual(self.run_main("""
            System.out.println(Runtime.getRuntime().maxMemory() >> 20);
            byte[] fits = new byte[20 << 20];
            try { fits = new byte[20 << 20]; } catch (OutOfMemoryError e) { System.out.println(e); }
            """, "-Xmx64m"), "32\njava.lang.OutOfMemoryError: Java heap space\n")

    def test_the_beans_name_its_own_pool(self):
        self.assertEqual(self.run_main("""
            System.gc();
            for (var bean : java.lang.management.ManagementFactory.getGarbageCollectorMXBeans()) {
                var after = ((com.sun.management.GarbageCollectorMXBean) bean).getLastGcInfo()
                    .getMemoryUsageAfterGc();
                System.out.println(bean.getName() + " " + bean.getCollectionCount() + " "
                    + java.util.List.of(bean.getMemoryPoolNames()) + " "
                    + (after.get("Semispace").getUsed() > 0));
            }
            """), "Copying 1 [Semispace] true\n")

    def test_classes_are_unloaded(self):
        for size in "-Xmx128k", "-Xmx8m":
            events = self.trace(*COPYING, size, "classes/ClassUnloading.java", executable=PLAIN)
            self.assertIn("gc_unload", [event["event"] for event in events])
            self.check_events(size, "classes/ClassUnloading.java")

    def test_a_summarised_heap_is_collected_like_a_whole_one(self):
        run = [*COPYING, "-Xmx256k", "tests/samples/RandomGraph.java", 5, 900]
        whole, brief = self.state(*run), self.state("--max-objects", 100, *run)
        self.assertGreater(whole["collections"], 0)
        self.assertIn("summarised", brief["heap"]["a"])
        for key in "step", "console", "collections":
            self.assertEqual(brief[key], whole[key])

    def test_a_recording_shows_what_the_run_did(self):
        file = self.folder / "run.jvms"
        self.output("record", "-o", file, *EVERYTHING, executable=PLAIN)
        step = next(event["step"] for event in self.trace(file) if event["event"] == "gc_move") + 1
        self.assertEqual(self.state("--at", step, file)["heap"],
                         self.state("--at", step, *EVERYTHING)["heap"])

    def test_the_picture_says_that_it_is_a_textbook_model(self):
        file = self.folder / "heap.svg"
        self.output("record", "-o", file, "--view", "heap", *SMALL)
        for words in "Textbook model", "Semispace A":
            self.assertIn(words, file.read_text())
        self.assertNotIn("Eden", file.read_text())

    def test_what_makes_no_sense_is_refused_with_the_reason(self):
        for arguments, words in (
            (["run", "-Xmn2k", *SMALL], "no generations"),
            (["run", "-XX:SurvivorRatio=2", *SMALL], "SurvivorRatio"),
            (["run", "-XX:+UseSerialGC", *SMALL], "UseSerialGC"),
            (["check", *SMALL], "java has no such collector"),
            (["run", "--collector", "g2", "classes/SmallHeap.java"], "mark-compact, copying"),
        ):
            run = jvmscope(*arguments)
            self.assertEqual(run.returncode, 2, run.stderr)
            self.assertIn(words, run.stderr)


class ProgramChecks(BasicChecks):
    def test_output(self):
        self.compare_output(PLAIN, *COPYING)

    def test_events(self):
        self.check_events(PLAIN, "65536", "1009", "--max-steps", "5000", "--gc-stress", *COPYING)


def load_tests(loader, suite, _pattern):
    """The programs that lean hardest on the VM, but for those that are about Serial."""
    for source in sorted([*ROOT.glob("tests/programs/core/*.java"), *ROOT.glob("tests/programs/vm/*.java")]):
        program = Program(source, JDK)
        if not re.search("-Xmn|Ratio|Tenur", " ".join(program.flags)):
            members = {"program": program, "__module__": __name__}
            case = type(source.stem, (ProgramChecks, TestCase), members)
            suite.addTests(loader.loadTestsFromTestCase(case))
    return suite
