"""A recording's index may be missing, cut off or made up, and the file still gets a clear answer."""
import json
import struct
import zlib

from harness import PLAIN, ROOT, TestCase, jvmscope

OPENING_SIZE, HEADER = 12, struct.Struct("<4IQI")
PAST, KEYFRAME, REPEAT = 5, 6, 7


def split(content):
    """Each block as the fields of its header and its packed bytes."""
    blocks, at = [], OPENING_SIZE
    while at < len(content):
        fields = list(HEADER.unpack_from(content, at))
        at += HEADER.size + 4
        blocks.append((fields, content[at:at + fields[1]]))
        at += fields[1]
    return blocks


def repeat(*numbers):
    """Such a block, as a zstd frame that is not compressed."""
    content = struct.pack(f"<{len(numbers)}I", *numbers)
    packed = b"\x28\xb5\x2f\xfd\x20" + bytes([len(content), len(content) << 3 | 1, 0, 0]) + content
    return [REPEAT, len(packed), len(content), 0, 0, zlib.crc32(packed)], packed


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
        keyframes = [index for index, (fields, _) in enumerate(blocks) if fields[0] == KEYFRAME and fields[3]]
        last, step = keyframes[-1], blocks[keyframes[-1]][0][4]

        bare = [block for block in blocks if block[0][0] not in (PAST, KEYFRAME, REPEAT)]
        for options in [], ["--at", step + 9, "--object", 1]:
            run = self.opened(blocks, *options)
            self.assertEqual((run.returncode, run.stdout), (0, self.opened(bare, *options).stdout))

        for count in last, last + 1:
            state = json.loads(self.opened(blocks[:count]).stdout)
            self.assertEqual((state["step"], state["end"]["reason"]), (step, "cut_off"))

        firsts = [index + 1 for index, (fields, _) in enumerate(blocks) if fields[0] == PAST]
        misplaced = (blocks[last][0][:4] + [step + 1] + blocks[last][0][5:], blocks[last][1])
        for index, block in (firsts[-1], blocks[firsts[0]]), (last, misplaced):
            run = self.opened(blocks[:index] + [block] + blocks[index + 1:], "--at", step + 9)
            self.assertEqual((run.returncode, run.stdout, run.stderr.count("\n")), (1, "", 1))
            self.assertIn("is damaged", run.stderr)

        doubling = [repeat(0, 1 << power) for power in range(30)]
        for added, message in (
            ([repeat(0, 0)], ""), ([repeat(0, 1)], "is damaged"), ([repeat(0)], "is damaged"),
            ([repeat(0xffffffff, 2)], "is damaged"), (doubling, "more than a recording may hold"),
        ):
            run = self.opened(blocks[:last] + added + blocks[last:], "--at", step + 9)
            self.assertEqual((run.returncode, run.stderr.count("\n")), (1, 1) if message else (0, 0))
            self.assertIn(message, run.stderr)

    def test_a_keyframe_of_many_blocks_is_read_ahead_and_one_bad_block_in_it_is_told(self):
        source = ROOT / "tests/samples/Rows.java"
        file = self.folder / "run.jvms"
        self.output("record", "-o", file, "-Xms64m", "-Xmx64m", source, executable=PLAIN)
        self.opening, blocks = file.read_bytes()[:OPENING_SIZE], split(file.read_bytes())
        parts = [index for index, (fields, _) in enumerate(blocks) if fields[0] == KEYFRAME]
        options = ["--at", blocks[parts[-1]][0][4] + 9, "--object", 19_000]
        self.assertGreater(len(parts), 32)
        bare = [block for block in blocks if block[0][0] not in (PAST, KEYFRAME, REPEAT)]
        run = self.opened(blocks, *options)
        self.assertEqual((run.returncode, run.stdout), (0, self.opened(bare, *options).stdout))

        fields, _ = blocks[max(index for index in parts if blocks[index][0][2] > 200_000)]
        fields[2] += 1
        run = self.opened(blocks, *options)
        self.assertEqual((run.returncode, run.stdout, run.stderr.count("\n")), (1, "", 1))
        self.assertIn("is damaged", run.stderr)
