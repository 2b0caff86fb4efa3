"""Makes small heap dumps in the HPROF format, with any graph of objects."""
import struct

OBJECT, NODE, NODES, STRING, TEXT, BYTES = range(16, 112, 16)
FIRST = 0x1000
NAMES = ("java/lang/Object", "Node", "[LNode;", "java/lang/String", "left", "right", "value", "coder",
         "first", "main", "Node.java")


def address(node):
    return 0 if node is None else FIRST + 16 * node


def dump_of(nodes, roots, id_size=8):
    """A node is a tuple of two neighbours, or a list of any number, which makes it an array."""
    def pack(form, *values):
        return struct.pack(">" + form.replace("A", {4: "I", 8: "Q"}[id_size]), *values)

    def record(tag, body):
        return pack("BII", tag, 0, len(body)) + body

    def name(text):
        return NAMES.index(text) + 1

    def class_dump(own, fields=(), statics=b"\0\0"):
        return (pack("BAI6AIH", 0x20, own, 0, OBJECT * (own != OBJECT), 0, 0, 0, 0, 0, 0, 0) + statics
                + pack("H", len(fields)) + b"".join(pack("AB", name(field), kind) for field, kind in fields))

    records = [record(1, pack("A", name(text)) + text.encode()) for text in NAMES]
    records += [record(2, pack("IAIA", n, 16 * n, 0, n)) for n in range(1, 5)]
    records.append(record(4, pack("4AIi", 1, name("main"), 0, name("Node.java"), 2, 7)))
    records.append(record(5, pack("IIIA", 1, 1, 1, 1)))
    heap = [class_dump(OBJECT), class_dump(NODES),
            class_dump(NODE, [("left", 2), ("right", 2)], pack("HABA", 1, name("first"), 2, TEXT)),
            class_dump(STRING, [("value", 2), ("coder", 8)]), pack("BA", 5, NODE),
            pack("BAIAIAB", 0x21, TEXT, 0, STRING, id_size + 1, BYTES, 0),
            pack("BAIIB", 0x23, BYTES, 0, 2, 8) + b"hi"]
    for node, targets in enumerate(nodes):
        head = (pack("BAIIA", 0x22, address(node), 0, len(targets), NODES) if isinstance(targets, list)
                else pack("BAIAI", 0x21, address(node), 0, NODE, 2 * id_size))
        heap.append(head + b"".join(pack("A", address(target)) for target in targets))
    heap += [pack("BAII", 3, address(root), 1, 0) for root in roots]
    records += [record(0x1C, b"".join(heap)), record(0x2C, b"")]
    return b"JAVA PROFILE 1.0.2\0" + pack("IQ", id_size, 0) + b"".join(records)


def random_graph(random, count):
    def any_node():
        return random.randrange(count) if random.random() < 0.75 else None
    nodes = [[any_node() for _ in range(random.randrange(4))] if random.random() < 0.2
             else (any_node(), any_node()) for _ in range(count)]
    return nodes, random.sample(range(count), 3)
