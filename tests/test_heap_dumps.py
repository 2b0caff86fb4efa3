"""Heap dumps: those that jvmscope writes, and its reading of those and of HotSpot's."""
import gzip
import os
import random
import re
import xml.etree.ElementTree as ElementTree

from harness import JDK, JDKS, PLAIN, ROOT, TestCase, execute, javac, jvmscope
from hprof import FIRST, address, dump_of, random_graph

HOARD = ROOT / "tests/samples/Hoard.java"
HOLDER = "It is held through the static field Hoard.sessions."


def objects_of(state):
    return state["heap"]["dump"]["objects"]


def row_of(state, name):
    return next((row for row in state["histogram"] if row["name"] == name), None)


def reach(nodes, roots, without=None):
    seen, work = set(), list(roots)
    while work:
        node = work.pop()
        if node not in seen and node not in (None, without):
            seen.add(node)
            work += nodes[node]
    return seen


class Writing(TestCase):
    def setUp(self):
        super().setUp()
        javac("-g", "-encoding", "UTF-8", "-d", self.folder, HOARD)

    def both(self, *arguments):
        """Runs java and then jvmscope, each in a folder of its own."""
        runs = []
        for name, command in ("java", [JDK / "bin/java", "-XX:+UseSerialGC"]), ("ours", [PLAIN, "run"]):
            (self.folder / name / "dumps").mkdir(parents=True, exist_ok=True)
            runs.append(execute(*command, "-cp", self.folder, *arguments, cwd=self.folder / name))
        printed = [re.sub(r"pid\d+|\d+ bytes in \d+\.\d{3}", "N", run.stdout) for run in runs]
        self.assertEqual(printed[1], printed[0], runs[1].stderr)
        self.assertEqual(runs[1].returncode, runs[0].returncode)
        return printed[0]

    def read(self, *arguments):
        return self.state(*arguments, executable=PLAIN)

    def test_the_bean_dumps_what_hotspot_does(self):
        self.assertIn("File exists", self.both("Hoard", "a.hprof", "a.hprof", "no/b.hprof", "c.txt"))
        theirs, ours = (self.read(self.folder / name / "a.hprof") for name in ("java", "ours"))
        self.assertEqual(row_of(ours, "Hoard$Session"), row_of(theirs, "Hoard$Session"))
        self.assertEqual(row_of(ours, "Hoard$Session")["count"], 500)
        for name, state in ("java", theirs), ("ours", ours):
            self.assertIsNone(row_of(state, "Hoard$Dropped"))
            self.assertIn(HOLDER, state["explanation"])
            local = [o["id"] for o in objects_of(state) if (o["class"], o.get("length")) == ("double[]", 3)]
            found = self.read("--object", local[-1], self.folder / name / "a.hprof")["object"]
            self.assertEqual([value["value"] for value in found["values"]], ["1.5", "2.5", "3.5"])
            self.assertEqual(found["path"][0]["frame"], "Hoard.main(Hoard.java:44)")
        self.assertEqual((self.folder / "ours/a.hprof").stat().st_mode & 0o777, 0o600)

    def test_the_first_lack_of_memory_is_dumped_and_replaces_nothing(self):
        flags = "-Xmx8m", "-XX:+HeapDumpOnOutOfMemoryError"
        self.assertEqual(self.both(*flags, "-XX:HeapDumpPath=a.hprof", "Hoard").count("file created"), 1)
        before = (self.folder / "ours/a.hprof").read_bytes()
        self.assertIn("Unable to create", self.both(*flags, "-XX:HeapDumpPath=a.hprof", "Hoard"))
        self.assertEqual((self.folder / "ours/a.hprof").read_bytes(), before)
        self.both(*flags, "-XX:HeapDumpPath=dumps", "-XX:HeapDumpGzipLevel=1",
                  "-XX:+ExitOnOutOfMemoryError", "Hoard")
        for name in "java", "ours":
            [path] = (self.folder / name / "dumps").glob("java_pid*.hprof.gz")
            self.assertIn(HOLDER, self.read(path)["explanation"])

    def test_a_run_that_is_repeated_dumps_once(self):
        self.output("record", "-o", "end.hprof", "-Xmx8m", "-XX:+HeapDumpOnOutOfMemoryError", "Hoard",
                    cwd=self.folder, executable=PLAIN)
        self.assertEqual(len(list(self.folder.glob("java_pid*.hprof"))), 1)
        left = [o for o in objects_of(self.read(self.folder / "end.hprof")) if o["class"] == "Hoard$Session"]
        self.assertEqual({o["reachable"] for o in left}, {False})

    def test_a_point_is_dumped_with_its_garbage(self):
        path = self.folder / "a.hprof"
        self.output("record", "-o", path, "--at", "Hoard.java:44", "-XX:+UseG1GC",
                    "-cp", self.folder, "Hoard")
        state = self.read(path)
        self.assertEqual(row_of(state, "Hoard$Session")["count"], 500)
        [dropped] = (o for o in objects_of(state) if o["class"] == "Hoard$Dropped")
        self.assertFalse(dropped["reachable"])


