"""make install, make deb, and the help that comes with them."""
import re

from harness import BUILD, PLAIN, ROOT, TestCase, execute

COMMANDS = ("run", "state", "trace", "record", "check", "outcomes", "class", "exercises", "lesson")


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir())


class Installing(TestCase):
    def make(self, *arguments):
        run = execute("make", f"BUILD={BUILD.relative_to(ROOT)}", *arguments, env={"MAKEFLAGS": ""})
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)

    def check_it_runs(self, prefix):
        """It must use its own files, as a changed theme shows."""
        share, executable = prefix / "share/jvmscope", prefix / "bin/jvmscope"
        theme = share / "assets/themes/light.json"
        theme.write_text(theme.read_text().replace("#eef0f4", "#123456"))
        here = {"executable": executable, "cwd": self.folder}
        self.output("record", "-o", "a.svg", "--lang", "zh", share / "classes/Frames.java", **here)
        self.assertRegex((self.folder / "a.svg").read_text(), "(?s)#123456.*程序计数器")
        lessons = self.output("lesson", "--list", **here)
        self.assertEqual(lessons, self.output("lesson", "--list", executable=PLAIN))
        self.output("lesson", "-o", "a.html", lessons.split()[0], **here)
        self.assertIn("#123456", (self.folder / "a.html").read_text())

    def test_install_pack_and_uninstall(self):
        stage = self.folder / "a stage"
        place = [f"DESTDIR={stage}", "PREFIX=/usr"]
        self.make("install", *place)
        self.check_it_runs(stage / "usr")
        self.write("a stage/usr/share/jvmscope/assets/lessons/own.json", "{}")
        self.make("uninstall", *place)
        self.assertEqual(files_in(stage), ["usr/share/jvmscope/assets/lessons/own.json"])

        self.make("install", f"PREFIX={self.folder / 'home'}")
        self.make("uninstall", f"PREFIX={self.folder / 'home'}")
        self.assertEqual(files_in(self.folder / "home"), [])

        self.make("deb", "EMSCRIPTEN=/nonexistent")  # building the player would take minutes
        version = self.output("--version").split()[1]
        package, = BUILD.glob(f"jvmscope_{version}_*.deb")
        depends = execute("dpkg-deb", "--field", package, "Depends").stdout
        for name in ("libsdl2-ttf", "libcjson", "libglib", "openjdk-17-jdk-headless", "fonts-noto-cjk"):
            self.assertIn(name, depends)
        execute("dpkg-deb", "--extract", package, self.folder / "unpacked")
        self.check_it_runs(self.folder / "unpacked/usr")
        self.assertNotIn(str(ROOT).encode() + b"\0", (self.folder / "unpacked/usr/bin/jvmscope").read_bytes())

    def test_the_desktop_entry_and_the_manual_page_are_valid(self):
        for command in (["desktop-file-validate", "packaging/jvmscope.desktop"],
                        ["mandoc", "-Tlint", "-Werror", "packaging/jvmscope.1"],
                        ["rsvg-convert", "-o", self.folder / "icon.png", "packaging/jvmscope.svg"]):
            run = execute(*command)
            self.assertEqual((run.returncode, run.stdout + run.stderr), (0, ""))


class Help(TestCase):
    def options_of(self, *command):
        return set(re.findall(r"^  (--[a-z-]+|-o) ", self.output(*command, "--help", executable=PLAIN), re.M))

    def test_each_command_has_help_of_its_own(self):
        for command in COMMANDS:
            self.assertTrue(self.output(command, "--help").startswith(f"  jvmscope {command} "))
        self.assertEqual(self.output("help", "state"), self.output("state", "--help"))
        self.assertIn("--panel", self.options_of("record") - self.options_of("state"))
        self.assertIn("选项", self.output("run", "--help", "--lang", "zh"))

    def test_the_manual_page_and_the_docs_have_every_option(self):
        options = self.options_of().union(*map(self.options_of, COMMANDS))
        self.assertGreater(len(options), 25)
        for page in ("packaging/jvmscope.1", "docs/commands.md"):
            text = (ROOT / page).read_text().replace("\\-", "-")
            self.assertEqual([option for option in options if option not in text], [], page)

    def complete(self, *words):
        script = ('source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); '
                  '_jvmscope "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; printf "%s\\n" "${COMPREPLY[@]}"')
        completion = ROOT / "packaging/jvmscope.bash"
        run = execute("bash", "-c", script, "-", completion, PLAIN, *words, cwd=self.folder)
        return sorted(run.stdout.splitlines())

    def test_bash_completes_commands_options_files_and_lessons(self):
        self.write("re do.java", "")
        self.write("readme.txt", "")
        self.assertEqual(self.complete("re"), ["re do.java", "record"])
        self.assertEqual(self.complete("record", "--f"), ["--fps", "--from"])
        self.assertEqual(self.complete("-XX:MaxT"), ["-XX:MaxTenuringThreshold="])
        self.assertEqual(self.complete("record", "--panel", "he"), ["heap"])
        self.assertEqual(self.complete("lesson", ""), sorted(self.output("lesson", "--list").split()))
