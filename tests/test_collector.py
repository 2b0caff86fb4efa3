"""The heap and its collector, against HotSpot's Serial collector."""
import random
import re
import shlex

from harness import JDK, PLAIN, ROOT, SANITIZED, TestCase, execute, javac, jvmscope, main_class

HOTSPOT = [JDK / "bin/java", "-Xint", "-XX:+UseSerialGC"]
PAUSE = re.compile(r"GC\((\d+)\) Pause (\w+ \(.*\)) \d+M->")
SPACE = re.compile(r"(Eden|From|Tenured): \d+K\(\d+K\)->(\d+)K\((\d+)K\)")
TOLERANCE_K = 64


def pauses_in(log):
    """Each pause's title, and its spaces' (used, capacity) in K."""
    pauses, spaces = [], {}
    for line in log.splitlines():
        for name, used, capacity in SPACE.findall(line):
            spaces[name] = (int(used), int(capacity))
        if summary := PAUSE.search(line):
            pauses.append((summary[2], spaces))
            spaces = {}
    return pauses


def shapes_of(log):
    """The lines about collections and about the heap at exit, without their figures."""
    lines = (re.sub(r"^\[.*?\]", "", line) for line in log.splitlines() if re.search(r"GC\(|heap,exit", line))
    return [re.sub(r" *(0x[0-9a-f]+(, 0x[0-9a-f]+)*|\d+)", "#", re.sub(r" +\]", "]", line)) for line in lines]


class Collections:
    source = None

    def setUp(self):
        super().setUp()
        javac("-g", "-d", self.folder, self.source)
        self.call = [
            *shlex.split(self.source.with_suffix(".flags").read_text()),
            "-cp",
            self.folder,
            self.source.stem,
        ]

    def logged(self, name, *vm):
        log = self.folder / name
        run = execute(*vm, f"-Xlog:gc*,gc+age=debug:file={log}", *self.call)
        return (run.returncode, run.stdout, run.stderr.split("\n")[0]), log.read_text()

    def test_as_hotspot(self):
        their_outcome, their_log = self.logged("theirs.log", *HOTSPOT)
        our_outcome, our_log = self.logged("ours.log", SANITIZED, "run")
        self.assertEqual(our_outcome, their_outcome)
        self.assertEqual(shapes_of(our_log), shapes_of(their_log))
        ours, theirs = pauses_in(our_log), pauses_in(their_log)
        self.assertEqual([title for title, _ in ours], [title for title, _ in theirs])
        for number, ((_, our_spaces), (_, their_spaces)) in enumerate(zip(ours, theirs)):
            for name, (used, capacity) in their_spaces.items():
                self.assertEqual(our_spaces[name][1], capacity, f"GC({number}) {name}")
                self.assertAlmostEqual(
                    our_spaces[name][0], used, delta=TOLERANCE_K, msg=f"GC({number}) {name}"
                )
        events = execute(
            PLAIN.parent / "tests/tools/check_events", "65536", "1009", "--max-steps", "5000", *self.call
        )
        self.assertEqual(events.returncode, 0, events.stderr[:4000])


def random_flags(generator):
    largest = generator.choice([generator.randint(2, 12), generator.randint(8, 300)])
    initial = generator.choice([largest, generator.randint(2, largest)])
    flags = [f"-Xms{initial * 1024 - generator.choice([0, 300])}k", f"-Xmx{largest}m"]
    if generator.random() < 0.5:
        flags.append(f"-Xmn{generator.randint(1024, largest * 900)}k")
    if generator.random() < 0.5:
        flags.append(f"-XX:NewRatio={generator.randint(1, 9)}")
    if generator.random() < 0.6:
        flags.append(f"-XX:SurvivorRatio={generator.randint(1, 20)}")
    return flags


def random_classes(generator, count):
    types = ["boolean", "byte", "char", "short", "int", "float", "long", "double", "Object", "int[]"]
    for number in range(count):
        parent = f" extends C{generator.randrange(number)}" if number and generator.random() < 0.7 else ""
        fields = (
            f"{generator.choice(['', '', '', 'static '])}{generator.choice(types)} f{index};"
            for index in range(generator.randint(0, 7))
        )
        yield f"class C{number}{parent} {{ {' '.join(fields)} }}"


