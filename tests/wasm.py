"""The site's module under node, of `make test-web`: it must do what the native build does."""
import json
import os
import re
import subprocess
from pathlib import Path
from types import SimpleNamespace

from harness import BUILD, JDK, PLAIN, ROOT, TestCase, demo, execute, javac, main_class
from test_collector import pauses_in, shapes_of
from test_platform import system_functions, web_only_sources
from test_programs import Program, observe

SITE = BUILD / "web"
WORKER_STACK_KB = 450  # a browser gives its workers 500 or more

MORE_PROGRAMS = """
    library/Archives library/Coursework platform/BoundedBuffer platform/DirectBuffers platform/ErrorMessages
    platform/ExecutorsAndFutures platform/InterruptsAndSpinning platform/InvokeCorners
    platform/LoaderDelegation platform/LocksAndAtomics platform/NumbersTextAndTime
    platform/ProxiesAndHandles platform/ReflectionTour
    platform/SerializationRoundTrip platform/ShutdownHooks platform/StackTraces platform/TempFiles
    platform/WeakAndPhantom reported/ExactMath reported/ShrunkMapping
    vm/AssertionFlags vm/DeepStacks vm/FullHeap vm/StrictDigits vm/WideReferences
""".split()


class Module:
    """One instance of the module, which runs one command line after another."""

    def __init__(self, **environment):
        node = [os.environ["WEB_NODE"], f"--stack-size={WORKER_STACK_KB}"]
        self.process = subprocess.Popen(
            [*node, ROOT / "tests/tools/run_in_wasm.js", SITE],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env={**os.environ, **environment},
        )

    def run(self, *words, cwd, stdin=""):
        """The folder, and the paths among the words, are copied into its memory first."""
        copies = [cwd, *(word for word in words if isinstance(word, os.PathLike))]
        request = {"words": words, "folder": cwd, "copies": copies, "stdin": stdin}
        print(json.dumps(request, default=str), file=self.process.stdin, flush=True)
        answer = json.loads(self.process.stdout.readline())
        return SimpleNamespace(**{"failure": None, "stdout": "", **answer}, returncode=answer.get("status"))

    def close(self):
        self.process.communicate()


class InModule(TestCase):
    """The tests of a class share a module, as the runs of a page do."""

    @classmethod
    def setUpClass(cls):
        cls.module = Module()
        cls.addClassCleanup(cls.module.close)

    def in_wasm(self, *words, **settings):
        return self.module.run(*words, cwd=self.folder, **settings)

    def fresh_module(self, **environment):
        module = Module(**environment)
        self.addCleanup(module.close)
        return module

    def on_both(self, *words, **settings):
        return self.in_wasm(*words, **settings), execute(PLAIN, *words, cwd=self.folder, **settings)

    def assert_same(self, *words, **settings):
        web, native = self.on_both(*words, **settings)
        self.assertEqual(observe(web), observe(native), web.stderr[:4000])
        return web

    def run_main(self, statements, *flags, module=None):
        self.write("Main.java", main_class("Main", statements).replace("args)", "args) throws Exception"))
        return (module or self.module).run("run", *flags, "Main.java", cwd=self.folder)


