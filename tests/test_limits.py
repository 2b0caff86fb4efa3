"""Input past a stated limit is refused with one clear message, also under a cap on memory."""
import os
import struct
import zipfile

from harness import JDKS, PLAIN, TestCase, execute

TOO_LARGE = "The class file of Big is larger than 16 MB"
ROOM_TO_READ = "-Xmx64m"  # a class loader reads into the heap
CAP_IN_KB = 1024 * 1024


def class_file(name, methods):
    """Of version 49, which needs no stack maps. Each method is its max_locals, its code and its handlers."""
    texts = [name, "java/lang/Object", "Code", "main", "([Ljava/lang/String;)V"]
    texts += [f"m{i}" for i in range(1, len(methods))]
    data = struct.pack(">IHHH", 0xCAFEBABE, 0, 49, len(texts) + 3) + b"\7\0\3\7\0\4"
    data += b"".join(struct.pack(">BH", 1, len(text)) + text.encode() for text in texts)
    data += struct.pack(">6H", 0x21, 1, 2, 0, 0, len(methods))
    for i, (max_locals, code, handlers) in enumerate(methods):
        body = struct.pack(">HHI", 2, max_locals, len(code)) + code + struct.pack(">H", len(handlers))
        body += b"".join(struct.pack(">4H", *handler, 0) for handler in handlers) + b"\0\0"
        data += struct.pack(">5HI", 9, 7 + i if i else 6, 7, 1, 5, len(body)) + body
    return data + b"\0\0"


class Limits(TestCase):
    def run_capped(self, *arguments):
        capped = f'ulimit -v {CAP_IN_KB}; exec "$@"'
        return execute("sh", "-c", capped, "sh", PLAIN, "run", "-Xmx16m", *arguments, cwd=self.folder)

    def assert_refused(self, words, *arguments):
        run = self.run_capped(*arguments)
        self.assertEqual(run.returncode, 1, run.stderr)
        self.assertIn(words, run.stderr)

    def huge(self, name):
        os.truncate(self.write(name, b"\xca\xfe\xba\xbe"), 1 << 30)

    def test_a_huge_source_file(self):
        self.huge("Big.java")
        self.assert_refused("Big.java is larger than 8 MB, the limit for a source file", "Big.java")

    def test_a_huge_class_file(self):
        self.huge("Big.class")
        self.assert_refused("Big.class is larger than 16 MB, the limit for a class file", "Big.class")
        for jdk in JDKS.values():
            self.assert_refused(TOO_LARGE, ROOM_TO_READ, "--jdk", jdk, "-cp", ".", "Big")

    def test_a_jar_entry_that_unpacks_to_too_much(self):
        with zipfile.ZipFile(self.folder / "big.jar", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as jar:
            jar.writestr("META-INF/MANIFEST.MF", "Main-Class: Big\n")
            jar.writestr("Big.class", bytes(40 << 20))
        self.assert_refused(TOO_LARGE, ROOM_TO_READ, "-jar", "big.jar")

    def test_a_small_class_that_would_take_gigabytes_to_verify(self):
        self.write("Wide.class", class_file("Wide", [(65535, bytes(100) + b"\xb1", [])] * 100))
        self.assert_refused("too complex to analyse", "Wide.class")

    def test_a_small_class_that_would_take_minutes_to_verify(self):
        handlers = [(0, 60000, 60001)] * 60000
        self.write("Slow.class", class_file("Slow", [(1, bytes(60000) + b"\xb1\xbf", handlers)]))
        self.assert_refused("too complex to analyse", "Slow.class")

    def test_a_method_of_60000_bytes_runs_in_a_loop(self):
        count, turns = b"\x84\1\1" * 19990, b"\x84\2\1\x1c\x11\0\x64\xa2\0\x08"  # until the 100th
        code = b"\3\x3c\3\x3d" + count + turns + struct.pack(">Bi", 0xC8, -len(count + turns)) + b"\xb1"
        self.write("Long.class", class_file("Long", [(3, code, [])]))
        run = self.run_capped("Long.class")
        self.assertEqual((run.returncode, run.stderr), (0, ""))
