"""Nothing that is made to be passed on tells of its author, unless the program has asked for it."""
import base64
import ctypes
import json
import os
import pwd
import re
import struct

from harness import BUILD, JDK, JDKS, PLAIN, ROOT, SANITIZED, TestCase, javac

ZSTD = ctypes.CDLL("libzstd.so.1")
ACCOUNT = pwd.getpwuid(os.getuid())
ZONE = "Pacific/Chatham"

# It makes the library work with all that is private, and asks for one variable and one property.
BUSY = """
    import java.nio.file.*;
    import java.util.*;
    public class Main {
        static String wanted;
        public static void main(String[] args) throws Exception {
            Map<String, String> all = System.getenv();
            wanted = all.get("WANTED");
            String greeting = "literal " + System.getProperty("asked") + all.size();
            new ProcessBuilder().environment().containsValue("x");
            System.getProperties().stringPropertyNames().size();
            for (var entry : System.getProperties().entrySet()) entry.getKey();
            Files.exists(Path.of("missing"));
            Main.class.getResourceAsStream("Main.class").close();
            Main.class.getProtectionDomain();
            java.time.LocalDate.now().getEra();
            java.util.concurrent.TimeUnit unit = java.util.concurrent.TimeUnit.SECONDS;
            String name = Thread.currentThread().getName();
            try { int[] huge = new int[Integer.MAX_VALUE - 8]; } catch (OutOfMemoryError error) {}
            System.gc();
            System.out.println(String.format("%s %s", greeting, Main.class.getName()));
        }
    }"""


def unpacked(path):
    content, at, blocks = path.read_bytes(), 12, []
    while at < len(content):
        packed_size, size = struct.unpack_from("<II", content, at + 4)
        block = ctypes.create_string_buffer(size)
        ZSTD.ZSTD_decompress(block, ctypes.c_size_t(size), content[at + 32:], ctypes.c_size_t(packed_size))
        blocks.append(block.raw)
        at += 32 + packed_size
    return b"".join(blocks)


def hash_code(text):
    return sum(ord(letter) * 31 ** power for power, letter in enumerate(reversed(text))) % 2 ** 32


def forms_of(text):
    """Its hash gives a text away too."""
    return text.encode(), text.encode("utf-16-le"), struct.pack("<I", hash_code(text))


