"""A recording's index may be missing, cut off or made up, and the file still gets a clear answer."""
import json
import struct
import zlib

from harness import PLAIN, ROOT, TestCase, jvmscope

OPENING_SIZE, HEADER = 12, struct.Struct("<4IQI")
PAST, KEYFRAME = 5, 6


def split(content):
    """Each block as the fields of its header and its packed bytes."""
    blocks, at = [], OPENING_SIZE
    while at < len(content):
        fields = list(HEADER.unpack_from(content, at))
        at += HEADER.size + 4
        blocks.append((fields, content[at:at + fields[1]]))
        at += fields[1]
    return blocks


class Index(TestCase):
    def opened(self, blocks, *options):
        content = self.opening
        for fields, packed in blocks:
            header = HEADER.pack(*fields)
            content += header + struct.pack("<I", zlib.crc32(header)) + packed
        return jvmscope("state", *options, self.write("changed.jvms", content), executable=PLAIN)

    def test_what_is_wrong_with_it_is_told_and_what_is_missing_is_done_without(self):
        file = self.folder / "run.jvms"
        self.output("record", "-o", file, "-Xmx32k", ROOT / "tests/samples/Sprint.java", executable=PLAIN)
        self.opening, blocks = file.read_bytes()[:OPENING_SIZE], split(file.read_bytes())
        keyframes = [index for index, (fields, _) in enumerate(blocks) if fields[0] == KEYFRAME]
        last, step = keyframes[-1], blocks[keyframes[-1]][0][4]

        bare = [block for block in blocks if block[0][0] not in (PAST, KEYFRAME)]
        for options in [], ["--at", step + 9, "--object", 1]:
            run = self.opened(blocks, *options)
            self.assertEqual((run.returncode, run.stdout), (0, self.opened(bare, *options).stdout))

        for count in last, last + 1:
            state = json.loads(self.opened(blocks[:count]).stdout)
            self.assertEqual((state["step"], state["end"]["reason"]), (step, "cut_off"))

        fields, packed = blocks[keyframes[0]]
        of_another_step = (fields[:4] + [step] + fields[5:], packed)
        misplaced = (blocks[last][0][:4] + [step + 1] + blocks[last][0][5:], blocks[last][1])
        for keyframe in of_another_step, misplaced:
            run = self.opened(blocks[:last] + [keyframe] + blocks[last + 1:], "--at", step + 9)
            self.assertEqual((run.returncode, run.stdout, run.stderr.count("\n")), (1, "", 1))
            self.assertIn("is damaged", run.stderr)
