"""java's options, and all else that the launcher decides, against the real java."""
import random
import re
import tempfile
import threading
from pathlib import Path

from harness import JDK, JDKS, PLAIN, ROOT, TestCase, execute, javac, jvmscope, main_class

CLASSES = tempfile.TemporaryDirectory()
COMPILING = threading.Lock()
SIZES = r"(?m)^ *\w+ (?:(?:Initial|Min|Max)HeapSize|(?:Max)?NewSize|OldSize) +=.*"


def settings_class():
    with COMPILING:
        if not Path(CLASSES.name, "Settings.class").exists():
            javac("-g", "-d", CLASSES.name, ROOT / "tests/samples/Settings.java")
    return ["-cp", CLASSES.name, "Settings"]


def java(*arguments, jdk=JDK, **settings):
    return execute(jdk / "bin/java", *arguments, **settings)


def flag_names(listing):
    return set(re.findall(r"(?m)^ *\w+ (\w+) +=", listing))


class Launch(TestCase):
    def both(self, flags, what, jdk=JDK, **settings):
        """Our run, and java's."""
        words = ["-XX:+UseSerialGC", *flags.split(), *settings_class(), *what.split()]
        return jvmscope("run", "--jdk", jdk, *words, **settings), java(*words, jdk=jdk, **settings)

    def assert_as_java(self, flags, what, **settings):
        ours, theirs = self.both(flags, what, **settings)
        self.assertEqual((ours.returncode, ours.stderr, ours.stdout),
                         (theirs.returncode, theirs.stderr, theirs.stdout))
        return ours.stdout


class Table(Launch):
    def test_it_has_every_flag_of_each_jdk(self):
        for jdk in JDKS.values():
            ours = flag_names(self.output("--jdk", jdk, "-XX:+PrintFlagsFinal"))
            theirs = flag_names(java("-XX:+PrintFlagsFinal", "-version", jdk=jdk).stdout)
            self.assertGreater(len(theirs), 400)
            self.assertEqual(theirs - ours, set())

    def test_settings_from_tuning_articles_are_accepted(self):
        self.assert_as_java(
            "-server -Xms64m -Xmx64m -Xss256k -XX:MetaspaceSize=128m -XX:ParallelGCThreads=4 -XX:-UseG1GC "
            "-XX:MaxGCPauseMillis=200 -XX:+ParallelRefProcEnabled -XX:+AlwaysPreTouch "
            "-XX:HeapDumpPath=/dumps "
            "-XX:-HeapDumpOnOutOfMemoryError -XX:ReservedCodeCacheSize=240m -XX:-OmitStackTraceInFastThrow "
            "-XX:+UnlockExperimentalVMOptions -XX:G1NewSizePercent=20 -XX:ObjectAlignmentInBytes=0x8 "
            "-XX:ErrorFile=err.log -XX:+PrintVMOptions -Xcheck:jni -XX:+UseContainerSupport", "options")

    def test_deprecated_and_obsolete_flags_get_hotspots_warnings(self):
        flags = "-XX:-UseBiasedLocking -XX:MaxRAMFraction=8 -XX:MaxRAM=1g -XX:+UseSharedSpaces -Xverify:none"
        for jdk in JDKS.values():
            ours, theirs = self.both(f"{flags} -XX:+IgnoreUnrecognizedVMOptions -XX:PermSize=1m", "", jdk=jdk)
            self.assertEqual((ours.returncode, ours.stderr), (0, theirs.stderr))

    def test_a_flag_of_another_jdk_is_named(self):
        run = jvmscope("run", "-XX:+ZGenerational", *settings_class())
        self.assertEqual(run.returncode, 2)
        self.assertIn("JDK 17 has no flag -XX:+ZGenerational", run.stderr)

    def test_the_command_line_is_printed(self):
        flags = ["-Xms20m", "-Xmx20m", "-Xmn10m", "-XX:+PrintCommandLineFlags", "-XX:+UseSerialGC"]
        ours = self.output("run", *flags, *settings_class()).split()
        self.assertEqual(ours, [flag for flag in java(*flags, "-version").stdout.split() if flag in ours])
        self.assertLessEqual({"-XX:NewSize=10485760", "-XX:MaxHeapSize=20971520", "-XX:+UseCompressedOops"},
                             set(ours))

    def test_the_diagnostic_bean(self):
        self.assert_as_java("-Xms32m -Xmx32m -XX:NewRatio=3 -XX:MaxRAMPercentage=12.5", "bean")


