"""Writes the tree of `jvmscope class --json` as `javap -v` would, to compare the two line by line.

Left out on both sides is what javap adds as Java source: declarations, annotations spelt out, and, outside
the constant pool, the comments that repeat an entry.
"""
import re
import struct

KEYWORDS = {0x1: "public", 0x2: "private", 0x4: "protected", 0x8: "static", 0x10: "final", 0x400: "abstract"}
PARAMETER_WORDS = {0x10: "final", 0x8000: "mandated", 0x1000: "synthetic"}
SUFFIXES = {"Integer": "", "Long": "l", "Float": "f", "Double": "d"}
JOINTS = {"Fieldref": ".", "Methodref": ".", "InterfaceMethodref": "."}
CONSTANT_TYPES = {"Integer": "int", "Long": "long", "Float": "float", "Double": "double", "String": "String"}
TARGET_WORDS = {
    "type_parameter_index": "param_index",
    "formal_parameter_index": "param_index",
    "supertype_index": "type_index",
    "throws_type_index": "type_index",
    "type_argument_index": "type_index",
    "exception_table_index": "exception_index",
}


class Item:
    def __init__(self, node):
        self.node = node
        self.name = node["name"]
        self.value = node.get("value", "")
        self.meaning = node.get("meaning", "")
        self.parts = [Item(part) for part in node.get("parts", ())]

    def __getitem__(self, name):
        return next(part for part in self.parts if part.name == name)

    def rows(self, name):
        return self[name].parts

    @property
    def number(self):
        return int(self.value.lstrip("#"), 0)


IGNORED = bytes(range(ord("!"))) + b"\x7f\"'?\\"
ESCAPE = re.compile(r"\\(u[0-9a-f]{4}|.)")
REAL = re.compile(r"(?<=Float|float|ouble)(-?\d+\.\d+(?:E-?\d+)?)([fd])$")


def bits_of(real):
    """Before Java 19, javap gives some numbers a digit more than they need."""
    return struct.pack(real[2], float(real[1])).hex()


def simplified(line):
    """Without spacing, quotes, escapes and all that is not plain ASCII, in which the two may differ."""
    line = line.encode("ascii", "ignore").translate(None, IGNORED).decode()
    return REAL.sub(bits_of, line) if line[-1:] in ("f", "d") else line


def unescaped(line):
    return ESCAPE.sub(lambda found: "" if found[1][0] in "utnrbf" else found[1], line)


# ---- Our side ----


