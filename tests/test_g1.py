"""-XX:+UseG1GC: its pauses against HotSpot's, its marking, and what `state` says of its regions."""
import re

import compare_g1
import g1_programs
from harness import JDK, PLAIN, ROOT, SANITIZED, TestCase, execute, javac, jvmscope, main_class
from test_programs import Program

G1 = "-XX:+UseG1GC"
MODEL = [G1, "-Xmx8k", "-XX:G1HeapRegionSize=512"]
ALWAYS_MARKING = ["-XX:InitiatingHeapOccupancyPercent=0", "-XX:-G1UseAdaptiveIHOP"]
HOTSPOT = [str(JDK / "bin/java"), *compare_g1.HOTSPOT[1:]]
GRAPH = Program(ROOT / "tests/samples/RandomGraph.java", JDK)


def titles(log):
    return re.findall(r"GC\(\d+\) Pause (.*) \w+->", log)


class AgainstHotSpot(TestCase):
    def compare(self, source):
        javac("-d", self.folder, source)
        self.assertIsNone(compare_g1.compare(HOTSPOT, [PLAIN, "run"], source, self.folder))

    def test_young_regions(self):
        self.compare(ROOT / "tests/collections/g1/YoungRegions.java")

    def test_humongous(self):
        self.compare(ROOT / "tests/collections/g1/Humongous.java")

    def test_mixed_pauses(self):
        self.compare(ROOT / "tests/collections/g1/MixedPauses.java")

    def test_a_large_eden(self):
        self.compare(ROOT / "tests/collections/g1/LargeEden.java")

    def test_a_failed_evacuation(self):
        self.compare(ROOT / "tests/collections/g1/Exhausted.java")

    def test_generated_programs(self):
        for seed in 100, 101:
            self.compare(g1_programs.write(self.folder, seed))

    def test_beans(self):
        source = main_class("Main", """
            System.gc();
            for (var bean : ManagementFactory.getGarbageCollectorMXBeans())
                System.out.println(bean.getName() + bean.getCollectionCount()
                                   + java.util.List.of(bean.getMemoryPoolNames()));
            for (var pool : ManagementFactory.getMemoryPoolMXBeans())
                if (pool.getType() == MemoryType.HEAP)
                    System.out.println(pool.getName() + pool.getUsage().getMax()
                                       + pool.isUsageThresholdSupported());
            System.out.println(Runtime.getRuntime().maxMemory());
            """)
        javac("-d", self.folder, self.write("Main.java", "import java.lang.management.*;" + source))
        program = [G1, "-Xms32m", "-Xmx32m", "-cp", self.folder, "Main"]
        self.assertCountEqual(self.output("run", *program, executable=PLAIN).splitlines(),
                              execute(*HOTSPOT, *program).stdout.splitlines())

    def test_check(self):
        source = ROOT / "tests/collections/g1/Humongous.java"
        flags = source.with_suffix(".flags").read_text().split()
        run = jvmscope("check", G1, *flags, source, executable=PLAIN)
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        self.assertIn("Humongous", run.stdout)


class Tracing(TestCase):
    def test_a_list_is_copied_before_what_it_holds(self):
        source = self.write("Main.java", """
            record Node(Node next, byte[] load) {}""" + main_class("Main", """
            Node head = null;
            for (int i = 0; i < 3; i++) head = new Node(head, new byte[8]);
            for (byte[] dropped = {}; dropped.length < 200;) dropped = new byte[dropped.length + 4];
            """))
        moves = [each["id"] for each in self.trace(*MODEL, source, executable=PLAIN)
                 if each["event"] == "gc_move"]
        nodes, loads = [6, 4, 2], [3, 5, 7]
        self.assertEqual([id for id in moves if id in nodes + loads][:6], nodes + loads)

    def test_state_tells_what_the_collector_knows_beside_what_is_true(self):
        source = self.write("Main.java", main_class("Main", "int[] kept = {}; Object lost = new Object(); "
                                                            "lost = null; System.gc();"))
        objects = self.state("--at", "gc:0", *MODEL, source, executable=PLAIN)["heap"]["eden"]["objects"]
        self.assertEqual([(each["colour"], each["reachable"]) for each in objects[-2:]],
                         [("white", True), ("white", False)])


