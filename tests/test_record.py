"""jvmscope record: stills and films, and what happens when they cannot be made."""
import json
import os
import pty
import shutil
import signal
import struct
import subprocess
from operator import itemgetter
from xml.etree import ElementTree

from drafts import await_draft
from harness import PLAIN, ROOT, SANITIZED, TestCase, demo, execute, jvmscope

NO_DISPLAY = {"DISPLAY": "", "WAYLAND_DISPLAY": ""}
SMALL = ["--size", "640x480"]
BRIEF = [*SMALL, "--to", 4, "--speed", 4, "--fps", 10]
ENDLESS = ROOT / "tests/samples/Endless.java"


def corner_colour(path):
    return execute("convert", path, "-alpha", "off", "-gravity", "southwest", "-crop", "1x1+0+0",
                   "-format", "%[hex:p{0,0}]", "info:").stdout


def difference(first, second):
    """The root mean square of the pixels' differences, from 0 to 1."""
    return float(execute("compare", "-metric", "RMSE", first, second, "null:").stderr.split()[1].strip("()"))


def probe(path):
    run = execute("ffprobe", "-v", "error", "-count_packets", "-show_streams", "-of", "json", f"file:{path}")
    stream = json.loads(run.stdout)["streams"][0]
    return {**stream, "frames": int(stream["nb_read_packets"])}


def texts_of(path):
    return ["".join(text.itertext()) for text in ElementTree.parse(path).iterfind(".//{*}text")]


class Recording(TestCase):
    def record(self, name, *options, program=None, executable=PLAIN, **settings):
        self.output("record", "-o", name, *options, *(program or demo("Frames")), cwd=self.folder,
                    env=NO_DISPLAY, executable=executable, **settings)
        return self.folder / name

    def frame(self, film, number):
        picture = self.folder / f"frame{number}.png"
        execute("ffmpeg", "-y", "-i", film, "-vf", f"select=eq(n\\,{number})", "-frames:v", 1, picture)
        return picture


class Stills(Recording):
    def test_size_and_theme_are_as_asked(self):
        light = self.record("light.png")
        dark = self.record("深色.png", "--theme", "dark", "--size", "801x600", executable=SANITIZED)
        self.assertEqual(struct.unpack(">II", light.read_bytes()[16:24]), (1600, 900))
        self.assertEqual(struct.unpack(">II", dark.read_bytes()[16:24]), (801, 600))
        self.assertEqual((corner_colour(light), corner_colour(dark)), ("EEF0F4", "11141B"))

    def test_a_step_has_one_picture_however_it_is_named(self):
        step = self.state("--at", "Frames.compute@9", *demo("Frames"), executable=PLAIN)["step"]
        by_name = self.record("name.png", "--at", "Frames.compute@9").read_bytes()
        self.assertEqual(by_name, self.record("number.png", "--at", step).read_bytes())
        self.assertNotEqual(by_name, self.record("next.png", "--at", step + 1).read_bytes())

    def test_an_svg_looks_like_the_png(self):
        options = ["--at", "Frames.compute@9", "--zoom", 1.25]
        svg, png = self.record("a.svg", *options, executable=SANITIZED), self.record("a.png", *options)
        execute("rsvg-convert", svg, "-o", self.folder / "rendered.png")
        self.assertLess(difference(png, self.folder / "rendered.png"), 0.04)
        self.assertIn("Pops 3 and 10 from the operand stack, multiplies them, and pushes 30.", texts_of(svg))

    def test_any_text_stays_text_in_an_svg(self):
        source = self.write("Odd.java", r"""
            public class Odd {
                public static void main(String[] args) {
                    System.out.println("</text> &amp; ]]>  != 你好 \u0001\uffff");
                }
            }""")
        svg = self.record("a.svg", "--at", "end", "--panel", "console", program=[source])
        self.assertIn("</text> &amp; ]]>  != 你好 \ufffd\ufffd", texts_of(svg))

    def test_a_panel_stands_alone_above_its_caption(self):
        texts = texts_of(self.record("a.svg", "--panel", "thread", "--at", "Frames.compute@9"))
        self.assertIn("Operand stack", texts)
        self.assertTrue(any(text.startswith("Pops 3 and 10") for text in texts))
        self.assertFalse({"Eden", "Source", "Play"} & set(texts))


