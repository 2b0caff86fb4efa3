"""Mixed mode: what vanishes from the heap, against HotSpot's compiler, and what each flag does."""
import re

from harness import JDK, PLAIN, ROOT, SANITIZED, TestCase, execute, javac

SHORT_LIVED = ROOT / "tests/samples/ShortLived.java"
ESCAPES = ROOT / "tests/programs/vm/Escapes.java"

# HotSpot also leaves out what has never run, and knows more: see docs/mixed-mode.md.
ONLY_ON_HOTSPOT = {"neverKept", "boxed", "largeArray"}


class Mixed(TestCase):
    def young_collections(self, *flags, count=1_000_000):
        log = self.output("run", "-Xmn2m", "-verbose:gc", *flags, SHORT_LIVED, count, executable=PLAIN)
        self.assertIn(f"\n{count * (count - 1) // 2}\n", log)
        return log.count("Pause Young")

    def test_ten_million_objects_need_no_collection(self):
        flags = ["-Xmixed", "-Xmn8m"]
        self.assertEqual(self.young_collections(*flags, count=10_000_000), 0)
        self.assertGreater(self.young_collections(*flags, "-XX:-DoEscapeAnalysis", count=10_000_000), 24)

    def test_each_flag_keeps_the_objects(self):
        interpreted = self.young_collections()
        self.assertGreater(interpreted, 10)
        for flag in ("-Xint", "-XX:-EliminateAllocations", "-XX:-EliminateLocks", "-XX:-Inline",
                     "-XX:CompileThreshold=5000000"):
            self.assertEqual(self.young_collections("-Xmixed", flag), interpreted, flag)

    def test_a_lock_goes_even_if_its_object_stays(self):
        def locks(*flags):
            steps = self.trace("-Xmixed", "-XX:CompileThreshold=2", "-XX:-EliminateAllocations", *flags,
                               SHORT_LIVED, 10, executable=PLAIN)
            return sum(step.get("op") == "monitorenter" for step in steps)
        self.assertEqual(locks(), 0)
        self.assertGreater(locks("-XX:-EliminateLocks"), 5)

    def test_compilations_are_printed_as_hotspot_prints_them(self):
        printed = self.output("run", "-Xmixed", "-XX:+PrintCompilation", SHORT_LIVED, 20000, executable=PLAIN)
        self.assertRegex(printed, r"(?m)^ +\d+ +\d+ % +ShortLived::main @ \d+ \(\d+ bytes\)$")

    def test_the_same_allocations_vanish_as_on_hotspot(self):
        javac("-d", self.folder, ROOT / "tests/samples/Patterns.java")
        call = ["-XX:+UseSerialGC", "-Xmn2m", "-XX:-TieredCompilation", "-cp", self.folder, "Patterns"]
        theirs = execute(JDK / "bin/java", "-Xbatch", *call).stdout
        ours = self.output("run", "-Xmixed", *call, executable=PLAIN)
        gone_there, gone_here = (set(re.findall(r"(\w+) gone", output)) for output in (theirs, ours))
        self.assertEqual(gone_here, gone_there - ONLY_ON_HOTSPOT)
        self.assertLessEqual(ONLY_ON_HOTSPOT, gone_there)
        self.assertEqual((len(gone_here), ours.count("allocated"), theirs.count("allocated")), (9, 10, 7))

    def test_all_optimised_code_passes_the_verifier(self):
        flags = ["-Xmixed", "-XX:CompileThreshold=1", "-XX:+PrintCompilation"]
        printed = self.output("run", *flags, ESCAPES, executable=SANITIZED)
        self.assertGreater(printed.count(" bytes)"), 300)
        self.assertEqual(re.findall(".*SKIPPED.*", printed), [])

    def test_no_slot_is_lost_to_the_collector(self):
        expected = self.output("run", ESCAPES, executable=PLAIN)
        for flags in (["-XX:CompileThreshold=3"], ["-XX:CompileThreshold=7", "-XX:-EliminateAllocations"]):
            output = self.output("run", "-Xmixed", "--gc-stress", *flags, ESCAPES, executable=PLAIN)
            self.assertEqual(output, expected)

    def test_the_model_follows_and_a_run_repeats(self):
        flags = ["-Xmixed", "-XX:CompileThreshold=2"]
        run = execute(PLAIN.parent / "tests/tools/check_events", "65536", "1009", *flags, ESCAPES)
        self.assertEqual(run.returncode, 0, run.stderr[:4000])
