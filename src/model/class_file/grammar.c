/* The file as a whole, its constant pool and its instructions (JVMS 4.1, 4.4 to 4.6, 6.5). */
#include "model/class_file/notation.h"

/* clang-format off */

/* ---- The constant pool ---- */

static const Variant reference_kinds[] = {
    {"REF_getField", 1, 1, NULL, NULL},      {"REF_getStatic", 2, 2, NULL, NULL},
    {"REF_putField", 3, 3, NULL, NULL},      {"REF_putStatic", 4, 4, NULL, NULL},
    {"REF_invokeVirtual", 5, 5, NULL, NULL}, {"REF_invokeStatic", 6, 6, NULL, NULL},
    {"REF_invokeSpecial", 7, 7, NULL, NULL}, {"REF_newInvokeSpecial", 8, 8, NULL, NULL},
    {"REF_invokeInterface", 9, 9, NULL, NULL}, {0}};

#define NAME_AND_TYPE INDEX("name_and_type_index", TAG_BIT(NAME_AND_TYPE), N_("The entry with its name and its type."))

static const ItemFormat named[] = {UTF8("name_index", NAME_HELP), {0}};
static const ItemFormat member_reference[] = {
    INDEX("class_index", TAG_BIT(CLASS), N_("The class in which the search for this member starts.")), NAME_AND_TYPE, {0}};
static const ItemFormat dynamic[] = {
    {"bootstrap_method_attr_index", FORM_BOOTSTRAP, 2, N_("The row of BootstrapMethods that says how to link it."), {0}},
    NAME_AND_TYPE, {0}};

#define KIND(tag, name, items, joint) {name, CONSTANT_##tag, CONSTANT_##tag, items, joint}
static const Variant constant_kinds[] = {
    KIND(UTF8, "Utf8", ITEMS(
        U2("length", N_("How many bytes the text has. So a name or a string literal can have 65,535 at most.")),
        {"bytes", FORM_TEXT, 0, N_("Text in modified UTF-8. A Chinese character takes three bytes."), {0}}), NULL),
    KIND(INTEGER, "Integer", ITEMS({"bytes", FORM_SIGNED, 4, NULL, {0}}), NULL),
    KIND(FLOAT, "Float", ITEMS({"bytes", FORM_REAL, 4, NULL, {0}}), NULL),
    KIND(LONG, "Long", ITEMS({"high_bytes, low_bytes", FORM_SIGNED, 8, NULL, {0}}), NULL),
    KIND(DOUBLE, "Double", ITEMS({"high_bytes, low_bytes", FORM_REAL, 8, NULL, {0}}), NULL),
    KIND(CLASS, "Class", named, NULL),
    KIND(STRING, "String", ITEMS(UTF8("string_index", N_("The entry with the string's characters."))), NULL),
    KIND(FIELDREF, "Fieldref", member_reference, "."),
    KIND(METHODREF, "Methodref", member_reference, "."),
    KIND(INTERFACE_METHODREF, "InterfaceMethodref", member_reference, "."),
    KIND(NAME_AND_TYPE, "NameAndType", ITEMS(UTF8("name_index", NAME_HELP), UTF8("descriptor_index", DESCRIPTOR_HELP)), ":"),
    KIND(METHOD_HANDLE, "MethodHandle", ITEMS(
        TAG("reference_kind", reference_kinds, N_("Which instruction the handle behaves like.")),
        INDEX("reference_index", MEMBER_TAGS, N_("The field or the method that the handle stands for."))), " "),
    KIND(METHOD_TYPE, "MethodType", ITEMS(UTF8("descriptor_index", DESCRIPTOR_HELP)), NULL),
    KIND(DYNAMIC, "Dynamic", dynamic, ":"),
    KIND(INVOKE_DYNAMIC, "InvokeDynamic", dynamic, ":"),
    KIND(MODULE, "Module", named, NULL),
    KIND(PACKAGE, "Package", named, NULL),
    {0}};

/* ---- The class and its members ---- */