def random_sizes(chance):
    def size(most):
        return chance.choice([f"{chance.randint(1, most)}m", f"{chance.randint(1024, most * 1024)}k"])

    if chance.random() < 0.3:
        flags = [f"-XX:MaxRAM={chance.choice([64, 200, 300, 4000])}m"]
        flags += [f"-XX:{name}RAMPercentage={chance.choice([12.5, 30, 75])}"
                  for name in ("Max", "Min", "Initial") if chance.random() < 0.5]
    else:
        most = chance.randint(8, 90)
        initial = chance.choice([most, chance.randint(4, most)])
        flags = [f"-Xmx{most}m", chance.choice(["-Xms", "-XX:InitialHeapSize="]) + f"{initial}m"]
    flags += [flag + size(40) for flag in ("-Xmn", "-XX:NewSize=", "-XX:MaxNewSize=", "-XX:OldSize=")
              if chance.random() < 0.35]
    flags += [f"-XX:NewRatio={chance.randint(1, 6)}"] * (chance.random() < 0.3)
    chance.shuffle(flags)
    return flags


class Honoured(Launch):
    def test_the_generations_have_hotspots_sizes(self):
        chance = random.Random(1)
        for flags in (random_sizes(chance) for _ in range(40)):
            theirs = java("-XX:+UseSerialGC", "-Xint", *flags, "-XX:+PrintFlagsFinal", "-version").stdout
            ours = self.output(*flags, "-XX:+PrintFlagsFinal", executable=PLAIN)
            self.assertEqual(re.findall(SIZES, ours), re.findall(SIZES, theirs), flags)

    def test_a_share_of_this_machine(self):
        flags = ["-XX:MaxRAMPercentage=1.5", "-XX:+PrintFlagsFinal", "-version"]
        self.assertEqual(re.findall(SIZES, self.output(*flags)),
                         re.findall(SIZES, java("-XX:+UseSerialGC", *flags).stdout))

    def test_the_free_ratios(self):
        heap = "-Xint -Xms8m -Xmx256m -Xmn2m"
        ratios = ["", "-XX:MinHeapFreeRatio=75 -XX:MaxHeapFreeRatio=100",
                  "-Xminf0 -Xmaxf0.1 -XX:-ShrinkHeapInSteps"]
        outputs = {self.assert_as_java(f"{heap} {flags}", "resizing") for flags in ratios}
        self.assertEqual(len(outputs), len(ratios))

    def test_what_a_program_can_see(self):
        what = "processors trace strings unloading"
        opens = "--add-opens java.base/java.lang=ALL-UNNAMED -XX:ActiveProcessorCount=3"
        flags = ["",
                 "-XX:MaxJavaStackTraceDepth=7 -XX:-CompactStrings -XX:-ShowCodeDetailsInExceptionMessages",
                 "-XX:-StackTraceInThrowable -Xnoclassgc"]
        self.assertEqual(len({self.assert_as_java(f"{opens} {more}", what) for more in flags}), len(flags))

    def test_thread_stack_size_is_in_kilobytes(self):
        def depth(flag):
            return self.output("run", flag, *settings_class(), "depth")

        self.assertEqual(depth("-XX:ThreadStackSize=200"), depth("-Xss200k"))
        self.assertNotEqual(depth("-XX:ThreadStackSize=300"), depth("-Xss200k"))

    def test_javac_gets_the_exports_and_the_preview(self):
        source = self.write("Main.java", main_class("Main", """
            Object value = jdk.internal.misc.Unsafe.getUnsafe().addressSize();
            switch (value) { case Integer size -> System.out.println(size); default -> {} }"""))
        flags = ["--add-exports", "java.base/jdk.internal.misc=ALL-UNNAMED", "--enable-preview"]
        self.assertEqual(self.output("run", *flags, "--source", "17", source), "8\n")
        javac(*flags, "--source", "17", source)
        run = jvmscope("run", self.folder / "Main.class")
        self.assertIn("Preview features are not enabled for Main (class file version 61.65535)", run.stderr)

    def test_the_preview_of_an_instance_main(self):
        source = self.write("Main.java", 'void main() { System.out.println("hello"); }')
        for version in JDKS.keys() & {21, 25}:
            printed = self.output("run", "--jdk", JDKS[version], "--enable-preview", source)
            self.assertEqual(printed, "hello\n")


