"""jvmscope record, to PNG."""
import struct

from harness import TestCase, demo, execute, jvmscope

NO_DISPLAY = {"DISPLAY": "", "WAYLAND_DISPLAY": ""}


def corner_colour(path):
    return execute("convert", path, "-alpha", "off", "-gravity", "southwest", "-crop", "1x1+0+0",
                   "-format", "%[hex:p{0,0}]", "info:").stdout


class RecordTest(TestCase):
    def record(self, name, *options):
        self.output("record", "-o", name, *options, *demo("Frames"), cwd=self.folder, env=NO_DISPLAY)
        return self.folder / name

    def test_size_and_theme_are_as_asked(self):
        light, dark = self.record("light.png"), self.record("深色.png", "--theme", "dark", "--size", "801x600")
        self.assertEqual(struct.unpack(">II", light.read_bytes()[16:24]), (1600, 900))
        self.assertEqual(struct.unpack(">II", dark.read_bytes()[16:24]), (801, 600))
        self.assertEqual((corner_colour(light), corner_colour(dark)), ("EEF0F4", "11141B"))

    def test_a_step_has_one_picture_however_it_is_named(self):
        step = self.state("--at", "Frames.compute@9", *demo("Frames"))["step"]
        by_name = self.record("name.png", "--at", "Frames.compute@9").read_bytes()
        self.assertEqual(by_name, self.record("number.png", "--at", step).read_bytes())
        self.assertNotEqual(by_name, self.record("next.png", "--at", step + 1).read_bytes())

    def test_a_failure_leaves_the_old_file(self):
        old = self.write("picture.png", "precious")
        run = jvmscope("record", "-o", old, "--at", "gc:7", *demo("Frames"))
        self.assertEqual(run.returncode, 1)
        self.assertIn("gc:7", run.stderr)
        self.assertEqual([path.read_text() for path in self.folder.iterdir()], ["precious"])

    def test_a_missing_folder_is_named(self):
        run = jvmscope("record", "-o", self.folder / "nowhere/picture.png", *demo("Frames"))
        self.assertNotEqual(run.returncode, 0)
        self.assertIn("nowhere/picture.png", run.stderr)
