"""-XX:+UseParallelGC: its pauses and beans against HotSpot's, its workers, and its adaptive sizing."""
import random
import re

import compare_parallel
import parallel_programs
from harness import JDK, PLAIN, ROOT, SANITIZED, TestCase, execute, javac, jvmscope, main_class
from test_programs import Program

PARALLEL = "-XX:+UseParallelGC"
HOTSPOT = [str(JDK / "bin/java"), "-Xint"]
GRAPH = Program(ROOT / "tests/samples/RandomGraph.java", JDK)
TEAMWORK = ["-Xmx8k", "-Xmn4k", "-XX:SurvivorRatio=2", ROOT / "classes/lessons/Teamwork.java"]
GROWING = ["-Xms6k", "-Xmx48k", ROOT / "classes/lessons/Growing.java"]
HOARDING = ["-Xmx8k", ROOT / "classes/lessons/Hoarding.java"]


def graph(seed=5):
    return ["-cp", GRAPH.classes(), "RandomGraph", seed, 250]


class AgainstHotSpot(TestCase):
    def compare(self, *sources):
        javac("-d", self.folder, *sources)
        for source in sources:
            want, got = (compare_parallel.run(vm, source, self.folder) for vm in (HOTSPOT, [PLAIN, "run"]))
            self.assertIsNone(compare_parallel.first_difference(want, got), source.stem)

    def both(self, *words):
        return self.output("run", *words, executable=PLAIN), execute(*HOTSPOT, *words).stdout

    def test_the_programs_that_serial_is_held_to(self):
        names = "CopyOrder PromotionFailure FromSpaceAllocation SoftRefs Finalize ClassUnloading".split()
        self.compare(*(ROOT / f"tests/collections/{name}.java" for name in names))

    def test_generated_programs(self):
        self.compare(*(parallel_programs.write(self.folder, seed) for seed in (0, 1, 2)))

    def test_beans_for_random_sizes(self):
        source = main_class("Main", """
            System.gc();
            for (var bean : ManagementFactory.getGarbageCollectorMXBeans())
                System.out.println(bean.getName() + bean.getCollectionCount()
                                   + java.util.List.of(bean.getMemoryPoolNames()));
            for (var pool : ManagementFactory.getMemoryPoolMXBeans())
                if (pool.getType() == MemoryType.HEAP)
                    System.out.println(pool.getName() + pool.getUsage().getInit() + " "
                                       + pool.getUsage().getMax());
            System.out.println(Runtime.getRuntime().maxMemory());
            """)
        javac("-d", self.folder, self.write("Main.java", "import java.lang.management.*;" + source))
        draw = random.Random(1)
        for more in "-XX:NewRatio=3", "-XX:SurvivorRatio=5", "-XX:-UseAdaptiveSizePolicy":
            sizes = [f"-Xms{draw.randint(20, 40)}m", f"-Xmx{draw.randint(40, 300)}m", more]
            ours, theirs = self.both(PARALLEL, *sizes, "-cp", self.folder, "Main")
            self.assertCountEqual(ours.splitlines(), theirs.splitlines(), sizes)

    def test_the_log_has_the_same_lines(self):
        def shapes(log):
            return [re.sub(r"0x\w+|\d+", "0", line).strip() for line in log.splitlines()
                    if line.startswith(("GC(", "Alignments", "Using", "Parallel"))]

        javac("-d", self.folder, self.write("Main.java", main_class("Main", "System.gc();")))
        ours, theirs = self.both(PARALLEL, "-Xms32m", "-Xmx32m", "-Xlog:gc*,gc+heap=debug,gc+age=debug::none",
                                 "-cp", self.folder, "Main")
        self.assertEqual(shapes(ours), shapes(theirs))

    def test_check(self):
        source = ROOT / "tests/collections/PromotionFailure.java"
        flags = source.with_suffix(".flags").read_text().split()
        run = jvmscope("check", *compare_parallel.FLAGS, "-XX:ParallelGCThreads=1", *flags, source,
                       executable=PLAIN)
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        self.assertRegex(run.stdout, r"Full \(Ergonomics\) \d+/0/\d+ += ")


