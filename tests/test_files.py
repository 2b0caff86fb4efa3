"""The program's own files: written once, never lost, and out of a lesson's reach."""
import json
import os
import shutil
import subprocess

from harness import JDK, PLAIN, ROOT, SANITIZED, TestCase, execute, javac, jvmscope, main_class

SAMPLES = ROOT / "tests/samples"
SCRIBE = SAMPLES / "Scribe.java"


def start_scribe(task, folder):
    return subprocess.Popen([PLAIN, "run", SCRIBE, task], stdout=subprocess.PIPE, cwd=folder)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


class MappingTest(TestCase):
    def test_two_mappings_under_every_command(self):
        commands = ["run"], ["state"], ["trace"], ["check"], ["record", "-o", "r.jvms"]
        for command in commands:
            with self.subTest(command=command):
                self.output(*command, SAMPLES / "TwoMappings.java", cwd=self.folder, executable=PLAIN)
                self.assertEqual((self.folder / "mapped.txt").read_text(), "AB345678")
                (self.folder / "mapped.txt").unlink()

    def test_a_run_that_is_cut_short_has_written_just_what_it_has_passed(self):
        data = self.write("data.txt", "........")
        steps = self.trace("--max-steps", "150", SCRIBE, "count", cwd=self.folder)
        self.assertEqual(data.read_text(), "3......3")
        lines = [step for step in steps if step["event"] == "instruction" and step["method"] == "count"]
        calls = [step["step"] for step in lines if step["op"] == "invokevirtual"]
        for step, expected in (calls[0], "........"), (calls[1] - 2, "1......."), (calls[4], "2......1"):
            data.write_text("........")
            self.state("--at", step, SCRIBE, "count", cwd=self.folder)
            self.assertEqual(data.read_text(), expected)

    def test_what_a_native_method_writes_to_a_mapping(self):
        data = self.write("data.txt", "........")
        self.state(SCRIBE, "inflate", cwd=self.folder)
        self.assertEqual(data.read_text(), "inflated")

    def test_another_process_cuts_the_file_short(self):
        data = self.write("data.txt", "")
        with start_scribe("watch", self.folder) as run:
            self.assertEqual(run.stdout.readline(), b"mapped\n")
            os.truncate(data, 0)
            self.assertEqual((run.stdout.read(), run.wait()), (b"gone\n", 0))


class ConsoleTest(TestCase):
    def test_a_program_goes_on_when_nobody_reads_its_output(self):
        with start_scribe("print", self.folder) as run:
            run.stdout.readline()
            run.stdout.close()
        self.assertEqual((run.returncode, (self.folder / "data.txt").read_text()), (0, "trouble: true"))

    def test_the_console_by_its_names(self):
        self.assertEqual(self.output("run", SCRIBE, "echo", stdin="line\n"), "line\n")
        self.assertIn("line", str(self.state(SCRIBE, "echo", stdin="line\n")["console"]))


class CheckTest(TestCase):
    """The first run writes to memory and the second for real, so `check` compares the two file systems."""

    def assert_same_output(self, *arguments, **settings):
        run = jvmscope("check", *arguments, cwd=self.folder, **settings)
        differences = [line for line in run.stdout.splitlines() if "≠" in line]
        self.assertTrue("The output is the same." in run.stdout, (differences[:3], run.stderr))
        self.assertEqual(run.stderr, "")

    def test_a_line_is_appended_once(self):
        data = self.write("data.txt", "first\n")
        self.assert_same_output(SAMPLES / "AppendLine.java")
        self.assertEqual(data.read_text(), "first\nappended\n")

    def test_random_operations_on_files_that_were_there(self):
        for seed, executable in enumerate([SANITIZED, PLAIN, PLAIN]):
            with self.subTest(seed=seed):
                top = self.write(f"{seed}/b", "b" * 13000).parent
                self.write(f"{seed}/a/b/c", "c" * 5000)
                os.link(top / "b", top / "a/c")
                os.symlink("a", top / "d")
                self.assert_same_output(SAMPLES / "FileChurn.java", seed, seed, 1000, executable=executable)

    def test_the_corners(self):
        try:
            os.setxattr(self.folder, "user.probe", b"")
        except OSError:
            self.skipTest("the temporary folder has no extended attributes")
        self.assert_same_output(ROOT / "tests/programs/library/FileOperations.java", executable=PLAIN)


PLUGIN = """import com.sun.source.util.*;
public class Guest implements Plugin {
    public String getName() { return "guest"; }
    public boolean autoStart() { return true; }
    public void init(JavacTask task, String... words) { new java.io.File("%s").mkdir(); }
}
"""