class Programs(InModule):
    def test_they_print_the_same_when_compiled_there(self):
        folders = [ROOT / "tests/programs" / name for name in ("core", "everyday")]
        for source in sorted(source for folder in folders for source in folder.glob("*.java")):
            with self.subTest(source.stem):
                program = Program(source, JDK)
                web = self.in_wasm("run", *program.flags, source, stdin=program.stdin)
                native = program.run(PLAIN, "run", *program.flags, cwd=self.folder)
                self.assertEqual(observe(web), observe(native))

    def test_the_platform_serves_them_alike(self):
        for name in MORE_PROGRAMS:
            with self.subTest(name):
                program = Program(ROOT / f"tests/programs/{name}.java", JDK)
                call = [*program.flags, "-cp", program.classes(), program.source.stem]
                self.assert_same("run", *call, stdin=program.stdin)

    def test_they_collect_alike(self):
        for source in sorted(ROOT.glob("tests/collections/*.java")):
            with self.subTest(source.stem):
                program = Program(source, JDK)
                flags = [*program.flags, "-Xlog:gc*,gc+age=debug"]
                runs = self.on_both("run", *flags, "-cp", program.classes(), source.stem)
                web, native = ([line for line in observe(run) if not line.startswith("[")] for run in runs)
                self.assertEqual(web, native)
                self.assertEqual(*(shapes_of(run.stdout) for run in runs))
                self.assert_same_pauses(*(pauses_in(run.stdout) for run in runs))

    def test_parallel_collects_alike(self):
        flags = ["-XX:+UseParallelGC", "-XX:-UseAdaptiveSizePolicy", "-Xmx64k", "-Xmn8k",
                 "-Xlog:gc+heap::none"]
        run = self.assert_same("run", *flags, ROOT / "classes/lessons/Sessions.java")
        self.assertIn("ParOldGen", run.stdout)

    def test_g1_collects_alike(self):
        flags = ["-XX:+UseG1GC", "-Xmx64k", "-Xmn8k", "-Xlog:gc::none"]
        run = self.assert_same("run", *flags, ROOT / "classes/lessons/Sessions.java")
        self.assertIn("(Mixed)", run.stdout)

    def assert_same_pauses(self, web, native):
        """The JDK's own strings, such as its folder, are of other lengths there."""
        self.assertEqual([title for title, _ in web], [title for title, _ in native])
        for (_, web_spaces), (_, native_spaces) in zip(web, native):
            for name, (used, capacity) in native_spaces.items():
                self.assertEqual(web_spaces[name][1], capacity)
                self.assertAlmostEqual(web_spaces[name][0], used, delta=4)

    def test_mappings_of_a_file_agree(self):
        sample = ROOT / "tests/samples/MappedTwice.java"
        printed = self.assert_same("run", sample).stdout
        self.assertIn("3 123d123h", printed)
        self.assertEqual(json.loads(self.in_wasm("state", sample).stdout)["console"], printed)

    def test_strict_math_has_the_same_bits_at_round_angles_and_steep_slopes(self):
        self.write("Main.java", main_class("Main", """
            for (int i = -2000; i < 2000; i++) {
                double x = Math.toRadians(i < 1000 ? i : 45.0 * i * i * i / 1e4);
                double steep = Math.scalb(1.5, i % 80);
                System.out.println(StrictMath.sin(x) + " " + StrictMath.cos(x) + " "
                    + StrictMath.tan(x) + " " + StrictMath.atan2(steep, i));
            }"""))
        self.assert_same("run", "Main.java")


class Linking(TestCase):
    def test_no_other_file_than_the_platforms_calls_the_system(self):
        """test_platform.py holds the files that are built natively too."""
        nm = Path(os.environ["WEB_NODE"]).with_name("llvm-nm")
        objects = [BUILD / "wasm" / path.relative_to(ROOT).with_suffix(".o") for path in web_only_sources()]
        used = set(execute(nm, "--undefined-only", "--just-symbol-name", *objects).stdout.split())
        self.assertIn("vm_new", used)
        self.assertEqual(used & system_functions(), set())


class Viewing(InModule):
    def test_a_recording_has_the_same_state_and_needs_no_jdk(self):
        fresh = self.folder / "fresh.jvms"
        self.output("record", "-o", fresh, *demo("Ageing"), executable=PLAIN)
        module = self.fresh_module()
        for recording in [fresh, *sorted(ROOT.glob("tests/recordings/*.jvms"))]:
            for point in ("20", "end"):
                with self.subTest(f"{recording.name} at {point}"):
                    call = ["state", "--at", point, recording]
                    web = module.run(*call, cwd=self.folder)
                    self.assertEqual(web.stdout, self.output(*call, executable=PLAIN))
                    self.assertEqual(web.fetched, [])

    def test_live_runs_take_the_same_steps(self):
        for name in ("Ageing", "Race"):
            with self.subTest(name):
                runs = self.on_both("trace", *demo(name))
                web, native = (re.findall(r'"(?:step|event|thread|pc)":[^,}]+', run.stdout) for run in runs)
                self.assertGreater(len(web), 100)
                self.assertEqual(web, native)

    def test_the_story_of_an_object_is_found_by_going_back(self):
        web, native = self.on_both("state", "--at", "gc:1", "--object", "2", *demo("Ageing"))
        self.assertEqual(json.loads(web.stdout)["object"], json.loads(native.stdout)["object"])