class Workers(TestCase):
    def test_a_tree_is_shared_and_a_list_is_not(self):
        pauses = []
        for event in self.trace(PARALLEL, "-XX:ParallelGCThreads=4", *TEAMWORK, executable=PLAIN):
            if event["event"] == "gc_begin":
                pauses.append([])
            elif event["event"] == "gc_move":
                pauses[-1].append(event)
        self.assertEqual([{move["worker"] for move in moves} for moves in pauses], [{0, 1, 2, 3}, {0}])
        theft = next(move for move in pauses[0] if "stolen_from" in move)
        self.assertIn(f"stole the task from worker {theft['stolen_from']}", theft["explanation"])

    def test_each_copies_into_its_own_plab(self):
        words = [PARALLEL, "-XX:ParallelGCThreads=4", "-XX:YoungPLABSize=16", *TEAMWORK]
        step = next(event["step"] for event in self.trace(*words, executable=PLAIN)
                    if event["event"] == "gc_finish")
        state = self.state("--at", step - 1, *words, executable=PLAIN)
        plabs = [worker["to_plab"] for worker in state["collecting"]["workers"]]
        self.assertEqual({plab["size"] for plab in plabs}, {128})
        self.assertEqual(len({plab["offset"] for plab in plabs}), 4)

    def test_more_of_them_shorten_the_pauses(self):
        def longest(count):
            log = self.output("run", PARALLEL, f"-XX:ParallelGCThreads={count}", "-Xmx64k", "-Xmn8k",
                              "-Xlog:gc", ROOT / "classes/lessons/Sessions.java", executable=PLAIN)
            return max(map(float, re.findall(r"([\d.]+)ms", log)))

        self.assertLess(longest(4), longest(1) / 2)

    def test_a_random_graph_survives_any_number_of_them(self):
        expected = self.output("run", *graph(), executable=PLAIN)
        for flags in ("1 -Xmx20k", "3 -Xms6k -Xmx32k -XX:YoungPLABSize=12 -XX:OldPLABSize=20",
                      "64 -Xmx24k -XX:MaxTenuringThreshold=1 -XX:-UseAdaptiveSizePolicy"):
            words = [PARALLEL, *f"-XX:ParallelGCThreads={flags}".split(), *graph()]
            self.assertEqual(self.output("run", *words), expected)
        run = execute(SANITIZED.parent / "tests/tools/check_events", "4001", "20011", PARALLEL, "-Xmx16k",
                      "-XX:YoungPLABSize=12", "-XX:OldPLABSize=20", *graph())
        self.assertEqual(run.returncode, 0, run.stderr[:4000])


class Sizing(TestCase):
    def eden_sizes(self, *flags):
        log = self.output("run", PARALLEL, *flags, "-Xlog:gc+heap", *GROWING, executable=PLAIN)
        return [int(size) for size in re.findall(r"Eden: \S+\((\d+)K\) ", log)]

    def test_eden_grows_for_throughput_and_shrinks_for_footprint(self):
        sizes = self.eden_sizes()
        self.assertEqual((sizes[0], max(sizes)), (1, 15))
        self.assertLess(sizes[-1], 13)
        self.assertEqual(self.eden_sizes("-XX:-UseAdaptiveSizePolicyFootprintGoal")[-1], 15)
        self.assertEqual(set(self.eden_sizes("-XX:-UseAdaptiveSizePolicy")), {1})

    def test_eden_shrinks_for_a_pause_goal(self):
        javac("-d", self.folder, self.write("Main.java", main_class("Main", """
            Object[] ring = new Object[1000];
            for (int i = 0; i < 9000; i++) ring[i % ring.length] = new int[2];""")))
        words = [PARALLEL, "-XX:ParallelGCThreads=1", "-Xms60k", "-Xmx600k", "-cp", self.folder, "Main"]
        free, bound = (self.state(*goal, *words, executable=PLAIN)["heap"]["eden"]["capacity"]
                       for goal in ([], ["-XX:MaxGCPauseMillis=1"]))
        self.assertLess(bound, 15 * 1024)
        self.assertGreater(free, 15 * 1024)

    def test_the_overhead_limit(self):
        for flags, message in (([], "GC overhead limit exceeded"),
                               (["-XX:-UseGCOverheadLimit"], "Java heap space")):
            run = jvmscope("run", PARALLEL, *flags, *HOARDING, executable=PLAIN)
            self.assertIn(f"java.lang.OutOfMemoryError: {message}\n", run.stderr)

    def test_wrong_flags_are_refused(self):
        for flag, cause in (("-XX:ParallelGCThreads=0", "1 to 64 workers"),
                            ("-XX:OldPLABSize=100", "from 256"),
                            ("-XX:InitialTenuringThreshold=16", "must not exceed"),
                            ("-XX:PausePadding=2", "PausePadding is not supported with Parallel"),
                            ("-XX:+UseParallelOldGC", "Use -XX:+UseParallelGC")):
            run = jvmscope("run", PARALLEL, flag, TEAMWORK[-1], executable=PLAIN)
            self.assertNotEqual(run.returncode, 0)
            self.assertIn(cause, run.stderr)