class Writer:
    def __init__(self, tree, data):
        self.file = Item(tree)
        self.data = data
        self.pool = {int(entry.name.split()[0][1:]): entry for entry in self.file.rows("constant_pool")}

    def kind(self, index):
        return self.pool[index].parts[0].meaning

    def text(self, index):
        entry = self.pool[index.number]
        kind, last = entry.parts[0].meaning, entry.parts[-1]
        if kind in SUFFIXES:
            return (last.meaning or last.value) + SUFFIXES[kind]
        if kind == "Utf8":
            return last.meaning
        return self.operands(entry, meanings=True)

    def operands(self, entry, meanings):
        kind = entry.parts[0].meaning
        words = []
        for part in entry.parts[1:]:
            if part.name == "bootstrap_method_attr_index":
                words.append("#" + part.value)
            elif part.name == "reference_kind":
                words.append(part.meaning if meanings else part.value)
            else:
                words.append(self.text(part) if meanings else part.value)
        return (" " if meanings and kind == "MethodHandle" else JOINTS.get(kind, ":")).join(words)

    def flags(self, item):
        return f"flags: ({item.value}) {item.meaning}"

    def lines(self):
        file = self.file
        yield f"minor version: {file['minor_version'].value}"
        yield f"major version: {file['major_version'].value}"
        yield self.flags(file["access_flags"])
        yield from (f"{name}: {file[name].value}" for name in ("this_class", "super_class"))
        tables = ("interfaces", "fields", "methods", "attributes")
        yield ", ".join(f"{name}: {len(file.rows(name))}" for name in tables)
        for index, entry in self.pool.items():
            kind = self.kind(index)
            if kind == "Utf8" or kind in SUFFIXES:
                yield f"#{index} = {kind} {self.text(Item({'name': '', 'value': str(index)}))}"
            else:
                yield f"#{index} = {kind} {self.operands(entry, False)} // {self.operands(entry, True)}"
        for member in file.rows("fields") + file.rows("methods"):
            yield f"descriptor: {self.text(member['descriptor_index'])}"
            yield self.flags(member["access_flags"])
            yield from self.attributes(member)
        yield from self.attributes(file)

    def attributes(self, owner):
        for attribute in owner.rows("attributes"):
            name = attribute.name
            kind = re.sub(r"^Runtime(Inv|V)isible", "", name)
            write = getattr(self, re.sub(r"(?<!^)([A-Z])", r"_\1", kind).lower())
            first, *rest = write(attribute)
            yield f"{name}: {first}"
            yield from rest

    # Each of the following gives what follows the attribute's name, and then its other lines.

    def code(self, code):
        yield ""
        yield f"stack={code['max_stack'].value}, locals={code['max_locals'].value}"
        for instruction in code.rows("code"):
            yield from self.instruction(instruction)
        for row in code.rows("exception_table"):
            caught = f"Class {self.text(row['catch_type'])}" if row["catch_type"].number else "any"
            yield " ".join(part.value for part in row.parts[:3]) + " " + caught
        yield from self.attributes(code)

    def instruction(self, instruction):
        name = re.sub(r"wide (\w+)", r"\1_w", instruction.name)
        operands = [part for part in instruction.parts if part.name != "opcode"]
        if name.endswith("tableswitch"):
            jumps = operands[-1].parts
            yield name + " {"
            yield from (f"{key}: {jump.meaning}" for key, jump in enumerate(jumps, instruction["low"].number))
        elif name.endswith("lookupswitch"):
            yield name + " {"
            yield from (f"{pair['match'].value}: {pair['offset'].meaning}" for pair in operands[-1].parts)
        else:
            shown = operands[:2] if "invokeinterface" in name else operands
            words = (part.meaning if part.name in ("branch", "atype") else part.value for part in shown)
            yield name + " " + ", ".join(words)
            return
        yield f"default: {instruction['default'].meaning}"

    def constant_value(self, attribute):
        index = attribute.parts[2]
        yield f"{CONSTANT_TYPES[self.kind(index.number)]} {self.text(index)}"

    def verification_types(self, name, types):
        def spell(tag, operand=None):
            if not operand:
                return "this" if tag.meaning == "uninitializedThis" else tag.meaning
            return f"{tag.meaning} {self.text(operand) if tag.meaning == 'class' else operand.value}"

        return f"{name} = [ {', '.join(spell(*each.parts) for each in types)} ]"

    def stack_map_table(self, attribute):
        yield f"number_of_entries = {attribute['number_of_entries'].value}"
        for frame in attribute.rows("entries"):
            kind = frame.parts[0]
            yield f"frame_type = {kind.value} /* {kind.meaning} */"
            if kind.number >= 128:
                yield f"offset_delta = {frame['offset_delta'].value}"
            if kind.meaning == "full_frame":
                yield from (self.verification_types(name, frame.rows(name)) for name in ("locals", "stack"))
            elif kind.meaning == "append":
                yield self.verification_types("locals", frame.parts[2:])
            elif "stack_item" in kind.meaning:
                yield self.verification_types("stack", frame.parts[-1:])

    def exceptions(self, attribute):
        yield ""
        yield "throws " + ", ".join(self.text(row).replace("/", ".") for row in attribute.parts[3].parts)

    def inner_classes(self, attribute):
        yield ""
        for row in attribute.rows("classes"):
            inner, outer, name, flags = row.parts
            bits = flags.number & ~(0x400 if flags.number & 0x200 else 0)
            words = " ".join(word for bit, word in KEYWORDS.items() if bits & bit)
            named = f"{name.value}=" if name.number else ""
            yield f"{words} {named} {inner.value} {'of ' + outer.value if outer.number else ''};"

    def enclosing_method(self, attribute):
        yield f"{attribute['class_index'].value}.{attribute['method_index'].value}"

    def deprecated(self, _attribute):
        yield "true"

    synthetic = deprecated

    def signature(self, attribute):
        yield attribute.parts[2].value

    def source_file(self, attribute):
        yield self.text(attribute.parts[2])

    def line_number_table(self, attribute):
        yield ""
        yield from (f"line {row.parts[1].value}: {row.parts[0].value}" for row in attribute.parts[3].parts)

    def local_variable_table(self, attribute):
        yield ""
        for start, length, name, descriptor, slot in (row.parts for row in attribute.parts[3].parts):
            yield f"{start.value} {length.value} {slot.value} {self.text(name)} {self.text(descriptor)}"

    local_variable_type_table = local_variable_table

    def element_value(self, value):
        tag, *rest = value.parts
        if tag.meaning == "array":
            return "[" + ",".join(map(self.element_value, rest[1].parts)) + "]"
        if tag.meaning == "annotation":
            return "@" + self.annotation(rest[0])
        return chr(tag.number) + ".".join(part.value for part in rest)

    def annotation(self, annotation):
        pairs = (pair.parts for pair in annotation.rows("element_value_pairs"))
        values = ",".join(f"{name.value}={self.element_value(value)}" for name, value in pairs)
        return f"{annotation['type_index'].value}({values})"

    def annotations(self, owner):
        yield ""
        yield from (f"{i}: {self.annotation(row)}" for i, row in enumerate(owner.rows("annotations")))

    def parameter_annotations(self, attribute):
        yield ""
        for i, parameter in enumerate(attribute.rows("parameter_annotations")):
            yield f"parameter {i}:"
            yield from list(self.annotations(parameter))[1:]

    def type_annotations(self, attribute):
        yield ""
        for i, row in enumerate(attribute.rows("annotations")):
            words = [row["target_type"].meaning]
            for part in row.parts[1:-5]:
                if part.name == "table":
                    ranges = (", ".join(f"{p.name}={p.value}" for p in each.parts) for each in part.parts)
                    words.append("{" + "; ".join(ranges) + "}")
                elif part.name != "table_length":
                    words.append(f"{TARGET_WORDS.get(part.name, part.name)}={part.value}")
            steps = [
                kind.meaning + (f"({index.value})" if kind.meaning == "TYPE_ARGUMENT" else "")
                for kind, index in (step.parts for step in row.rows("path"))
            ]
            words += [f"location=[{', '.join(steps)}]"] if steps else []
            yield f"{i}: {self.annotation(row)}: {', '.join(words)}"

    def annotation_default(self, attribute):
        yield ""
        yield f"default_value: {self.element_value(attribute['default_value'])}"

    def bootstrap_methods(self, attribute):
        yield ""
        for i, row in enumerate(attribute.rows("bootstrap_methods")):
            yield f"{i}: {row.parts[0].value} {self.text(row.parts[0])}"
            yield from (f"{each.value} {self.text(each)}" for each in row.rows("bootstrap_arguments"))

    def method_parameters(self, attribute):
        yield ""
        for name, flags in (row.parts for row in attribute.rows("parameters")):
            words = (word for bit, word in PARAMETER_WORDS.items() if flags.number & bit)
            yield " ".join([self.text(name) if name.number else "<no name>", *words])

    def nest_host(self, attribute):
        yield "class " + self.text(attribute.parts[2])

    def nest_members(self, attribute):
        yield ""
        yield from map(self.text, attribute.rows("classes"))

    permitted_subclasses = nest_members

    def record(self, attribute):
        yield ""
        for component in attribute.rows("components"):
            yield f"descriptor: {self.text(component['descriptor_index'])}"
            yield from self.attributes(component)

    def module(self, attribute):
        def with_flags(row):
            return f"{row[0].value},{row[1].number:x}"

        yield ""
        yield with_flags(attribute.parts[2:])
        yield attribute["module_version_index"].value
        for name in ("requires", "exports", "opens", "uses_index", "provides"):
            yield str(len(attribute.rows(name)))
            for row in attribute.rows(name):
                if name == "uses_index":
                    yield row.value
                    continue
                yield row.parts[0].value if name == "provides" else with_flags(row.parts)
                last = row.parts[-1]
                yield from [last.value] if name == "requires" else (each.value for each in last.parts)

    def module_packages(self, attribute):
        yield ""
        yield from (row.value for row in attribute.rows("package_index"))

    def module_target(self, attribute):
        yield ""
        yield f"target_platform: {attribute.parts[2].value}"

    def module_hashes(self, attribute):
        yield ""
        yield f"algorithm: {attribute['algorithm_index'].value}"
        yield attribute["hashes_count"].value
        for name, length, digest in (row.parts for row in attribute.rows("hashes")):
            start = digest.node["offset"]
            yield from (name.value, f"hash_length: {length.value}")
            yield f"hash: [{self.data[start:start + digest.node['size']].hex()}]"