class Log(Launch):
    def test_the_lines_of_the_start_and_of_safepoints(self):
        flags = "-Xint -Xms20m -Xmx20m -Xlog:gc+init,safepoint,gc+heap=debug::none"

        def outline(run):
            whole, start = "(?:Heap|Compressed|Version|.*invocations).*", "(?:CPUs|Memory|Pre-touch):"
            return re.findall(rf'(?m)^(?:Safepoint "\w+"|{whole}|{start})', run.stdout)

        ours, theirs = self.both(flags, "collect")
        self.assertEqual(outline(ours), outline(theirs))

    def test_the_name_of_a_file_holds_the_process_and_the_time(self):
        flag = '-Xlog:gc*,gc+ref=debug:file="gc:%p-%t.log":utctime,pid,tid:filecount=5,filesize=1m'
        printed = self.output("run", flag, *settings_class(), cwd=self.folder)
        self.assertIn("[warning][logging] No tag set matches selection: gc+ref", printed)
        [log] = self.folder.iterdir()
        process = re.fullmatch(r"gc:(\d+)-\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d\.log", log.name)[1]
        self.assertIn(f"+0000][{process}][{process}] Using Serial", log.read_text())

    def test_the_older_options_work_together(self):
        flags = ["-XX:+PrintGCDetails", "-Xloggc:gc.log"]
        self.assertEqual(self.output("run", *flags, *settings_class(), cwd=self.folder), "")
        self.assertIn("eden space", (self.folder / "gc.log").read_text())

    def test_sizes_that_do_not_fit_get_hotspots_warnings(self):
        ours, theirs = self.both("-Xms10m -Xmx20m -Xmn30m -XX:OldSize=2m", "")
        warnings = [re.findall(r"\[warning\]\[gc,ergo\].*", run.stdout) for run in (ours, theirs)]
        self.assertEqual(*warnings)
        self.assertTrue(warnings[0])


class Surroundings(Launch):
    def test_an_argfile(self):
        self.write("options", '# a comment\r\n-Da="one two" -Db=\'x\\ty\'z # another\r\n'
                              '"-Dc=long \\\n     line" -Dd=back\\slash '
                              '--add-opens\njava.base/java.io=ALL-UNNAMED')
        self.write("more", "-De='not # a comment'\n-XX:NewRatio=3")
        self.assert_as_java("@options -XX:VMOptionsFile=more", "a b c d e @options", cwd=self.folder)

    def test_an_argfile_may_hold_the_program(self):
        path = self.write("all", "\ufeff" + " ".join(["-Da=1", *settings_class(), "a"]))
        self.assertEqual(self.output("run", f"@{path}", "b"), "a=1\nb=null\n")
        for name, content in [("missing", None), ("wide", "-Da=1".encode("utf-16"))]:
            run = jvmscope("run", f"@{self.write(name, content) if content else name}", *settings_class())
            self.assertEqual(run.returncode, 2)
            self.assertIn(name, run.stderr)

    def test_the_variables_count_in_javas_order(self):
        variables = {"JAVA_TOOL_OPTIONS": "-Da=tool -Db=tool -Dc='to ol' -Dd=tool",
                     "JDK_JAVA_OPTIONS": "-Da=jdk -Db=jdk --add-opens java.base/java.io=ALL-UNNAMED",
                     "_JAVA_OPTIONS": "-Dd=last"}
        self.assert_as_java("-Da=line -Dd=line", "a b c d options", env=variables)

    def test_the_variables_do_not_reach_javac(self):
        statement = "System.out.println(Runtime.getRuntime().maxMemory());"
        source = self.write("Main.java", main_class("Main", statement))
        variables = {"JAVA_TOOL_OPTIONS": "-Xmx64k", "JDK_JAVAC_OPTIONS": "--no"}
        run = jvmscope("run", source, env={**variables, "XDG_CACHE_HOME": str(self.folder)})
        self.assertEqual(run.stderr, "Picked up JAVA_TOOL_OPTIONS: -Xmx64k\n")
        self.assertIn(int(run.stdout), range(60000, 65536))

    def test_the_locale_and_the_time_zone(self):
        for variables in [{"LC_ALL": "C", "LANGUAGE": "de", "TZ": ":Asia/Shanghai"},
                          {"LC_ALL": "xx_YY.UTF-8", "TZ": "CST-8"},
                          {"TZ": "<-0330>3:30"}, {"TZ": "posix/Europe/Berlin"}]:
            self.assert_as_java("", "place", env=variables)

    def test_system_properties(self):
        link = self.folder / "link"
        link.symlink_to(self.folder)
        variables = {"PWD": str(link), "HOME": "/nowhere"}
        for jdk in JDKS.values():
            runs = self.both("-Xint -Xmx64m", "properties", jdk=jdk, cwd=link, env=variables)
            ours, theirs = (set(run.stdout.split("\n")) for run in runs)
            differing = {line.split("=")[0] for line in ours ^ theirs} - {"java.library.path"}
            self.assertEqual(differing, {"java.vm.name", "java.vm.vendor", "java.vm.info"})