static const FlagName class_flags[] = {
    {0x1, "ACC_PUBLIC"}, {0x10, "ACC_FINAL"}, {0x20, "ACC_SUPER"}, {0x200, "ACC_INTERFACE"}, {0x400, "ACC_ABSTRACT"},
    {0x1000, "ACC_SYNTHETIC"}, {0x2000, "ACC_ANNOTATION"}, {0x4000, "ACC_ENUM"}, {0x8000, "ACC_MODULE"}, {0}};
static const FlagName field_flags[] = {
    {0x1, "ACC_PUBLIC"}, {0x2, "ACC_PRIVATE"}, {0x4, "ACC_PROTECTED"}, {0x8, "ACC_STATIC"}, {0x10, "ACC_FINAL"},
    {0x40, "ACC_VOLATILE"}, {0x80, "ACC_TRANSIENT"}, {0x1000, "ACC_SYNTHETIC"}, {0x4000, "ACC_ENUM"}, {0}};
static const FlagName method_flags[] = {
    {0x1, "ACC_PUBLIC"}, {0x2, "ACC_PRIVATE"}, {0x4, "ACC_PROTECTED"}, {0x8, "ACC_STATIC"}, {0x10, "ACC_FINAL"},
    {0x20, "ACC_SYNCHRONIZED"}, {0x40, "ACC_BRIDGE"}, {0x80, "ACC_VARARGS"}, {0x100, "ACC_NATIVE"},
    {0x400, "ACC_ABSTRACT"}, {0x800, "ACC_STRICT"}, {0x1000, "ACC_SYNTHETIC"}, {0}};

#define MEMBER(name, names) {name, FORM_MEMBER, 0, NULL, {ITEMS( \
    FLAGS("access_flags", names), UTF8("name_index", NAME_HELP), UTF8("descriptor_index", DESCRIPTOR_HELP), ATTRIBUTES)}}

const ItemFormat class_file_format = GROUP("ClassFile", NULL,
    {"magic", FORM_MAGIC, 4, N_("Every class file begins with these four bytes. A JVM refuses one that does not."), {0}},
    U2("minor_version", N_("Usually 0. It is 65535 if the class uses preview features.")),
    {"major_version", FORM_VERSION, 2, N_("The version of the format. A JVM refuses one that is newer than itself."), {0}},
    U2("constant_pool_count", N_("One more than the entries of the constant pool, since they count from 1.")),
    {"constant_pool", FORM_POOL, 0, N_("All the numbers, strings and names that the class uses. The rest of the file refers to them by index."),
     {ITEMS({"cp_info", FORM_ENTRY, 0, NULL, {ITEMS(TAG("tag", constant_kinds, N_("The kind of entry, which decides how many bytes follow.")))}})}},
    FLAGS("access_flags", class_flags),
    INDEX("this_class", TAG_BIT(CLASS), N_("The class that this file defines.")),
    INDEX("super_class", TAG_BIT(CLASS) | TAG_BIT(UNUSED), N_("Its superclass. Only Object and a module have none, and 0 here.")),
    TABLE("interfaces_count", "interfaces", N_("The interfaces that it implements directly."),
          INDEX("interface", TAG_BIT(CLASS), NULL)),
    TABLE("fields_count", "fields", N_("The fields that this class declares. Inherited ones are in the file of their own class."),
          MEMBER("field_info", field_flags)),
    TABLE("methods_count", "methods", N_("The methods that this class declares. <init> is a constructor, and <clinit> the static initialiser."),
          MEMBER("method_info", method_flags)),
    ATTRIBUTES);

const ItemFormat unreadable_format = {
    "?", FORM_UNREADABLE, 0, N_("These bytes do not fit the format. A count, a length or a tag before them is wrong."), {0}};

/* ---- Instructions ---- */

const ItemFormat instruction_format = {"instruction", FORM_INSTRUCTION, 0, NULL, {0}};
const ItemFormat opcode_format = {"opcode", FORM_OPCODE, 1, NULL, {0}};

static const Variant array_types[] = {
    {"boolean", 4, 4, NULL, NULL}, {"char", 5, 5, NULL, NULL},  {"float", 6, 6, NULL, NULL}, {"double", 7, 7, NULL, NULL},
    {"byte", 8, 8, NULL, NULL},    {"short", 9, 9, NULL, NULL}, {"int", 10, 10, NULL, NULL}, {"long", 11, 11, NULL, NULL}, {0}};