def lines_of_tree(tree, data):
    return [simplified(line) for line in Writer(tree, data).lines()]


# ---- javap's side ----

HEADINGS = re.compile(
    r"Constant pool:|[{}]|Exception table:|from +to +target type|Start +Length .*|Name +Flags"
    r"|Method arguments:"
)
WHOLE = re.compile(r"#\d+ = |ConstantValue: |#\d+ (?!\s)")
ADDITION = re.compile(r"\s// .*|, args_size=\d+")
ANNOTATION = re.compile(r"\d+: #\d+\(|default_value: ")


def lines_of_javap(text):
    lines = text.split("\n")
    lines = lines[next(i for i, line in enumerate(lines) if line.startswith("  minor version")):]
    found = []
    spelt_below = None  # an annotation is spelt out on the lines below it that are indented further
    for line, following in zip(lines, lines[1:] + [""]):
        bare = line.strip()
        indent = len(line) - len(line.lstrip())
        if spelt_below is not None and indent > spelt_below:
            continue
        spelt_below = indent if ANNOTATION.match(bare) else None
        if not bare or HEADINGS.fullmatch(bare) or following.startswith("    descriptor: "):
            continue
        if not WHOLE.match(bare):
            bare = ADDITION.sub("", bare)
        found.append(simplified(unescaped(bare)))
    return found


def split_classes(text):
    """What javap has printed for each of several classes."""
    return re.split(r"(?m)^Classfile ", text)[1:]