class Films(Recording):
    def test_each_format_has_its_codec_and_every_frame(self):
        for name, expected in (
            ("-a: b%d.gif", ("gif", "bgra", 641, 481)),
            ("a.MP4", ("h264", "yuv420p", 642, 482)),
            ("a.webm", ("vp9", "yuv420p", 641, 481)),
        ):
            film = self.record(name, *BRIEF, "--size", "641x481")
            stream = probe(film)
            self.assertEqual(itemgetter("codec_name", "pix_fmt", "width", "height")(stream), expected)
            self.assertEqual(stream["frames"], 20)  # a second of steps, and one for their outcome

    def test_a_film_moves_from_one_still_to_the_next_and_back_to_its_start(self):
        options = [*SMALL, "--speed", 1, "--panel", "bytecode,thread"]
        film = self.record("a.gif", *options, "--from", 48, "--to", 49, "--fps", 10, executable=SANITIZED)
        first, last = (self.record(f"{step}.png", *options, "--at", step) for step in (48, 49))
        self.assertLess(difference(self.frame(film, 9), first), 0.01)
        self.assertLess(difference(self.frame(film, 16), last), 0.01)
        self.assertLess(difference(self.frame(film, 19), first), 0.01)
        moving = self.frame(film, 13)
        self.assertGreater(min(difference(moving, first), difference(moving, last)), 0.015)

    def test_an_ffmpeg_that_chatters_and_lacks_the_usual_encoders(self):
        self.write("bin/ffmpeg", f"""#!/bin/sh
            echo "libncursesw.so.6: no version information available" >&2
            case "$*" in *libx264* | *libopenh264* | *vp9*) echo "Unknown encoder" >&2; exit 1;; esac
            exec {shutil.which("ffmpeg")} "$@"
            """).chmod(0o755)
        for name, codec in ("a.gif", "gif"), ("a.mp4", "mpeg4"), ("a.webm", "vp8"):
            self.output("record", "-o", self.folder / name, *BRIEF, *demo("Frames"), executable=PLAIN,
                        env={"PATH": f"{self.folder / 'bin'}:{os.environ['PATH']}"})
            self.assertEqual(itemgetter("codec_name", "frames")(probe(self.folder / name)), (codec, 20))

    def test_the_same_call_gives_the_same_file(self):
        source = self.write("Throws.java", """
            public class Throws {
                public static void main(String[] args) {
                    for (int i = 0; i < 20000; i++) try { throw new Error(); } catch (Error caught) {}
                }
            }""")
        options = [*SMALL, "--from", 150000, "--to", 150003, "--speed", 4, "--fps", 10]
        first, second = (self.record(name, *options, program=[source]) for name in ("a.mp4", "b.mp4"))
        self.assertEqual(first.read_bytes(), second.read_bytes())

    def test_only_gc_leaves_out_the_code(self):
        program = demo("SmallHeap")
        lines = self.trace("--to", "gc:1:end", *program, executable=PLAIN)
        steps = {line["step"] for line in lines if line["event"].startswith("gc_")}
        film = self.record("a.gif", *SMALL, "--only", "gc", "--to", "gc:1:end", "--speed", 10, "--fps", 10,
                           program=program)
        self.assertEqual(probe(film)["frames"], len(steps) + 2 * 10)

    def test_ten_busy_seconds_of_gif_stay_under_3_mb(self):
        film = self.record("a.gif", "--from", 135, "--to", 405, "--speed", 30, program=demo("SmallHeap"))
        stream = probe(film)
        self.assertEqual((stream["width"], stream["height"]), (1280, 720))
        self.assertAlmostEqual(float(stream["duration"]), 10, delta=0.5)
        self.assertLess(film.stat().st_size, 3e6)

    def test_the_program_reads_and_writes_once(self):
        source = self.write("Append.java", """
            public class Append {
                public static void main(String[] args) throws Exception {
                    try (var out = new java.io.FileOutputStream("log.txt", true)) {
                        out.write(System.in.readAllBytes());
                        out.write('.');
                    }
                }
            }""")
        self.record("a.gif", *SMALL, "--speed", 100, "--fps", 5, program=[source], stdin="once")
        self.assertEqual((self.folder / "log.txt").read_text(), "once.")

    def test_a_terminal_gets_a_progress_bar(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        command = [PLAIN, "record", "-o", "a.gif", *SMALL, "--to", 3, *demo("Frames")]
        subprocess.run([str(word) for word in command], stderr=terminal, cwd=self.folder, check=True)
        shown = os.read(screen, 65536).decode()
        self.assertRegex(shown, r"Encoding \[[#-]+\] +\d+%")
        self.assertIn("Wrote a.gif", shown)

    def test_a_link_is_followed_and_the_mode_is_kept(self):
        target = self.write("slides/a.gif", "old")
        target.chmod(0o640)
        (self.folder / "link.gif").symlink_to(target)
        self.assertTrue(self.record("link.gif", *BRIEF).is_symlink())
        self.assertEqual((target.read_bytes()[:6], target.stat().st_mode & 0o777), (b"GIF89a", 0o640))


class Failures(TestCase):
    def assert_harmless(self, old, status, message, reason):
        self.assertNotEqual(status, 0)
        self.assertRegex(message, rf"\Ajvmscope: .*{reason}.*\n\Z")
        self.assertEqual([path.read_text() for path in old.parent.iterdir()], ["precious"])

    def refuses(self, name, arguments, reason, before=(), **settings):
        old = self.write(f"{name}/{name}", "precious")
        run = execute(*before, PLAIN, "record", "-o", old, *arguments, **settings)
        self.assert_harmless(old, run.returncode, run.stderr, reason)

    def with_ffmpeg(self, script):
        self.write("bin/ffmpeg", f"#!/usr/bin/env bash\n{script}\n").chmod(0o755)
        return {"PATH": f"{self.folder / 'bin'}:{os.environ['PATH']}"}

    def test_a_range_that_the_run_does_not_have(self):
        self.refuses("a.png", ["--at", "gc:7", *demo("Frames")], "gc:7 is never reached")
        self.refuses("a.gif", ["--to", 9999, *demo("Frames")], "9999 is never reached")
        self.refuses("b.gif", ["--only", "gc", *demo("Frames")], "has no collection")
        self.refuses("c.gif", ["--from", "gc:1", "--to", "gc:0:end", *demo("SmallHeap")], "comes before")

    def test_an_endless_program(self):
        self.refuses("a.mp4", [ENDLESS], "too long.*--to.*--only gc.*--speed", env=self.with_ffmpeg("exit 1"))

    def test_a_missing_folder(self):
        run = jvmscope("record", "-o", self.folder / "nowhere/picture.png", *demo("Frames"))
        self.assertEqual(run.returncode, 1)
        self.assertIn("nowhere/picture.png", run.stderr)

    def test_a_missing_or_broken_ffmpeg(self):
        self.refuses("a.gif", demo("Frames"), "ffmpeg.*not installed", env={"PATH": str(self.folder)})
        self.refuses("a.mp4", demo("Frames"), "Unknown encoder",
                     env=self.with_ffmpeg("echo Unknown encoder >&2; exit 1"))

    def test_a_full_disk(self):
        env = self.with_ffmpeg(f'exec {shutil.which("ffmpeg")} "${{@:1:$#-1}}" /dev/full')
        for name in "a.gif", "a.mp4", "a.webm":
            self.refuses(name, [*BRIEF, *demo("Frames")], "the disk is full", env=env)

    def test_a_limit_on_the_size_of_files(self):
        self.output("run", *demo("Frames"), executable=PLAIN)  # so that javac has nothing left to write
        limited = ["sh", "-c", 'ulimit -f 20; exec "$@"', "sh"]
        self.refuses("a.png", demo("Frames"), "File too large", before=limited)
        self.refuses("a.gif", [*BRIEF, *demo("Frames")], "File too large", before=limited)

    def interrupt(self, name, arguments, size, env=None):
        """Presses Ctrl+C once that many bytes have been written."""
        old = self.write(f"{name}/{name}", "precious")
        process = subprocess.Popen(["env", "--default-signal=INT", PLAIN, "record", "-o", old, *arguments],
                                   stderr=subprocess.PIPE, text=True, start_new_session=True,
                                   env={**os.environ, **(env or {})})
        await_draft(process, old.parent, size)
        os.killpg(process.pid, signal.SIGINT)
        message = process.communicate()[1]
        self.assert_harmless(old, process.returncode, message, "interrupted")

    def test_ctrl_c(self):
        self.interrupt("running.png", ["--at", "end", ENDLESS], 0)
        self.interrupt("encoding.gif", demo("Frames"), 1)
        self.interrupt("stuck.gif", demo("Frames"), 1, self.with_ffmpeg("""
            path=${@: -1}
            echo begun >"${path#file:}"
            sleep 600"""))