class Heap(TestCase):
    def sample(self, name):
        javac("-d", self.folder, ROOT / f"tests/samples/{name}.java")
        return ["-cp", self.folder, name]

    def test_region_sizes_for_random_flags(self):
        source = main_class("Sizes", "System.out.println(Runtime.getRuntime().maxMemory());")
        javac("-d", self.folder, self.write("Sizes.java", source))
        generator = random.Random(3)
        for _ in range(60):
            call = [*random_flags(generator), "-Xlog:disable", "-Xlog:gc*::none", "-cp", self.folder, "Sizes"]
            theirs, ours = execute(*HOTSPOT, *call).stdout, execute(PLAIN, "run", *call).stdout
            if "Pause" in theirs or "Error" in theirs:
                continue  # HotSpot's own start-up did not fit, and has changed the sizes
            sizes = re.compile(r"^\d+$|(?:eden|from|to  | the) space \d+K", re.MULTILINE)
            self.assertEqual(sizes.findall(ours), sizes.findall(theirs), call)
            self.assertEqual(len(sizes.findall(ours)), 5)

    def test_field_offsets_for_random_classes(self):
        javac("-d", self.folder, self.write("Classes.java", "\n".join(random_classes(random.Random(5), 300))))
        library = [
            "java.lang.String",
            "java.lang.Thread",
            "java.util.HashMap",
            "java.util.concurrent.ForkJoinPool",
        ]
        call = [*self.sample("Offsets"), *(f"C{number}" for number in range(300)), *library]
        theirs = execute(*HOTSPOT, *call).stdout.splitlines()
        self.assertGreater(len(theirs), 1000)
        self.assertEqual(self.output("run", *call).splitlines(), theirs)

    def test_random_graphs_stay_whole(self):
        graph = self.sample("RandomGraph")
        generator = random.Random(7)
        seen = set()
        for seed in range(24):
            flags = (
                [
                    f"-Xms{generator.choice([128, 256, 384])}k",
                    f"-Xmx{generator.choice([384, 448])}k",
                    f"-Xmn{generator.choice([4, 16, 64, 270])}k",
                    f"-XX:SurvivorRatio={generator.randint(1, 8)}",
                    f"-XX:MaxTenuringThreshold={generator.choice([0, 1, 3, 15, 16])}",
                    f"-XX:PretenureSizeThreshold={generator.choice([0, 0, 800])}",
                ]
                if seed % 4
                else ["-Xmx2m"]
            )
            executable = SANITIZED if seed < 4 else PLAIN
            run = jvmscope("run", *flags, "-Xlog:gc*::none", *graph, seed, 6000, executable=executable)
            self.assertEqual((run.returncode, run.stderr), (0, ""), flags)
            self.assertRegex(run.stdout, r"\nchecked \d{4,}\n")
            seen.update(re.findall(r"Young \(A|Full \(A|Full \(S|Promotion failed", run.stdout))
        self.assertEqual(len(seen), 4, seen)

    def test_the_jdks_caches_leave_a_small_heap_alone(self):
        call, stdin = self.sample("SmallHeap"), "Prices\n2\n茶 1234.5\nrice 2\n"
        expected = execute(*HOTSPOT, *call, stdin=stdin).stdout
        self.assertEqual(self.output("run", "-Xmx64k", *call, stdin=stdin), expected)

    def test_the_flags_of_tlabs(self):
        call = ["-Xmn8m", "-XX:TLABSize=1m", "-XX:-ResizeTLAB", *self.sample("TlabFlags")]
        self.assertEqual(self.output("run", *call), execute(*HOTSPOT, *call).stdout)

    def test_a_log_keeps_the_file_that_was_there(self):
        log = self.write("gc.log", "notes")
        self.output("run", f"-Xlog:gc:file={log}:uptime,tags", *self.sample("Offsets"))
        self.assertRegex(log.read_text(), r"^\[0\.000s\]\[gc\] Using Serial\n$")
        self.assertEqual((self.folder / "gc.log.0").read_text(), "notes")

    def test_a_wrong_log_is_refused(self):
        for flag, status, words in [
            ("-Xlog:jitter", 2, "jitter"),
            ("-Xlog:gc=loud", 2, "cannot select"),
            ("-Xlog:gc::colour", 2, "no decorations 'colour'"),
            (f"-Xlog:gc:file={self.folder}/missing/gc.log", 1, "Cannot write the log"),
        ]:
            run = jvmscope("run", flag, "Main")
            self.assertEqual(run.returncode, status, flag)
            self.assertIn(words, run.stderr)


class Check(TestCase):
    def test_agrees(self):
        source = ROOT / "tests/collections/PromotionFailure.java"
        report = self.output("check", *source.with_suffix(".flags").read_text().split(), source)
        self.assertRegex(report, r"GC\(2\) Full \(Allocation Failure\) 12288/0/86\d\d += GC\(2\) Full")
        self.assertIn("The output is the same.\nThe collections are the same", report)

    def test_agrees_where_the_jdks_own_objects_decide(self):
        for name in ("QuarterMegabyte", "SoftCache"):
            source = ROOT / f"tests/programs/reported/{name}.java"
            flags = source.with_suffix(".flags").read_text().split()
            report = self.output("check", *flags, source, executable=PLAIN)
            self.assertIn("The output is the same.\nThe collections are the same, to within 64 KB.", report)

    def test_finds_other_collections(self):
        statements = 'if (System.getProperty("java.vm.name").contains("jvmscope")) System.gc();'
        run = jvmscope("check", self.write("Who.java", main_class("Who", statements)))
        self.assertEqual(run.returncode, 1)
        self.assertIn("The output is the same.\nThe collections DIFFER", run.stdout)

    def test_gives_both_the_input(self):
        report = self.output("check", "-Xmx64k", ROOT / "tests/samples/SmallHeap.java", stdin="价格\n0\n")
        self.assertRegex(report, r"\n  价格 {52} = 价格\n")
        self.assertIn("Collections were not compared", report)

    def test_finds_a_difference(self):
        source = main_class("Who", 'System.out.println(System.getProperty("java.vm.name"));')
        run = jvmscope("check", self.write("Who.java", source))
        self.assertEqual(run.returncode, 1)
        self.assertRegex(run.stdout, r"jvmscope +≠ \w+")
        self.assertIn("The output DIFFERS", run.stdout)


def load_tests(loader, suite, _pattern):
    for source in sorted(ROOT.glob("tests/collections/*.java")):
        members = {"source": source, "__module__": __name__}
        suite.addTests(
            loader.loadTestsFromTestCase(type(f"collections.{source.stem}", (Collections, TestCase), members))
        )
    return suite
