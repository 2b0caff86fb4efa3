"""Which natives there are and what their work costs, and classes that javac does not write together."""
import struct
from fnmatch import fnmatchcase

from harness import JDK, JDKS, PLAIN, ROOT, TestCase, execute, javac, jvmscope

# Those that have nothing to do here, in whatever class.
PREPARATIONS = ("registerNatives", "initIDs", "initNative")


def natives_printed_by(*command, **settings):
    run = execute(*command, **settings)
    assert run.returncode == 0 and run.stdout, run.stderr
    return {tuple(line.split()) for line in run.stdout.splitlines()}


def missing_patterns():
    for line in (ROOT / "tests/missing_natives.txt").read_text().splitlines():
        if line and not line.startswith("#"):
            holder, *names = line.split()
            yield from ((holder, name) for name in names)


class Natives(TestCase):
    def test_the_list_of_missing_ones_is_exact(self):
        javac("-d", self.folder, ROOT / "tests/tools/DeclaredNatives.java")
        declared, modules = set(), ("java.base", "java.management", "jdk.management")
        for home in JDKS.values():
            declared |= natives_printed_by(home / "bin/java", "-XX:TieredStopAtLevel=1", "-cp", self.folder,
                                           "DeclaredNatives", *modules)
        declared = {native for native in declared if native[1] not in PREPARATIONS}
        bound = natives_printed_by(PLAIN.parent / "tests/tools/bound_natives",
                                   stdin="\n".join(" ".join(native) for native in declared))
        listed = set()
        for holder, name in missing_patterns():
            meant = {each for each in declared if fnmatchcase(each[0], holder) and fnmatchcase(each[1], name)}
            if len(JDKS) == 3:
                self.assertTrue(meant, f"No JDK declares {holder} {name}")
            listed |= meant
        self.assertEqual(listed, declared - bound)

    def test_work_takes_time_by_the_clock_of_the_vm(self):
        lines = self.output("run", "tests/samples/Laborious.java").splitlines()
        microseconds = {name: int(figure) for name, figure in map(str.split, lines)}
        self.assertEqual(microseconds.pop("nothing"), 0)
        self.assertEqual(len(microseconds), 7)
        for name, figure in microseconds.items():
            self.assertTrue(100 < figure < 30000, (name, figure))

    def test_a_traced_run_reads_the_same_clock(self):
        events = self.trace("tests/samples/Laborious.java")
        printed = "".join(event["text"] for event in events if event["event"] == "output")
        self.assertEqual(printed, self.output("run", "tests/samples/Laborious.java"))


class Linkage(TestCase):
    def test_errors_are_worded_as_by_hotspot(self):
        samples = ROOT / "tests/samples/linkage"
        javac("--add-exports", "java.base/jdk.internal.misc=ALL-UNNAMED", "-d", self.folder,
              *samples.glob("old/**/*.java"))
        (self.folder / "library/Library$Gone.class").unlink()
        javac("-d", self.folder, *samples.glob("new/**/*.java"))
        expected = execute(JDK / "bin/java", "-cp", self.folder, "Stale").stdout
        self.assertNotIn("no error", expected)
        self.assertEqual(self.output("run", "-cp", self.folder, "Stale").splitlines(), expected.splitlines())


def numbers(*values):
    return struct.pack(f">{len(values)}H", *values)


class RepeatedAttributes(TestCase):
    TEXTS = ["Split", "java/lang/Object", "main", "([Ljava/lang/String;)V", "Code", "LineNumberTable",
             "LocalVariableTable", "SourceFile", "Split.java", "args", "[Ljava/lang/String;", "nothing", "[I"]

    def index(self, text):
        return 1 + self.TEXTS.index(text)

    def named(self, name, descriptor):
        return self.index(name), self.index(descriptor)

    def attribute(self, name, body):
        return numbers(self.index(name)) + struct.pack(">I", len(body)) + body

    def run_class(self, source_files):
        """Its main stores null in a second variable, and takes the length of that on a second line."""
        code = bytes([0x01, 0x4C, 0x2B, 0xBE, 0x57, 0xB1])
        tables = [
            self.attribute("LineNumberTable", numbers(1, 0, 10)),
            self.attribute("LocalVariableTable",
                           numbers(1, 0, 6, *self.named("args", "[Ljava/lang/String;"), 0)),
            self.attribute("LineNumberTable", numbers(0)),
            self.attribute("LineNumberTable", numbers(1, 2, 11)),
            self.attribute("LocalVariableTable", numbers(1, 2, 4, *self.named("nothing", "[I"), 1)),
        ]
        body = numbers(1, 2, 0, len(code)) + code + numbers(0, len(tables)) + b"".join(tables)
        count = len(self.TEXTS)
        self.write("Split.class", b"".join([
            numbers(0xCAFE, 0xBABE, 0, 61, count + 3),
            *(b"\1" + numbers(len(text)) + text.encode() for text in self.TEXTS),
            *(b"\7" + numbers(self.index(name)) for name in ("Split", "java/lang/Object")),
            numbers(0x21, count + 1, count + 2, 0, 0, 1, 9, *self.named("main", "([Ljava/lang/String;)V"), 1),
            self.attribute("Code", body),
            numbers(source_files),
            self.attribute("SourceFile", numbers(self.index("Split.java"))) * source_files,
        ]))
        arguments = ("-cp", self.folder, "Split")
        return jvmscope("run", *arguments).stderr, execute(JDK / "bin/java", *arguments).stderr

    def test_every_debug_table_is_read(self):
        ours, hotspots = self.run_class(source_files=1)
        self.assertEqual(ours, hotspots)
        self.assertRegex(ours, r'"nothing" is null\s+at Split.main\(Split.java:11\)')

    def test_other_attributes_may_not_repeat(self):
        for complaint in self.run_class(source_files=2):
            self.assertIn("Multiple SourceFile attributes in class file", complaint)
