"""The real window, on an X server of its own, driven by keys and clicks. Its title tells where the run is."""
import os
import random
import signal
import subprocess
import tempfile
import time
from xml.etree import ElementTree

from harness import PLAIN, ROOT, TestCase, demo, execute, jvmscope

SIZE = "1024x768"
PATIENCE = 40  # seconds; only a failing test waits that long

OFF_THE_WINDOW = (1090, 790)


class WindowTest(TestCase):
    def launch(self, *command, **settings):
        process = subprocess.Popen([str(word) for word in command], **settings)
        self.addCleanup(process.communicate)
        self.addCleanup(process.terminate)
        return process

    def open(self, *arguments, layout=None, before=()):
        self.server = self.launch("Xvfb", "-displayfd", "1", "-screen", "0", "1100x800x24", "-noreset",
                                  "-nolisten", "tcp", stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                                  text=True)
        self.display = {"DISPLAY": ":" + self.server.stdout.readline().strip(), "SDL_VIDEODRIVER": "x11"}
        self.xdotool("mousemove", *OFF_THE_WINDOW)
        if layout:
            self.assertEqual(execute("setxkbmap", *layout.split(), env=self.display).returncode, 0)
        self.complaints = self.enterContext(tempfile.TemporaryFile("w+"))
        self.process = self.launch(*before, PLAIN, "--size", SIZE, *arguments, cwd=self.folder,
                                   env={**os.environ, **self.display}, stdin=subprocess.DEVNULL,
                                   stderr=self.complaints)
        self.wait_until(self.find_window, True)
        self.xdotool("windowfocus", "--sync", self.window)

    def find_window(self):
        """SDL may replace its first window, which never gets the run's title."""
        self.window = self.xdotool("search", "--onlyvisible", "--pid", self.process.pid)
        return bool(self.window) and " - " in self.xdotool("getwindowname", self.window)

    def xdotool(self, *arguments):
        return execute("xdotool", *arguments, env=self.display).stdout.strip()

    def click(self, label):
        """An SVG of the window tells where the header's button is."""
        picture = self.folder / "buttons.svg"
        self.output("record", "-o", picture, "--size", SIZE, *demo("Frames"), executable=PLAIN)
        text = next(text for text in ElementTree.parse(picture).iterfind(".//{*}text") if text.text == label)
        position = (round(float(text.get(axis))) for axis in "xy")
        self.xdotool("mousemove", "--window", self.window, *position, "click", 1)

    def wait_until(self, observe, expected):
        deadline = time.monotonic() + PATIENCE
        while observe() != expected and self.process.poll() is None and time.monotonic() < deadline:
            time.sleep(0.05)
        self.assertEqual(observe(), expected)

    def expect(self, status):
        self.wait_until(lambda: self.xdotool("getwindowname", self.window).split(" - ")[1:2], [status])

    def expect_picture(self, *arguments):
        """The window comes to show, pixel for pixel, what `record` writes."""
        recorded, shot = self.folder / "recorded.png", self.folder / "shot.png"
        self.output("record", "-o", recorded, "--size", SIZE, *arguments, executable=PLAIN, cwd=self.folder)
        self.xdotool("mousemove", *OFF_THE_WINDOW)

        def differing_pixels():
            execute("import", "-window", self.window, shot, env=self.display)
            return execute("compare", "-metric", "AE", recorded, shot, "null:").stderr.split()[0]
        self.wait_until(differing_pixels, "0")

    def step_of(self, point, program):
        return f"step {self.state('--at', point, *program, executable=PLAIN)['step']}"

    def quit(self):
        self.xdotool("key", "ctrl+q")
        status = self.process.wait(PATIENCE)
        self.complaints.seek(0)
        self.assertEqual(status, 0, self.complaints.read())

    def test_keys_and_clicks_move_through_a_program(self):
        program = demo("Frames")
        self.open(*program)
        self.expect("step 0")
        self.xdotool("key", "Right", "Escape")
        self.expect("step 1")
        self.click("Step")
        self.expect("step 2")
        self.click("Back")
        self.expect("step 1")
        self.xdotool("key", "u")
        self.expect(self.step_of("Frames.main", program))
        self.xdotool("key", "o", "Next", "Down")
        self.expect(self.step_of("Frames.visit", program))
        self.expect_picture("--at", "Frames.visit", *program)

        self.click("Bytecode")
        self.xdotool("key", "t", "ctrl+equal")
        look = ["--view", "bytecode", "--theme", "dark", "--zoom", "1.125"]
        self.expect_picture("--at", "Frames.visit", *look, *program)
        self.xdotool("key", "ctrl+0", "End")
        self.expect("ended")
        self.xdotool("key", "Home")
        self.expect("step 0")
        self.xdotool("key", *["plus"] * 6, "space")
        self.expect("ended")
        self.quit()

    def test_a_walk_with_keys_finds_each_step_as_it_was(self):
        """With no room for a history, each way back runs the program again."""
        program = ["-Xmn1280", "-Xmx4k", ROOT / "tests/scenes/Survivors.java"]
        collections = [self.state("--at", f"gc:{n}", *program, executable=PLAIN)["step"] for n in range(2)]
        self.open("--history", "1m", *program)
        self.expect("step 0")
        self.xdotool("key", "g", "g", "Right", "shift+g", "shift+g")
        step, chance = collections[0], random.Random(1)
        for _ in range(10):
            key, distance = chance.choice([("Left", -1), ("Prior", -1), ("Right", 1)])
            count = chance.randint(1, 4)
            self.xdotool("key", *[key] * count)
            step += distance * count
            self.expect(f"step {step}")
        self.expect_picture("--at", step, *program)

        self.xdotool("key", "End", "j")
        self.xdotool("type", "gc:1\r")
        self.expect(f"step {collections[1]}")
        self.xdotool("key", "Left", "3")
        self.expect_picture("--at", collections[1] - 1, "--view", "heap", *program)
        self.xdotool("key", *["plus"] * 7, "b")
        self.expect("step 0")
        self.quit()

    def test_going_back_neither_asks_nor_writes_twice(self):
        self.open("--history", "1m", self.write("Diary.java", """
            import java.io.*;
            public class Diary {
                public static void main(String[] args) throws Exception {
                    int letter = System.in.read();
                    try (var out = new FileOutputStream("diary.txt", true)) { out.write(letter); }
                }
            }"""))
        self.expect("step 0")
        self.xdotool("key", "End")
        self.expect("waiting for input")
        self.xdotool("type", "x\r")
        self.expect("ended")
        for key, status in [("Home", "step 0"), ("End", "ended")]:
            self.xdotool("key", key)
            self.expect(status)
        self.assertEqual((self.folder / "diary.txt").read_text(), "x")
        self.quit()

    def test_g_runs_to_each_collection(self):
        program = ["-Xmn1280", "-Xmx4k", ROOT / "tests/scenes/Survivors.java"]
        self.open(*program)
        self.expect("step 0")
        for point in ("gc:0", "gc:1"):
            self.xdotool("key", "g")
            self.expect(self.step_of(point, program))
        self.quit()

    def test_quitting_saves_what_is_being_recorded(self):
        self.open(*demo("Frames"))
        self.expect("step 0")
        self.click("Record")
        self.xdotool("key", "1", "Right")
        self.expect("step 1")
        self.quit()
        frames = execute("identify", "-ping", self.folder / "Frames-1.gif").stdout.splitlines()
        self.assertGreater(len(frames), 25)

    def film_a_step(self, digit, **settings):
        self.open(*demo("Frames"), **settings)
        self.expect("step 0")
        self.xdotool("key", "r", digit, "Right")
        self.expect("step 1")

    def assert_film_is_kept(self, name):
        self.assertEqual([path.name for path in self.folder.iterdir()], [name])
        played = execute("ffmpeg", "-v", "error", "-i", self.folder / name, "-f", "framecrc", "-")
        self.assertEqual((played.returncode, played.stderr), (0, ""))
        self.assertGreater(played.stdout.count("\n0,"), 25)

    def test_a_film_outlives_the_terminal(self):
        self.film_a_step("1", before=["env", "--default-signal=HUP"])
        self.process.send_signal(signal.SIGHUP)
        self.assertEqual(self.process.wait(PATIENCE), 0)
        self.assert_film_is_kept("Frames-1.gif")

    def test_a_film_outlives_the_display(self):
        self.film_a_step("1")
        self.server.terminate()
        self.process.wait(PATIENCE)
        self.assert_film_is_kept("Frames-1.gif")

    def test_a_still_of_a_compile_error_names_no_folder(self):
        self.open(self.write("my things/Typo.java", "class Typo {"))
        self.expect("cannot start")
        self.xdotool("key", "r", "5")
        self.quit()
        still = (self.folder / "Typo-1.svg").read_text()
        self.assertIn(">Typo.java:1: error", still)
        self.assertNotRegex(still, f"things|{self.folder.name}")

    def test_keys_are_found_on_any_layout(self):
        """The numbers are X's for the keys that an American keyboard calls U, F, Q, A and X."""
        for layout, out, quit in ("ru", 30, 24), ("gr", 30, 24), ("fr", 30, 38), ("us dvorak", 41, 53):
            self.open(*demo("Frames"), layout=layout)
            self.expect("step 0")
            self.xdotool("key", "Right", out)
            self.expect(self.step_of("Frames.main", demo("Frames")))
            self.xdotool("keydown", "Control_L", "key", quit, "keyup", "Control_L")
            self.assertEqual(self.process.wait(PATIENCE), 0, layout)

    def test_the_keypad_has_digits_with_num_lock_and_arrows_without(self):
        three, six = 89, 85
        self.open(*demo("Frames"))
        self.expect("step 0")
        self.xdotool("key", six, "Num_Lock", three)
        self.expect_picture("--at", 1, "--view", "heap", *demo("Frames"))
        self.quit()

    def test_typed_text_reaches_the_program(self):
        self.open(self.write("Password.java", """
            public class Password {
                public static void main(String[] args) throws Exception {
                    while (!new String(System.in.readAllBytes()).equals("let go 1\\n")) {}
                }
            }"""))
        self.expect("step 0")
        self.xdotool("key", "End")
        self.expect("waiting for input")
        self.xdotool("type", "let go 1\r")
        self.xdotool("key", "ctrl+d")
        self.expect("ended")
        self.quit()

    def test_it_answers_inside_an_endless_call(self):
        self.open(ROOT / "tests/scenes/Endless.java", "folded")
        self.expect("step 0")
        self.xdotool("key", "End")
        self.expect("running")
        self.quit()

    def test_a_compile_error_keeps_it_open(self):
        self.open(self.write("Typo.java", "class Typo {"))
        self.expect("cannot start")
        self.quit()

    def expect_title(self, title):
        self.wait_until(lambda: self.xdotool("getwindowname", self.window), title + " - jvmscope")

    def test_a_lesson_is_made_and_presented(self):
        self.open(self.write("Sum.java", """public class Sum {
            public static void main(String[] args) {
                int a = 3;
                a += 4;
            }
        }"""))
        self.expect("step 0")
        self.xdotool("key", "Down", "ctrl+Return")
        self.expect_title("*Sum 1/1 - Sum.java - step 2")
        self.xdotool("type", "a is {value a}\r")
        self.xdotool("key", "Down", "2", "ctrl+Return")
        self.expect_title("*Sum 2/2 - Sum.java - step 3")
        self.xdotool("type", "and now {value a}\r")
        self.xdotool("key", "ctrl+s", "Return")
        self.expect_title("Sum 2/2 - Sum.java - step 3")

        (self.folder / "Sum.java").unlink()
        lesson = (self.folder / "Sum").rename(self.folder / "handed on") / "Sum.json"
        self.assertRegex(self.output("lesson", "--check", lesson, executable=PLAIN), r"(?s)a is 3.*and now 7")
        self.assertIn('"at": "Sum.java:5"', lesson.read_text())
        self.xdotool("key", "F5")
        self.expect_title("Sum - 2/2")
        self.xdotool("key", "Left")
        self.expect_title("Sum - 1/2")
        self.quit()

    def test_without_a_display_it_says_what_to_do(self):
        run = jvmscope(*demo("Frames"), executable=PLAIN, env={"SDL_VIDEODRIVER": "x11", "DISPLAY": ""})
        self.assertEqual(run.returncode, 1)
        self.assertIn("jvmscope record", run.stderr)