#define CONSTANT_HELP N_("The entry of the constant pool that this instruction uses.")
#define POOL_INDEX(kinds) INDEX("index", kinds, CONSTANT_HELP)
#define VALUE(size) {"value", FORM_SIGNED, size, N_("The number itself, in two's complement."), {0}}
#define SLOT(size) {"index", FORM_NUMBER, size, N_("The slot of a local variable."), {0}}
#define BRANCH(name, size) {name, FORM_BRANCH, size, N_("How far to jump, in bytes from the start of this instruction."), {0}}
#define KEY(name, help) {name, FORM_SIGNED, 4, help, {0}}
#define ZERO(size) {"0", FORM_NUMBER, size, N_("Always zero."), {0}}
#define PADDING {"padding", FORM_BYTES, 0, N_("Filling, so that the table starts at a multiple of four."), {0}}

static const ItemFormat *const operands[] = {
    [OPERANDS_BYTE] = ITEMS(VALUE(1)),
    [OPERANDS_SHORT] = ITEMS(VALUE(2)),
    [OPERANDS_LOCAL] = ITEMS(SLOT(1)),
    [OPERANDS_INCREMENT] = ITEMS(SLOT(1), VALUE(1)),
    [OPERANDS_BRANCH] = ITEMS(BRANCH("branch", 2)),
    [OPERANDS_BRANCH_WIDE] = ITEMS(BRANCH("branch", 4)),
    [OPERANDS_ARRAY_TYPE] = ITEMS(TAG("atype", array_types, N_("The type of the array's elements."))),
    [OPERANDS_CONSTANT_BYTE] = ITEMS({"index", FORM_CONSTANT, 1, CONSTANT_HELP, {.tags = LOADABLE_TAGS}}),
    [OPERANDS_CONSTANT] = ITEMS(POOL_INDEX(LOADABLE_TAGS)),
    [OPERANDS_FIELD] = ITEMS(POOL_INDEX(TAG_BIT(FIELDREF))),
    [OPERANDS_METHOD] = ITEMS(POOL_INDEX(TAG_BIT(METHODREF) | TAG_BIT(INTERFACE_METHODREF))),
    [OPERANDS_INTERFACE_METHOD] = ITEMS(POOL_INDEX(TAG_BIT(INTERFACE_METHODREF)),
                                        U1("count", N_("How many slots the receiver and the arguments take.")), ZERO(1)),
    [OPERANDS_CALL_SITE] = ITEMS(POOL_INDEX(TAG_BIT(INVOKE_DYNAMIC)), ZERO(2)),
    [OPERANDS_CLASS] = ITEMS(POOL_INDEX(TAG_BIT(CLASS))),
    [OPERANDS_DIMENSIONS] = ITEMS(POOL_INDEX(TAG_BIT(CLASS)), U1("dimensions", N_("How many lengths are on the operand stack."))),
};

static const ItemFormat wide_local[] = {SLOT(2), {0}}, wide_increment[] = {SLOT(2), VALUE(2), {0}};
static const ItemFormat table_switch[] = {
    PADDING, BRANCH("default", 4), KEY("low", N_("The lowest key.")), KEY("high", N_("The highest key.")),
    ROWS("jump_offsets", N_("A jump for each key from the lowest to the highest, so no search is needed."), BRANCH("offset", 4)), {0}};
static const ItemFormat lookup_switch[] = {
    PADDING, BRANCH("default", 4), U4("npairs", COUNT_HELP),
    ROWS("pairs", N_("Keys in rising order, each with its jump."),
         GROUP("pair", NULL, KEY("match", NULL), BRANCH("offset", 4))), {0}};

/* clang-format on */

const ItemFormat *operand_formats(Opcode opcode, bool is_wide) {
    OperandForm form = opcode_info[opcode].operands;
    if (form == OPERANDS_SWITCH) return opcode == OP_tableswitch ? table_switch : lookup_switch;
    return !is_wide ? operands[form] : opcode == OP_iinc ? wide_increment : wide_local;
}

const Variant *variant_of(const ItemFormat *tag, uint64_t value) {
    for (const Variant *variant = tag->variants; variant->name; variant++)
        if (value >= variant->first && value <= variant->last) return variant;
    return NULL;
}