if "VISUALVM" in os.environ:
    class VisualVm(TestCase):
        def read(self, *names):
            jar = f"{os.environ['VISUALVM']}/visualvm/modules/org-graalvm-visualvm-lib-jfluid-heap.jar"
            run = execute(JDK / "bin/java", "-cp", jar, ROOT / "tests/tools/VisualVmReader.java", *names,
                          cwd=self.folder)
            self.assertEqual(run.returncode, 0, run.stderr)
            return run.stdout

        def test_its_reader_opens_each_kind(self):
            javac("-g", "-encoding", "UTF-8", "-d", self.folder, HOARD)
            execute(JDK / "bin/java", "Hoard", "hotspot.hprof", cwd=self.folder)
            for line in ("run Hoard bean.hprof", "record -o point.hprof --at Hoard.java:44 Hoard",
                         "run -Xmx8m -XX:+HeapDumpOnOutOfMemoryError -XX:HeapDumpPath=full.hprof Hoard"):
                self.output(*line.split(), cwd=self.folder, executable=PLAIN)
            theirs = self.read("hotspot.hprof")
            self.assertIn("500 sessions of -5000000000, held by a java.util.ArrayList", theirs)
            self.assertEqual(self.read("bean.hprof"), theirs)
            self.assertEqual(self.read("point.hprof"), re.sub(r"Hoard.dump.*\n", "", theirs))
            self.assertRegex(self.read("full.hprof"), r"^\d{4} sessions(.|\n)*Hoard.logIn")


class Reading(TestCase):
    def test_retained_sizes_are_what_would_be_freed(self):
        for seed in range(8):
            nodes, roots = random_graph(random.Random(seed), 120)
            state = self.state(self.write("a.hprof", dump_of(nodes, roots, id_size=4 + 4 * (seed % 2))))
            found = {int(o["address"], 16): o for o in objects_of(state)}
            live = reach(nodes, roots)
            freed = {node: live - reach(nodes, roots, without=node) for node in range(len(nodes))}
            for node, lost in freed.items():
                self.assertEqual(found[address(node)].get("retained_bytes", 0),
                                 sum(found[address(other)]["size"] for other in lost), (seed, node))
            by_arrays = set().union(*(lost for node, lost in freed.items() if isinstance(nodes[node], list)))
            self.assertEqual(row_of(state, "Node[]")["retained_bytes"],
                             sum(found[address(n)]["size"] for n in by_arrays))

    def test_a_long_path_shows_its_ends(self):
        path = self.write("a.hprof", dump_of([(node + 1, None) for node in range(999)] + [(None, None)], [0]))
        steps = self.state("--object", 1006, path)["object"]["path"]
        self.assertEqual(steps[0]["frame"], "Node.main(Node.java:7)")
        self.assertEqual(len(steps) + sum(step.get("left_out", 0) for step in steps), 1000)
        self.assertEqual(self.state("--object", 5, path)["object"]["text"], "hi")

    def test_a_still_has_all_panels(self):
        path = self.write("a.hprof.gz", gzip.compress(dump_of([[1, 2, 3, 4]] + [(None, None)] * 4, [0])))
        self.output("record", "-o", self.folder / "a.svg", path)
        texts = set(ElementTree.parse(self.folder / "a.svg").getroot().itertext())
        self.assertLessEqual({"Class histogram", "Dominator tree", "Node[4]", "Node.main(Node.java:7)"},
                             texts)

    def test_structures_are_drawn_as_in_a_run(self):
        """Java 17 dumps the fields of a class in the reverse order of later versions."""
        javac("-encoding", "UTF-8", "-d", self.folder, ROOT / "tests/samples/Shapes.java")
        for version in {17, max(JDKS)}:
            path, still = self.folder / f"{version}.hprof", self.folder / "a.svg"
            execute(JDKS[version] / "bin/java", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1",
                    "-cp", self.folder, "Shapes", path)
            [shapes] = (o["id"] for o in objects_of(self.state(path, executable=PLAIN))
                        if o.get("name") == "Shapes")
            self.output("record", "-o", still, "--object", shapes, path)
            at = {text.text: (float(text.get("x")), float(text.get("y")))
                  for text in ElementTree.parse(still).iterfind(".//{*}text")}
            for row in map(str.split, ("1001 1002 1003", "2030 2070", '"ann" HEARTS', "29997 29998 29999")):
                self.assertEqual(len({at[text][1] for text in row}), 1, row)
                self.assertEqual(sorted(row, key=at.get), list(row))
            self.assertLess(at["2050"][1], at["2030"][1])
            self.assertLessEqual({"-7", "… 99,996 more", "3005"}, set(at))

    def test_a_bad_file_gets_one_clear_message(self):
        whole = dump_of([(None, None)], [0])
        packed = gzip.compress(whole)
        instance = b"\x21" + FIRST.to_bytes(8, "big")
        for content, words in ((b"", "cut short"), (whole[:25], "cut short"), (whole[:-20], "cut short"),
                               (whole[:-9], "cut short"), (packed[:-20], "cut short"),
                               (b"PK\3\4" * 9, "no heap dump"), (packed[:-8] + bytes(8), "be unpacked"),
                               (whole.replace(instance, b"\x77" + instance[1:]), "damaged at byte")):
            run = jvmscope("state", self.write("a.hprof", content))
            self.assertEqual((run.returncode, run.stdout, run.stderr.count("\n")), (1, "", 1), run.stderr)
            self.assertIn(words, run.stderr)
        self.assertIn("is a heap dump", jvmscope("run", self.folder / "a.hprof").stderr)