class LessonTest(TestCase):
    def lesson(self, program, **members):
        stops = [{"at": "end", "panels": ["console"], "caption": "{output}"}]
        lesson = {"title": "T", "program": program, "stops": stops, **members}
        return self.write("lesson/it.json", json.dumps(lesson))

    def script(self, program, **members):
        return self.output("lesson", "--check", self.lesson(program, **members), executable=PLAIN)

    def refusal(self, lesson):
        run = jvmscope("lesson", "--check", lesson, executable=PLAIN)
        self.assertEqual(run.returncode, 1)
        return run.stderr

    def test_it_sees_the_files_beside_it_and_changes_none(self):
        secret = self.write("secret.txt", "secret")
        folder = self.write("lesson/data.txt", "given").parent
        shutil.copy(SAMPLES / "Prowler.java", folder)
        os.symlink(secret, folder / "shipped")
        os.mkfifo(folder / "pipe")
        flags = [f"-Xlog:gc:file={self.folder}/gc.log", "-Xlog:gc:file=data.log"]
        lesson = self.lesson("Prowler.java", arguments=[str(secret)], flags=flags)
        before = contents(self.folder)
        environment = {"PRIVATE": "secret", "CLASSPATH": str(self.folder)}
        self.assertIn(
            "beside=given; absolute fails; upwards fails; shipped link fails; own link fails; "
            "hard link fails; moved in fails; class path=null; above=[gc.log, lesson]; pipe fails; "
            "variable=null; appended=given+; mapped=Given+; replaced=mine; temporary=4; deleted=true; "
            "library=Asia/Shanghai 4;",
            self.output("lesson", "--check", lesson, cwd=self.folder, env=environment),
        )
        self.output("lesson", "-o", self.folder / "page.html", lesson, cwd=folder, executable=PLAIN)
        (self.folder / "page.html").unlink()
        self.assertEqual(contents(self.folder), before)

    def test_a_package_does_not_open_the_folders_above(self):
        self.write("secret.txt", "secret")
        statement = 'System.out.println("found " + Up.class.getResource("/secret.txt"));'
        self.write("lesson/Up.java", "package lesson; " + main_class("Up", statement))
        self.assertIn("found null", self.script("Up.java"))

    def test_its_class_path_starts_from_its_folder(self):
        library = self.write("Library.java", 'class Library { static String word() { return "lent"; } }')
        javac("-d", self.folder / "lesson/lib", library)
        self.write("lesson/User.java", main_class("User", "System.out.println(Library.word());"))
        self.assertIn("lent", self.script("User.java", flags="-cp lib"))
        for path in "..", "lib:/", "../lesson2":
            lesson = self.lesson("User.java", flags=["-cp", path])
            self.assertIn("outside the lesson's folder", self.refusal(lesson))

    def test_classes_and_jars_run(self):
        source = self.write("Made.java", main_class("Made", "System.out.print(new Object() {}.getClass());"))
        javac("-d", self.folder / "built", source)
        jar = self.folder / "built/made.jar"
        execute(JDK / "bin/jar", "cfe", jar, "Made", "Made.class", "Made$1.class", cwd=jar.parent)
        for program in "../built/Made.class", "../built/made.jar":
            self.assertIn("class Made$1", self.script(program))

    def test_no_flag_reads_or_writes_a_file(self):
        self.write("lesson/A.java", main_class("A", ""))
        for flag in "@flags", "-XX:Flags=flags", "-XX:VMOptionsFile=flags":
            for member in "flags", "versus":
                self.assertIn("is no flag of a run", self.refusal(self.lesson("A.java", **{member: flag})))
        self.assertIn("-o does not apply", self.refusal(self.lesson("A.java", flags="-o out")))

    def test_javac_runs_none_of_its_code(self):
        mark = self.folder / "mark"
        javac("-d", self.folder / "lesson", self.write("Guest.java", PLUGIN % mark))
        self.write("lesson/META-INF/services/com.sun.source.util.Plugin", "Guest")
        self.write("lesson/A.java", main_class("A", "System.out.println(1);"))
        self.script("A.java", flags="-cp .")
        self.assertFalse(mark.exists())

    def test_its_memory_is_bounded(self):
        statements = (
            'try (var out = new java.io.FileOutputStream("big")) { for (byte[] part = new byte[1 << 20];;)'
            " out.write(part); } catch (Exception e) {}"
        )
        self.write("lesson/Big.java", main_class("Big", statements))
        self.assertIn("256 MB", self.refusal(self.lesson("Big.java")))
