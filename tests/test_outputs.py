"""What every command that writes has in common: it spares its inputs, leaves no draft, and fails aloud."""
import fcntl
import json
import os
import shutil
import signal
import subprocess

from drafts import await_draft
from harness import PLAIN, ROOT, TestCase, execute, jvmscope, main_class

SAMPLE = ROOT / "tests/recordings/version1.jvms"
ENDLESS = ROOT / "tests/samples/Endless.java"
BRIEF = ["--to", "3", SAMPLE]
SOURCE = main_class("Main", "")


class Outputs(TestCase):
    def shell(self, script, *arguments):
        """In the script, "$@" is jvmscope with these arguments."""
        return execute("sh", "-c", script, "sh", PLAIN, *arguments, cwd=self.folder)

    def contents(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def assert_fails(self, run, reason):
        self.assertEqual(run.returncode, 1, run.stderr)
        self.assertRegex(run.stderr, rf"\Ajvmscope: Cannot write .*{reason}.*\n\Z")

    def test_no_input_and_no_code_is_replaced_under_any_name(self):
        for name in "Main.java", "Other.java", "Old.class", "lib/a.jar", "lib/b.zip", "data.txt":
            self.write(name, SOURCE)
        shutil.copy(SAMPLE, self.folder / "r.jvms")
        for name in "Counter.java", "lesson.json":
            shutil.copy(ROOT / "tests/version1" / name, self.folder)
        for name, target in ("soft.png", "Other.java"), ("page.html", "lesson.json"), ("here", "."):
            (self.folder / name).symlink_to(target)
        os.link(self.folder / "Main.java", self.folder / "hard.svg")
        os.link(self.folder / "Counter.java", self.folder / "talk.svg")
        self.write("options", "-Xmx16m")
        before = self.contents()
        for line in ("trace -o Main.java Main.java", "trace -o lib/../Other.java Main.java",
                     "trace -o Old.class Old", "trace -o lib/a.jar -cp lib/* Main.java",
                     "trace -o lib/b.zip -cp lib/b.zip Main.java", "trace -o data.txt Main.java data.txt",
                     "trace -o r.jvms r.jvms", "record -o here/r.jvms r.jvms", "record -o soft.png Main.java",
                     "record -o hard.svg Main.java", "lesson -o page.html lesson.json",
                     "lesson -o talk.svg --stop 1 lesson.json", "trace -o options @options Main.java"):
            self.assert_fails(jvmscope(*line.split(), cwd=self.folder), "Choose another name")
        self.assert_fails(self.shell('"$@" <data.txt', "trace", "-o", "data.txt", "Main.java"), "an input")
        self.assertEqual(self.contents(), before)

    def test_stdout_and_other_descriptors_are_written_where_they_stand(self):
        trace = self.output("trace", *BRIEF)
        self.assertEqual(self.output("trace", "-o", "/dev/stdout", *BRIEF), trace)
        for name, redirection in ("/dev/stdout", ">>log"), ("/dev/fd/5", "5>>log"):
            log = self.write("log", "before\n")
            self.shell(f'"$@" {redirection}', "trace", "-o", name, *BRIEF)
            self.assertEqual(log.read_text(), "before\n" + trace)

    def test_a_named_pipe_gets_what_a_file_would(self):
        for ending, options in (".jvms", BRIEF), (".mp4", ["--size", "640x480", "--speed", 9, *BRIEF]):
            pipe, file = self.folder / f"pipe{ending}", self.folder / f"file{ending}"
            os.mkfifo(pipe)
            self.output("record", "-o", file, *options, executable=PLAIN)
            run = self.shell(f'"$@" & cat {pipe.name} >copy; wait $!', "record", "-o", pipe, *options)
            self.assertEqual((run.returncode, pipe.is_fifo()), (0, True))
            self.assertEqual((self.folder / "copy").read_bytes(), file.read_bytes())

    def test_a_link_to_a_file_that_is_not_there_yet_stays_a_link(self):
        (self.folder / "sub").mkdir()
        (self.folder / "sub/link").symlink_to("../trace.jsonl")
        self.output("trace", "-o", "sub/link", *BRIEF, cwd=self.folder)
        self.assertTrue((self.folder / "sub/link").is_symlink())
        self.assertEqual(json.loads((self.folder / "trace.jsonl").read_text().split("\n")[0])["step"], 0)

    def test_a_killed_command_leaves_the_folder_as_it_was(self):
        for command, name in ("trace", "a.jsonl"), ("record", "a.jvms"):
            old = self.write(f"{command}/{name}", "precious")
            with subprocess.Popen([PLAIN, command, "-o", old, ENDLESS]) as process:
                await_draft(process, old.parent, 1000)
                process.send_signal(signal.SIGKILL)
            self.assertEqual([path.read_text() for path in old.parent.iterdir()], ["precious"])

    def test_the_next_command_removes_a_named_draft_unless_it_is_in_use(self):
        abandoned, in_use = (self.write(f".jvmscope-draft-{number}", "half") for number in range(2))
        with open(in_use) as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            self.output("trace", "-o", self.folder / "a.jsonl", *BRIEF)
        self.assertEqual((abandoned.exists(), in_use.exists()), (False, True))

    def test_a_limit_on_the_size_of_files_is_an_error_and_no_signal(self):
        old = self.write("a.jsonl", "precious")
        self.assert_fails(self.shell('ulimit -f 20; "$@"', "trace", "-o", old, SAMPLE), "File too large")
        self.assertEqual(self.contents(), {old: b"precious"})
        self.assert_fails(self.shell('ulimit -f 1; "$@" >out', "state", SAMPLE), "File too large")

    def test_stdout_that_cannot_be_written_fails_every_command(self):
        source = self.write("Main.java", SOURCE)
        for arguments in (["--help"], ["--version"], ["lesson", "--list"], ["state", SAMPLE],
                          ["trace", SAMPLE], ["lesson", "--check", ROOT / "tests/version1/lesson.json"],
                          ["check", "-Xmx16m", source]):
            self.assert_fails(self.shell('"$@" >/dev/full', *arguments), "the disk is full")
        self.assert_fails(self.shell('"$@" >&-', "state", SAMPLE), "Bad file descriptor")
