"""Lines in `state`, in recordings and in films, and the lines of inlined Kotlin code."""
import struct

from harness import PLAIN, ROOT, TestCase, execute, javac, jvmscope, main_class

TRACES = ROOT / "tests/scenes/Traces.java"

SOURCE_MAP = """SMAP
Inlined.java
Kotlin
*S Kotlin
*F
+ 1 Inlined.java
Inlined
+ 2 _Collections.kt
kotlin/collections/CollectionsKt
*L
1#1,3:1
1855#2,2:11
7#2:13
2#1:14
*S KotlinDebug
*F
+ 1 Inlined.java
Inlined
*L
3#1:11,2
*E
"""


def with_source_map(data):
    """Turns the class's last attribute, the empty Deprecated, into the map."""
    old, new = (struct.pack(">H", len(name)) + name for name in (b"Deprecated", b"SourceDebugExtension"))
    return data.replace(old, new)[:-4] + struct.pack(">I", len(SOURCE_MAP)) + SOURCE_MAP.encode()


class Lines(TestCase):
    def line(self, program, point):
        return self.state("--view", "objects", "--at", point, program, executable=PLAIN)["line"]

    def test_state_has_the_line_and_a_recording_has_the_same(self):
        line = self.line(TRACES, "Traces.java:6#2")
        self.assertEqual(
            {key: line[key] for key in ("file", "number", "sentence", "values", "calls")},
            {"file": "Traces.java", "number": 5, "sentence": "number was 6, and is now 3 (6 / 2).",
             "values": [{"expression": "number", "value": "6"}, {"expression": "number / 2", "value": "3"}],
             "calls": ["halve(6)", "halve(12)", "main(#1)"]})
        recording = self.folder / "run.jvms"
        self.output("record", "-o", recording, TRACES, executable=PLAIN)
        self.assertEqual(self.line(recording, "Traces.java:6#2"), line)
        self.assertIn('The line throws a new IllegalStateException "odd 3". It is caught in main.',
                      self.line(recording, "Traces.java:14")["sentence"])

    def test_a_film_has_a_picture_for_each_line(self):
        body = "int a = 1 + args.length;\nint b = a * a + a;\n"
        program = self.write("Three.java", main_class("Three", body))
        film = self.folder / "film.mp4"
        lengths = []
        for more in ([], ["--to", "Three.java:2"]):
            self.output("record", "-o", film, "--view", "objects", "--size", "680x500", "--speed", "1",
                        "--fps", "1", *more, program, executable=PLAIN)
            probe = execute("ffprobe", "-v", "error", "-show_entries", "stream=nb_frames", "-of", "csv=p=0",
                            film)
            lengths.append(int(probe.stdout))
            film.unlink()
        self.assertEqual(lengths, [4, 2])

    def test_inlined_code_has_a_line_of_the_file_and_stack_traces_keep_theirs(self):
        body = "\n" * 10 + "int a = 1;\na++;\na++;\nnew Error().printStackTrace();"
        source = self.write("Inlined.java", "/** @deprecated */ " + main_class("Inlined", body))
        javac("-g", "-d", self.folder, source)
        compiled = self.folder / "Inlined.class"
        compiled.write_bytes(with_source_map(compiled.read_bytes()))
        steps = self.trace("--to", "7", compiled, executable=PLAIN)
        self.assertEqual([step["line"] for step in steps if "line" in step][:5], [3, 3, 3, 3, 2])
        self.assertIn("(Inlined.java:14)", jvmscope("run", compiled, executable=PLAIN).stderr)