class Javac(InModule):
    def test_errors_come_in_the_language_and_the_next_edit_compiles(self):
        self.write("Main.java", main_class("Main", "\nreturn x;"))
        for language, words in (("zh", "Main.java:2: 错误: "), ("en", "Main.java:2: error: ")):
            self.assertIn(words, self.in_wasm("run", "--lang", language, "Main.java").stderr)
        self.assertEqual(self.run_main('System.out.println("你好");').stdout, "你好\n")

    def test_several_files_and_a_jar(self):
        library = self.write("library/Lib.java", "public class Lib { public static int two() { return 2; } }")
        javac("-d", self.folder / "library", library)
        library.unlink()
        execute(JDK / "bin/jar", "cf", "lib.jar", "-C", "library", ".", cwd=self.folder)
        self.write("shapes/Box.java", "package shapes; public class Box { public int size = 40; }")
        run = self.run_main("System.out.println(new shapes.Box().size + Lib.two());", "-cp", "lib.jar")
        self.assertEqual(run.stdout, "42\n", run.stderr)

    def test_a_source_in_another_encoding(self):
        self.write("Main.java", main_class("Main", 'System.out.println("汉字");').encode("gbk"))
        self.assertEqual(self.in_wasm("run", "--encoding", "GBK", "Main.java").stdout, "汉字\n")
        self.assertIn("is not text in UTF-8", self.assert_same("run", "Main.java").stderr)
        self.assert_same("run", "--encoding", "Klingon", "Main.java")

    def test_a_first_program_fetches_two_files(self):
        run = self.run_main('System.out.println("Hello, " + args.length);', module=self.fresh_module())
        self.assertEqual([os.path.basename(name) for name in run.fetched], ["manifest.json", "start.zst"])
        stored = [SITE / "jvmscope.js", SITE / "jvmscope.bin", *(SITE / "jdk" / name for name in run.fetched)]
        self.assertLess(sum(path.stat().st_size for path in stored), 15_000_000)

    def test_the_manifest_lists_the_whole_pack(self):
        listed = json.loads((SITE / "jdk/manifest.json").read_text())["stored"]
        self.assertCountEqual(listed, [str(path.relative_to(SITE / "jdk")) for path in SITE.glob("jdk/*/*")])


class Limits(InModule):
    def test_recursion_through_natives_ends_before_the_engines_stack(self):
        call = ["-Dsun.reflect.inflationThreshold=2147483647", ROOT / "tests/samples/ThroughNatives.java"]
        run = self.fresh_module().run("run", *call, cwd=self.folder)
        depths = re.findall(r"java.lang.StackOverflowError (\d+)", run.stdout)
        self.assertEqual(len(depths), 5, run.stderr[:4000])
        self.assertGreater(min(map(int, depths)), 25, run.stdout)

    def test_a_heap_that_does_not_fit_is_refused(self):
        run = self.run_main("", "-Xmx3g")
        self.assertIn("no room for a heap of 3072 MB. Choose a smaller -Xmx.", run.stderr)

    def test_a_greedy_program_gets_out_of_memory_error(self):
        run = self.run_main("""
            var kept = new java.util.ArrayList<byte[]>();
            try { for (;;) kept.add(new byte[1 << 20]); }
            catch (OutOfMemoryError e) { kept = null; System.out.println(e.getMessage()); }
        """)
        self.assertEqual(run.stdout, "Java heap space\n", run.stderr)

    def test_running_out_of_the_modules_memory_is_told_apart(self):
        self.write("Main.java", main_class("Main", "byte[] large = new byte[750 << 20];"))
        run = self.fresh_module().run("state", "-Xmx1200m", "Main.java", cwd=self.folder)
        self.assertEqual(run.failure, "memory", run.stderr)

    def test_a_file_cannot_take_all_memory(self):
        run = self.run_main("""
            try (var file = new java.io.RandomAccessFile("large", "rw")) { file.setLength(1L << 30); }
        """)
        self.assertIn("IOException: No space left on device", run.stderr)

    def test_threads_without_end_leave_the_module_alive(self):
        run = self.run_main("""
            int count = 0;
            try {
                for (;; count++) {
                    Thread thread = new Thread(java.util.concurrent.locks.LockSupport::park);
                    thread.setDaemon(true);
                    thread.start();
                }
            } catch (OutOfMemoryError e) { System.out.println(count); }
        """, module=self.fresh_module())
        self.assertIsNone(run.failure, run.stderr)
        self.assertGreater(int(run.stdout), 250)

    def test_a_program_reaches_neither_the_network_nor_a_process(self):
        run = self.run_main("""
            try { new java.net.ServerSocket(0).close(); }
            catch (Throwable e) { System.out.println("no socket"); }
            try { new ProcessBuilder("true").start(); }
            catch (java.io.IOException e) { System.out.println("no process"); }
        """)
        self.assertEqual(run.stdout, "no socket\nno process\n")

    def test_language_and_time_zone_follow_the_browser(self):
        run = self.run_main("""
            System.out.println(java.util.Locale.getDefault() + " " + java.time.ZoneId.systemDefault());
        """, "-Xlog:gc:stdout:time", module=self.fresh_module(LC_ALL="zh_TW.UTF-8", TZ="Asia/Taipei"))
        self.assertRegex(run.stdout, r"\+0800\].*\nzh_TW Asia/Taipei\n")