class Privacy(TestCase):
    def setUp(self):
        super().setUp()
        self.work = self.folder / "QZXhome/QZXwork 甲"
        self.env = {"HOME": str(self.work.parent), "XDG_CACHE_HOME": str(BUILD / "QZXcache"),
                    "PWD": str(self.work), "TZ": ZONE, "QZXname": "QZXvalue", "QZXwide": "QZX密码",
                    "WANTED": "shown-variable"}

    def run_there(self, *arguments, executable=PLAIN):
        return self.output(*arguments, cwd=self.work, env=self.env, executable=executable)

    def record(self, *arguments, name="run.jvms", **settings):
        self.run_there("record", "-o", name, *arguments, **settings)
        return self.work / name

    def assert_anonymous(self, content, jdk=JDK):
        for text in "QZX", ZONE, str(jdk.resolve()), self.folder.name:
            for form in forms_of(text)[:2]:
                self.assertEqual(re.findall(b".{0,30}" + re.escape(form) + b".{0,30}", content)[:3], [])
        for text in "QZXname", "QZXvalue", str(self.work), ZONE:
            self.assertFalse(forms_of(text)[2] in content, text)

    def assert_same_trace(self, file, run):
        """The collector comes across the library's copy of the zone's name."""
        played, live = (self.run_there("trace", *words).splitlines() for words in ([file], run))
        self.assertEqual(len(played), len(live))
        for line, expected in zip(played, live):
            self.assertEqual(line, expected.replace(ZONE, "*" * len(ZONE)))

    def test_a_recording_holds_only_what_the_program_has_asked_for(self):
        source = self.write(self.work / "Main.java", BUSY)
        for jdk in JDKS.values():
            properties = ["-Dasked=shown-property", "-Dtoken=QZXtoken"]
            content = unpacked(self.record("--jdk", jdk, *properties, source))
            self.assert_anonymous(content, jdk)
            self.assertFalse(ACCOUNT.pw_dir.encode() in content)
            for text in b"shown-variable", b"shown-property":
                self.assertTrue(text in content, text)

    def test_so_does_a_part_and_a_recording_of_a_recording(self):
        source = self.write(self.work / "Main.java", BUSY)
        part = self.record("--from", "gc:0", "-cp", self.work.parent, source, executable=SANITIZED)
        again = self.record(part, name="again.jvms", executable=SANITIZED)
        for file in part, again:
            self.assert_anonymous(unpacked(file))
            self.assertIn(b"shown-variable", unpacked(file))

    def test_a_heap_that_is_summarised(self):
        source = self.write(self.work / "Main.java", BUSY.replace("System.gc();", """
            List<String> many = new LinkedList<>();
            for (int i = 0; i < 300; i++) many.add("item " + i);
            System.gc();
            for (String item : many) item.length();"""))
        run = ["--max-objects", 200, "-Dasked=shown-property", source]
        file = self.record(*run, executable=SANITIZED)
        self.assert_anonymous(unpacked(file))
        self.assert_same_trace(file, run)
        late = ["--at", self.state(file, executable=PLAIN)["step"] - 100]
        self.assertEqual(self.record(*late, file, name="a.svg").read_text(),
                         self.record(*late, *run, name="b.svg").read_text())

    def test_stepping_through_the_library_asks_for_nothing(self):
        source = self.write(self.work / "Main.java", """class Main {
            public static void main(String[] args) { System.getenv().containsValue("x"); System.getenv("X"); }
        }""")
        self.assert_anonymous(unpacked(self.record("--into-library", source)))

    def test_each_step_is_told_as_in_the_live_run(self):
        self.write(self.work / "Main.java", BUSY)
        run = ["-Dasked=shown-property", "Main.java"]
        file = self.record(*run)
        self.assert_same_trace(file, run)
        for view in "overview", "heap":
            picture = ["--at", "Main.java:10", "--view", view]
            self.assertEqual(self.record(*picture, file, name="a.svg").read_text(),
                             self.record(*picture, *run, name="b.svg").read_text())

    def test_what_is_asked_for_shows_with_all_its_copies(self):
        self.write(self.work / "Main.java", """class Main {
            public static void main(String[] args) {
                String home = System.getenv("HOME"), name = System.getProperty("user.name");
                var path = java.nio.file.Path.of(home, name);
                var list = new java.util.ArrayList<>(java.util.List.of(System.getenv("QZXwide")));
                System.out.println(new StringBuilder(home).append(list).toString().hashCode());
            }
        }""")
        file = self.record("Main.java")
        state = self.run_there("state", file)
        self.assertEqual(json.loads(state), json.loads(self.run_there("state", "Main.java")))
        self.assertIn(f"{self.work.parent}/{ACCOUNT.pw_name}".encode(), unpacked(file))
        self.assertNotIn(b"QZXwork", unpacked(file))
        self.assertNotIn(b"QZXvalue", unpacked(file))

    def test_pictures_name_files_without_their_folders(self):
        source = self.write(self.work / "Main.java", "class Main { public static void main(String[] a) {} }")
        javac("-d", self.folder / "QZXclasses", source)
        log = f"-Xlog:gc:file={self.work}/gc.log"
        for arguments, shown in (([log, "-Dtoken=QZXtoken", source, self.work / "in.txt"], "out Main.java"),
                                 ([f"../{self.work.name}/Main.java"], "out Main.java"),
                                 ([self.folder / "QZXclasses/Main.class"], "-cp . Main")):
            picture = self.record("--panel", "command", *arguments, name="a.svg").read_text()
            self.assert_anonymous(picture.encode())
            self.assertIn(shown, " ".join(re.sub("<[^>]*>", " ", picture).split()))

    def test_a_lesson_as_a_page(self):
        for name in "Counter.java", "lesson.json":
            self.write(self.work / name, (ROOT / "tests/version1" / name).read_bytes())
        lesson = json.loads((self.work / "lesson.json").read_text())
        lesson["stops"][0].update(panels=["command"], highlight=None)
        self.write(self.work / "lesson.json", json.dumps(lesson))
        self.run_there("lesson", "-o", "a.html", self.work / "lesson.json")
        self.assertIn("javac", (self.work / "a.html").read_text())
        # Base64 hides what it holds, and spells any three letters by chance.
        embedded = re.compile(rb'data-file="([^"]+)">([^<]*)')
        page = (self.work / "a.html").read_bytes()
        self.assert_anonymous(embedded.sub(b"", page))
        for name, text in embedded.findall(page):
            content = base64.b64decode(text)
            if name.endswith(b".jvms"):
                (self.work / "embedded.jvms").write_bytes(content)
                content = unpacked(self.work / "embedded.jvms")
            if name != b"jvmscope.bin":  # the module, which is the same in every page
                self.assert_anonymous(content)
