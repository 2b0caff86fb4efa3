"""The 32-bit build, of `make test-32`: some programs against HotSpot, and sizes that do not fit."""
from harness import BUILD, JDKS, ROOT, TestCase, execute, main_class
from test_programs import Program, observe

RUN, CHECK_EVENTS = BUILD / "32/run_alone", BUILD / "32/check_events"

# JDK 17's StrictMath is in a library of the JDK's, which has 64 bits.
SAMPLE = {
    17: [
        "core/IntegerArithmetic", "core/ShapesAndStreams", "core/TryFinally", "everyday/LambdaCapture",
        "everyday/ScannerTokens", "library/FileOperations", "library/FileStores", "platform/BoundedBuffer",
        "platform/DirectBuffers", "platform/ExecutorsAndFutures", "platform/WeakAndPhantom",
        "vm/DeepStacks", "vm/FullHeap", "vm/HotLoops", "vm/NativeCorners", "vm/WideReferences",
    ],
    21: ["core/FloatingPoint", "jdk21/VirtualThreads", "vm/StrictDigits"],
}
TRACED = ["everyday/LambdaCapture", "platform/BoundedBuffer", "platform/WeakAndPhantom"]


def program_named(name, version=17):
    return Program(ROOT / f"tests/programs/{name}.java", JDKS[version])


class Programs(TestCase):
    def test_they_print_what_java_prints(self):
        for version, names in SAMPLE.items():
            for name in names:
                with self.subTest(name):
                    program = program_named(name, version)
                    run = program.run(RUN, *program.flags, cwd=self.folder)
                    self.assertEqual(observe(run), program.hotspot_output(self.folder), run.stderr)

    def test_their_events_fold_into_the_keyframes(self):
        for name in TRACED:
            with self.subTest(name):
                flags = ["--max-steps", "20000", "-Xmn192k", "-XX:MaxTenuringThreshold=1"]
                run = program_named(name).run(CHECK_EVENTS, "65536", "5003", *flags, cwd=self.folder)
                self.assertEqual(run.returncode, 0, run.stderr)

    def test_parallel_adapts_its_sizes(self):
        program = Program(ROOT / "classes/lessons/Hoarding.java", JDKS[17])
        run = program.run(RUN, "-XX:+UseParallelGC", "-Xms4k", "-Xmx12k", cwd=self.folder)
        self.assertIn("GC overhead limit exceeded", run.stderr)


class Sizes(TestCase):
    def run_main(self, statements, *flags):
        (self.folder / "Main.java").write_text(main_class("Main", statements))
        return execute(RUN, *flags, "Main.java", cwd=self.folder)

    def test_the_build_has_32_bits(self):
        self.assertEqual(RUN.read_bytes()[:5], b"\x7fELF\x01")

    def test_a_heap_beyond_the_address_space_is_refused(self):
        for gigabytes in (3, 4, 8):
            run = self.run_main("", f"-Xmx{gigabytes}g")
            self.assertIn(f"no room for a heap of {gigabytes * 1024} MB. Choose a smaller -Xmx.", run.stderr)
            self.assertNotEqual(run.returncode, 0)

    def test_sizes_do_not_wrap_around(self):
        run = self.run_main("""
            try { System.out.println(new long[1 << 29].length); }
            catch (OutOfMemoryError e) { System.out.println(e.getMessage()); }
            try {
                var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
                field.setAccessible(true);
                System.out.println(((sun.misc.Unsafe) field.get(null)).allocateMemory((1L << 32) + 8));
            } catch (ReflectiveOperationException | OutOfMemoryError e) { System.out.println(e.getClass()); }
        """)
        self.assertEqual(run.stdout, "Java heap space\nclass java.lang.OutOfMemoryError\n", run.stderr)
