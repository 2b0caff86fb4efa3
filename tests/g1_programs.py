"""Writes programs for compare_g1.py, with other sizes, region sizes and lifetimes for each seed.

Usage: g1_programs.py FOLDER FIRST_SEED COUNT

HotSpot repeats itself only if each marking is over before the next pause, so the programs sleep after each.
The sizes of its TLABs follow from all that was allocated before, down to a system property. So the programs
first let the JDK make its own objects, and collect twice. Then each pause must come at the very allocation
at which HotSpot's does, which they print, unless the number of free regions decides that.
"""
import random
import sys
from pathlib import Path

KB, MB = 1024, 1024 * 1024
HEADER = 16
NAP_MILLISECONDS = 150

TEMPLATE = """\
import java.lang.management.*;

public class {name} {{
    static long sum, pauses;
    static final long[] SUM_AT_PAUSE = new long[1000];
    static final GarbageCollectorMXBean YOUNG = ManagementFactory.getGarbageCollectorMXBeans().get(0);

    static byte[] block(int size) throws InterruptedException {{
        byte[] block = new byte[size - {header}];
        sum += size;
        if (YOUNG.getCollectionCount() != pauses) {{
            pauses = YOUNG.getCollectionCount();
            SUM_AT_PAUSE[(int) pauses] = sum;
            Thread.sleep({nap});
        }}
        return block;
    }}

    static byte[][] keep(int count, int size) throws InterruptedException {{
        byte[][] kept = new byte[count][];
        for (int i = 0; i < count; i++) kept[i] = block(size);
        return kept;
    }}

    static void churn(int count, int size) throws InterruptedException {{
        for (int i = 0; i < count; i++) block(size);
    }}

    static void thin(byte[][] kept, int stride) {{
        for (int i = 0; i < kept.length; i++) if (i % stride != 0) kept[i] = null;
    }}

    public static void main(String[] args) throws InterruptedException {{
        keep(1, {header});
        Thread.sleep(1);
        System.gc();
        System.gc();
{statements}
        System.out.println(sum);
    }}
}}
"""


class Writer:
    """Its amounts are in regions."""

    def __init__(self, seed: int):
        self.random = random.Random(seed)
        self.region = self.random.choice([1, 1, 2, 4]) * MB
        self.heap = self.random.choice([48, 64, 80, 96])
        self.young = self.random.randint(6, self.heap // 4)
        self.block = self.region // self.random.choice([8, 16, 32, 64, 256, 2048])
        self.flags = [f"-XX:G1HeapRegionSize={self.region // MB}m"] + [
            f"{flag}{count * self.region // MB}m"
            for flag, count in (("-Xms", self.heap), ("-Xmx", self.heap), ("-Xmn", self.young))
        ]
        self.statements: list[str] = []
        self.nap = 0

    def blocks(self, regions: float) -> str:
        return f"{int(regions * self.region / self.block)}, {self.block}"

    def churn(self, least_edens: float, most_edens: float) -> None:
        edens = self.random.uniform(least_edens, most_edens)
        self.statements.append(f"churn({self.blocks(edens * self.young)});")

    def ageing(self) -> None:
        self.flags.append(f"-XX:MaxTenuringThreshold={self.random.choice([1, 2, 3, 6, 15])}")
        self.flags.append(f"-XX:SurvivorRatio={self.random.choice([3, 8])}")
        for group in range(3):
            blocks = self.blocks(self.random.uniform(0.1, 4))
            self.statements.append(f"byte[][] kept{group} = keep({blocks});")
            self.churn(0.5, 2.5)
            if self.random.random() < 0.5:
                self.statements.append(f"kept{self.random.randint(0, group)} = null;")

    def humongous(self) -> None:
        for index in range(5):
            size = int(self.random.uniform(0.45, 3.6) * self.region)
            self.statements.append(f"byte[] large{index} = block({size});")
            self.churn(0, 1.2)
            if self.random.random() < 0.6:
                self.statements.append(f"large{self.random.randint(0, index)} = null;")
        self.churn(1, 2)

    def mixed(self) -> None:
        threshold = self.random.choice([30, 45])
        self.nap = NAP_MILLISECONDS
        self.flags += ["-XX:MaxTenuringThreshold=0", "-XX:-G1UseAdaptiveIHOP"]
        self.flags.append(f"-XX:InitiatingHeapOccupancyPercent={threshold}")
        regions = self.heap * threshold / 100 + self.random.uniform(2, 6)
        self.statements.append(f"byte[][] kept = keep({self.blocks(regions)});")
        self.statements.append(f"thin(kept, {self.random.choice([2, 4, 8, 100000])});")
        self.churn(5, 9)

    def crowded(self) -> None:
        """So much stays alive that G1 pauses preventively, and that full collections may follow."""
        self.nap = NAP_MILLISECONDS
        self.flags += ["-XX:MaxTenuringThreshold=0", "-XX:-G1UseAdaptiveIHOP"]
        regions = self.heap * self.random.uniform(0.7, 0.93)
        self.statements.append(f"byte[][] kept = keep({self.blocks(regions)});")
        self.churn(1, 3)
        self.statements.append(f"thin(kept, {self.random.choice([2, 5])});")
        self.statements.append(self.random.choice(["System.gc();", ""]))
        self.churn(2, 5)


def write(folder: Path, seed: int) -> Path:
    writer = Writer(seed)
    kind = (writer.ageing, writer.humongous, writer.mixed, writer.crowded)[seed % 4]
    kind()
    if kind != writer.crowded:
        writer.statements.append("for (int i = 1; i <= pauses; i++) System.out.println(SUM_AT_PAUSE[i]);")
    source = folder / f"Generated{seed}.java"
    source.with_suffix(".flags").write_text(" ".join(writer.flags) + "\n")
    source.write_text(
        TEMPLATE.format(
            name=source.stem,
            header=HEADER,
            nap=writer.nap,
            statements="\n".join(" " * 8 + statement for statement in writer.statements),
        )
    )
    return source


if __name__ == "__main__":
    for each in range(int(sys.argv[2]), int(sys.argv[2]) + int(sys.argv[3])):
        print(write(Path(sys.argv[1]), each))
