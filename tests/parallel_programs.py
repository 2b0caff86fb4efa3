"""Writes programs for compare_parallel.py, with other sizes, shapes and lifetimes for each seed.

Usage: parallel_programs.py FOLDER FIRST_SEED COUNT
"""
import random
import sys
from pathlib import Path

KB, MB = 1024, 1024 * 1024

TEMPLATE = """\
public class {name} {{
    static final class Node {{
        Object left, right, load;
    }}

    static byte[] block(int size) {{
        return new byte[size - 16];
    }}

    static Object[] array(int count, int size) {{
        Object[] blocks = new Object[count];
        for (int i = 0; i < count; i++) blocks[i] = block(size);
        return blocks;
    }}

    static Node list(int count, int size) {{
        Node head = null;
        for (int i = 0; i < count; i++) {{
            Node node = new Node();
            node.left = head;
            node.load = block(size);
            head = node;
        }}
        return head;
    }}

    static Node tree(int count, int size) {{
        if (count == 0) return null;
        Node node = new Node();
        node.load = block(size);
        node.left = tree(count / 2, size);
        node.right = tree((count - 1) / 2, size);
        return node;
    }}

    static void churn(int count, int size) {{
        for (int i = 0; i < count; i++) block(size);
    }}

    static void thin(Object[] blocks, int end, int stride) {{
        for (int i = 0; i < end; i += stride) blocks[i] = null;
    }}

    public static void main(String[] args) {{
        System.gc();
        Object[] kept = new Object[6];
        try {{
{statements}
        }} catch (OutOfMemoryError e) {{
            kept = null;
            System.out.println("out of memory");
        }}
        kept = null;
        System.gc();
    }}
}}
"""


class Writer:
    """Its amounts are in bytes."""

    def __init__(self, seed: int):
        self.random = random.Random(seed)
        young, ratio = self.random.choice([10, 12, 18, 24, 30]), self.random.choice([2, 3, 4, 6, 8])
        old = self.random.choice([20, 30, 40, 56])
        self.old, self.survivor = old * MB, young * MB // (ratio + 2)
        self.eden = young * MB - 2 * self.survivor
        self.flags = [f"-Xms{young + old}m", f"-Xmx{young + old}m", f"-Xmn{young}m",
                      f"-XX:SurvivorRatio={ratio}"]
        self.statements: list[str] = []

    def blocks(self, amount: float, sizes: tuple[int, ...] = (1, 3, 12, 20, 64, 200)) -> str:
        size = self.random.choice(sizes) * KB
        return f"{max(int(amount / size), 1)}, {size}"

    def keep(self, slot: int, amount: float) -> None:
        shape = self.random.choice(["array", "list", "tree"])
        self.statements.append(f"kept[{slot}] = {shape}({self.blocks(amount)});")

    def churn(self, least_edens: float, most_edens: float) -> None:
        amount = self.random.uniform(least_edens, most_edens) * self.eden
        self.statements.append(f"churn({self.blocks(amount, (4, 32, 100))});")

    def ageing(self) -> None:
        """Survivors grow old, and overflow in the order in which they are copied."""
        self.flags.append(f"-XX:MaxTenuringThreshold={self.random.choice([0, 1, 2, 3, 6, 15])}")
        for slot in range(4):
            self.keep(slot, self.random.uniform(0.1, 1.2) * self.survivor)
            self.churn(0.5, 2.5)
            if self.random.random() < 0.5:
                self.statements.append(f"kept[{self.random.randint(0, slot)}] = null;")

    def large(self) -> None:
        """From half of Eden on, what does not fit goes to Old."""
        for slot in range(6):
            size = int(self.random.uniform(0.2, 1.2) * self.eden)
            self.statements.append(f"kept[{slot % 2}] = block({size});")
            self.churn(0, 1.2)

    def dense_prefix(self) -> None:
        """Old has a little garbage at its bottom and much above, when full collections come."""
        self.flags += ["-XX:MaxTenuringThreshold=0", "-XX:-UseMaximumCompactionOnSystemGC"]
        count = self.old // 2 // (64 * KB)
        self.statements += [f"Object[] blocks = array({count}, {64 * KB});", "System.gc();"]
        for _ in range(4):
            end, stride = self.random.randint(1, count), self.random.randint(9, 40)
            self.statements.append(f"thin(blocks, {end}, {stride});")
            self.keep(0, self.random.uniform(0.02, 0.15) * self.old)
            self.statements.append("System.gc();")

    def crowded(self) -> None:
        """So much stays alive that young collections fail or are not tried, and memory may run out."""
        for slot in range(4):
            self.keep(slot, self.random.uniform(0.15, 0.4) * self.old)
            self.churn(0, 1)
        self.statements.append(f"kept[{self.random.randint(0, 3)}] = null;")
        self.churn(2, 4)

    def growing(self) -> None:
        """Old starts small, and grows only for what does not fit."""
        self.flags[0] = f"-Xms{(self.eden + 2 * self.survivor + self.old // 4) // MB}m"
        for slot in range(3):
            self.keep(slot, self.random.uniform(0.05, 0.25) * self.old)
            self.churn(0.5, 2)


def write(folder: Path, seed: int) -> Path:
    writer = Writer(seed)
    (writer.ageing, writer.large, writer.dense_prefix, writer.crowded, writer.growing)[seed % 5]()
    source = folder / f"Generated{seed}.java"
    source.with_suffix(".flags").write_text(" ".join(writer.flags) + "\n")
    statements = "\n".join(" " * 12 + statement for statement in writer.statements)
    source.write_text(TEMPLATE.format(name=source.stem, statements=statements))
    return source


if __name__ == "__main__":
    for each in range(int(sys.argv[2]), int(sys.argv[2]) + int(sys.argv[3])):
        print(write(Path(sys.argv[1]), each))