class ScaleModels(TestCase):
    def program(self, statements):
        javac("-g", "-d", self.folder, self.write("Main.java", main_class("Main", statements)))
        return ["-cp", self.folder, "Main"]

    def test_a_random_graph_meets_every_pause_whenever_the_marking_thread_runs(self):
        seen, outputs = set(), set()
        graph = ["-cp", GRAPH.classes(), "RandomGraph", 5, 250]
        for seed in range(6):
            log = self.folder / f"{seed}.log"
            flags = [G1, "-Xmx24k", "-XX:InitiatingHeapOccupancyPercent=10", f"-Xlog:gc:file={log}"]
            outputs.add(self.output("run", *flags, "--seed", seed, *graph))
            seen.update(title.split(" (G1")[0] for title in titles(log.read_text()))
        self.assertEqual(len(outputs), 1)
        young = {f"Young ({kind})" for kind in ("Normal", "Concurrent Start", "Prepare Mixed", "Mixed")}
        self.assertLessEqual({*young, "Remark", "Cleanup"}, seen)

    def test_a_humongous_array_has_regions_of_its_own_until_a_young_pause_finds_it_dead(self):
        program = self.program("""
            byte[] large = new byte[1100];
            large = null;
            for (int i = 0; i < 30; i++) large = new byte[100];""")
        fates = [event for event in self.trace(*MODEL, *program) if event["event"] == "gc_region"]
        self.assertEqual([(event["region"], event["fate"]) for event in fates], [(0, "reclaimed")])
        self.assertIn("reclaimed eagerly", fates[0]["explanation"])
        regions = self.state("--at", fates[0]["step"], *MODEL, *program)["collector"]["regions"]
        self.assertEqual([(region["kind"], region.get("used")) for region in regions[:4]],
                         [("humongous", 512), ("continued", 512), ("continued", 96), ("free", None)])

    def test_a_failed_evacuation_leaves_objects_where_they_are(self):
        program = ["-XX:+UnlockDiagnosticVMOptions", "-XX:-G1UsePreventiveGC", "-Xmn6k", *self.program("""
            byte[][] kept = new byte[50][];
            for (int i = 0; i < kept.length; i++) kept[i] = new byte[112];""")]
        self.assertIn("To-space exhausted", self.output("run", *MODEL, "-Xlog:gc", *program))
        run = execute(SANITIZED.parent / "tests/tools/check_events", "4001", "37", *MODEL, *program)
        self.assertEqual(run.returncode, 0, run.stderr[:4000])

    def test_the_barrier_queues_what_is_overwritten_while_marking(self):
        program = [*MODEL, *ALWAYS_MARKING, *self.program("""
            Object[] near = {new int[1]}, far = {new Object[] {new Object[] {new Object[1]}}};
            System.gc();
            byte[] humongous = new byte[300];
            near[0] = null;
            for (int i = 0; i < 100; i++) humongous[i]++;""")]
        store = [event for event in self.trace(*program) if event.get("op") == "aastore"][-1]
        self.assertIn("barrier", store["explanation"])
        cycle = self.state("--at", store["step"] + 1, *program)["collector"]["cycle"]
        self.assertEqual((len(cycle["queued"]), len(cycle["grey"]) > 0), (1, True))

    def test_a_cycle_clears_references_and_unloads_classes(self):
        program = self.program("""
            var loader = new java.net.URLClassLoader(new java.net.URL[0]);
            Object proxy = java.lang.reflect.Proxy.newProxyInstance(loader, new Class[0], (a, b, c) -> null);
            var weak = new java.lang.ref.WeakReference<>(proxy.getClass());
            System.gc();
            System.out.println(weak.get() == null);
            proxy = loader = null;
            System.gc();
            System.out.println(weak.get() == null);
            System.out.println(java.lang.management.ManagementFactory.getClassLoadingMXBean()
                               .getUnloadedClassCount() > 0);""")
        flags = [G1, "-Xmx16m", "-XX:MaxTenuringThreshold=0", "-XX:+ExplicitGCInvokesConcurrent", "-Xlog:gc"]
        output = self.output("run", *flags, *program)
        self.assertEqual(titles(output), 2 * ["Young (Concurrent Start) (System.gc())", "Remark", "Cleanup"])
        self.assertEqual(re.findall(r"^\w+$", output, re.MULTILINE), ["false", "true", "true"])


class Flags(TestCase):
    def test_refusals(self):
        for flags, words in (
            (["-XX:+UseZGC"], G1),
            (["-XX:+UseShenandoahGC"], G1),
            (["-XX:+UseConcMarkSweepGC"], G1),
            ([G1, "--collector", "copying"], "UseG1GC"),
            ([G1, "-Xmx8k", "-XX:G1HeapRegionSize=1m"], "G1HeapRegionSize must be"),
            ([G1, "-Xmx8k", "--no-satb-barrier"], "--no-satb-barrier"),
        ):
            run = jvmscope("run", *flags, "classes/SmallHeap.java")
            self.assertEqual(run.returncode, 2, flags)
            self.assertIn(words, run.stderr)
