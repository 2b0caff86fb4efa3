"""The includes of src/ go only downwards, by the table in make/layers.mk."""
import graphlib
import re
from collections import defaultdict

from harness import ROOT, TestCase

SOURCES = ROOT / "src"
USES = {}
for layer, row in re.findall(r"^USES_(\w+) :=(.*)$", (ROOT / "make/layers.mk").read_text(), re.MULTILINE):
    USES[layer] = re.sub(r"\$\(USES_(\w+)\)", lambda other: " ".join(USES[other[1]]), row).split()
WITH_CYCLES = ("vm",)  # the parts of a JVM need each other


def includes():
    """Pairs of paths below src/: a file, and one that it includes."""
    for path in sorted(SOURCES.rglob("*.[ch]")):
        for name in re.findall(r'^#include "(.+/.+)"', path.read_text(), re.MULTILINE):
            yield path.relative_to(SOURCES), (SOURCES / name).relative_to(SOURCES)


class Layers(TestCase):
    def test_the_table_has_every_layer_after_those_that_it_uses(self):
        self.assertEqual(sorted(USES), sorted(path.name for path in SOURCES.iterdir()))
        for index, (layer, below) in enumerate(USES.items()):
            self.assertLessEqual(set(below), set(list(USES)[:index]), layer)

    def test_no_include_goes_upwards(self):
        upwards = [
            f"{file} includes {header}"
            for file, header in includes()
            if header.parts[0] not in (file.parts[0], *USES[file.parts[0]])
        ]
        self.assertEqual(upwards, [])

    def test_only_the_desktop_shell_knows_sdl(self):
        folders = {
            str(path.parent.relative_to(SOURCES))
            for path in SOURCES.rglob("*.[ch]")
            if re.search(r"^#include <(SDL|fontconfig)", path.read_text(), re.MULTILINE)
        }
        self.assertEqual(folders, {"app/desktop"})

    def test_no_folders_include_each_other(self):
        folders = defaultdict(set)
        for file, header in includes():
            if file.parent != header.parent and file.parts[0] not in WITH_CYCLES:
                folders[str(file.parent)].add(str(header.parent))
        try:
            graphlib.TopologicalSorter(folders).prepare()
        except graphlib.CycleError as error:
            self.fail(" is included by ".join(error.args[1]))
