"""Slides as a projector of 1280x720 shows them. test_course.py holds the course itself to that."""
import html
import json
import re

from harness import PLAIN, TestCase
from test_course import compiled


class Projector(TestCase):
    def lesson(self, program, *stops):
        lesson = {"title": "t", "program": str(compiled(17) / f"{program}.class"), "stops": stops}
        return self.write("lesson.json", json.dumps(lesson))

    def sizes(self, lesson, stop, *options):
        """Of each text of the slide, in pixels."""
        still = self.folder / "still.svg"
        options = ["--size", "1280x720", "--stop", stop, *options]
        self.output("lesson", "-o", still, *options, lesson, executable=PLAIN)
        drawing = still.read_text()
        scale = 1280 / float(re.search(r'viewBox="0 0 ([\d.]+)', drawing)[1])
        texts = re.findall(r'<text [^>]*font-size="([\d.]+)".*?>(.*?)</text>', drawing)
        return {html.unescape(text).strip(): float(size) * scale for size, text in texts}

    def test_the_zoom_enlarges_the_code(self):
        lesson = compiled(17) / "operand-stack.json"
        usual, zoomed = self.sizes(lesson, 6), self.sizes(lesson, 6, "--zoom", "1.5")
        self.assertGreaterEqual(min(usual.values()), 16)
        for code in "int", "iadd":
            self.assertAlmostEqual(zoomed[code] / usual[code], 1.5, delta=0.1)

    def test_a_panel_scrolls_to_its_ring_and_cuts_no_kind_of_constant(self):
        stop = {"panels": ["source", "constants"], "highlight": "constant 23", "caption": "c"}
        self.assertIn("InterfaceMethodref", self.sizes(self.lesson("Dispatch", stop), 1))

    def test_the_check_lists_what_is_hard_to_read_and_passes(self):
        crowded = ["source", "bytecode", "constants", "class"]
        lesson = self.lesson(
            "Dispatch",
            {"panels": ["source"], "caption": "c"},
            {"zoom": 0.5, "caption": "c"},
            {"panels": crowded, "caption": "c"},
        )
        flaws = self.output("lesson", "--check", lesson, executable=PLAIN).partition("1280x720")[2]
        self.assertNotIn(" 1. [", flaws)
        self.assertRegex(flaws, r" 2\. \[zh\] .* is only 8 pixels high")
        self.assertRegex(flaws, r" 3\. \[en\] .* has no room to be shown whole")
