"""Bad input gets one clear message, from each command alike."""
import os

from harness import JDK, ROOT, TestCase, execute, javac, jvmscope

EMPTY_MAIN = "public class Main { public static void main(String[] args) {} }"


class BadInput(TestCase):
    def assert_refused(self, arguments, *parts, status=1, **settings):
        for command in "run", "state":
            run = jvmscope(command, *arguments, cwd=self.folder, **settings)
            self.assertEqual((run.returncode, run.stdout), (status, ""), run.stderr)
            self.assertEqual(run.stderr.count("jvmscope: "), 1, run.stderr)
            for part in parts:
                self.assertIn(part, run.stderr)

    def test_a_compile_error_is_in_javacs_words_and_about_the_users_file(self):
        self.write("work/Main.java", 'public class Main {\n  int x = "text";\n}\n')
        self.assert_refused(
            ["work/Main.java"], "\nwork/Main.java:2: error: incompatible types", '  int x = "text";\n'
        )

    def test_a_source_that_is_missing_empty_or_no_text(self):
        self.assert_refused(["Missing.java"], "Cannot read Missing.java")
        self.assert_refused([self.write("Empty.java", "")], "declares no class")
        self.assert_refused([self.write("Main.java", ("// 你好\n" + EMPTY_MAIN).encode("gbk"))], "--encoding")
        self.assert_refused([self.write("notes.txt", "")], "is not a program", status=2)

    def test_no_main(self):
        self.assert_refused(
            [self.write("Main.java", "public class Main { void main() {} }")], "Main", "main(String[]"
        )

    def test_a_class_that_is_missing_cut_off_or_renamed(self):
        self.assert_refused(["-cp", ".", "Missing"], "Missing")
        javac(self.write("Main.java", EMPTY_MAIN))
        whole = (self.folder / "Main.class").read_bytes()
        self.assert_refused([self.write("Other.class", whole)], "holds the class Main")
        self.write("Main.class", whole[:100])
        self.assert_refused(["Main.class"], "Main.class is damaged")
        self.assert_refused(["-cp", ".", "Main"], "Main")

    def test_a_jar_that_is_missing_or_damaged(self):
        self.assert_refused(["-jar", "missing.jar"], "Cannot read missing.jar")
        self.assert_refused(["-jar", self.write("app.jar", "PK")], "app.jar")

    def test_no_jdk_or_the_wrong_one(self):
        source = self.write("Main.java", EMPTY_MAIN)
        self.assert_refused([source], "No JDK was found", env={"JAVA_HOME": "", "PATH": str(self.folder)})
        self.assert_refused([source], "(from JAVA_HOME) is not a JDK", env={"JAVA_HOME": str(self.folder)})
        self.write("jdk/release", 'JAVA_VERSION="1.8.0_402"\n')
        self.assert_refused(["--jdk", "jdk", source], "is JDK 1.8.0_402, but jvmscope needs JDK 17")
        self.write("jdk/release", (JDK / "release").read_text())
        self.assert_refused(["--jdk", "jdk", source], "has no javac")
        self.assert_refused(["--jdk", "jdk", "Main"], "modules")

    def test_a_cache_that_cannot_be_written(self):
        source = self.write("Main.java", EMPTY_MAIN)
        self.assert_refused([source], "XDG_CACHE_HOME", env={"XDG_CACHE_HOME": str(source)})

    def test_wrong_options(self):
        source = self.write("Main.java", EMPTY_MAIN)
        self.assert_refused(["--colour", source], "Unknown option --colour", status=2)
        self.assert_refused(["-Xms2m", "-Xmx1m", source], "-Xms", status=2)
        self.assert_refused(["-Xmx100", source], "-Xmx", status=2)

    def test_help_and_version(self):
        self.assertIn("jvmscope trace", self.output("--help"))
        self.assertRegex(self.output("--version"), r"^jvmscope \d+\.\d+\.\d+\n$")


class SetUp(TestCase):
    def install(self, **commands):
        """Runs the installer on a made-up system that has only these commands."""
        for name in "bash", "env", "cat", "dirname", "grep":
            os.symlink(execute("sh", "-c", f"command -v {name}").stdout.strip(), self.folder / name)
        for name, script in commands.items():
            self.write(name.replace("_", "-"), f"#!/bin/sh\n{script}\n").chmod(0o755)
        return execute(ROOT / "scripts/install-packages", "test", env={"PATH": str(self.folder)})

    def test_only_what_is_missing_is_installed_and_sudo_is_used_if_it_must(self):
        run = self.install(
            id="echo 1000", sudo='echo sudo; "$@"', apt_get='echo "$@"', python3="", pkg_config=""
        )
        self.assertEqual(run.returncode, 0, run.stderr)
        self.assertIn("Installing: xvfb xdotool", run.stdout)
        self.assertRegex(run.stdout, r"sudo\ninstall .* xvfb xdotool")

    def test_other_systems_get_a_list(self):
        run = self.install()
        self.assertEqual(run.returncode, 1)
        self.assertIn("dnf install libcmocka-devel", run.stderr)
