/* The attributes of JVMS 4.7, and the three that the JDK's own modules have. */
#include "model/class_file/notation.h"

/* clang-format off */

const ItemFormat attribute_header[] = {
    UTF8("attribute_name_index", N_("The attribute's name, which says how its bytes are to be read.")),
    U4("attribute_length", N_("How many bytes follow. With it an unknown attribute can be skipped.")), {0}};

#define CLASS(name, help) INDEX(name, TAG_BIT(CLASS), help)
#define OPTIONAL(name, kind, help) INDEX(name, TAG_BIT(kind) | TAG_BIT(UNUSED), help)
#define CLASSES(count, name) TABLE(count, name, NULL, CLASS("class", NULL))
#define START_PC PC("start_pc", N_("The first instruction that this row is about."))
#define LENGTH U2("length", N_("For how many bytes of code it holds."))
#define SLOT U2("index", N_("The slot of a local variable."))
#define SIGNATURE_HELP N_("The type with its generics, which the descriptor has lost. The compiler and reflection read it; the JVM does not.")

/* ---- Stack maps ---- */

static const Variant verification_types[] = {
    {"top", 0, 0, NULL, NULL},    {"int", 1, 1, NULL, NULL},  {"float", 2, 2, NULL, NULL},
    {"double", 3, 3, NULL, NULL}, {"long", 4, 4, NULL, NULL}, {"null", 5, 5, NULL, NULL},
    {"uninitializedThis", 6, 6, NULL, NULL},
    {"class", 7, 7, ITEMS(CLASS("cpool_index", NULL)), " "},
    {"uninitialized", 8, 8, ITEMS(PC("offset", N_("The new instruction that made the object, whose constructor has not run yet."))), " "},
    {0}};

#define TYPE(name) GROUP(name, N_("The type that the verifier may count on in this place. top means that it is unusable."), \
                         TAG("tag", verification_types, NULL))
#define DELTA U2("offset_delta", N_("The distance from the frame before, less one; for the first, the pc itself."))

static const Variant frame_types[] = {
    {"same", 0, 63, NULL, NULL},
    {"same_locals_1_stack_item", 64, 127, ITEMS(TYPE("stack")), NULL},
    {"same_locals_1_stack_item_frame_extended", 247, 247, ITEMS(DELTA, TYPE("stack")), NULL},
    {"chop", 248, 250, ITEMS(DELTA), NULL},
    {"same_frame_extended", 251, 251, ITEMS(DELTA), NULL},
    {"append", 252, 252, ITEMS(DELTA, TYPE("local")), NULL},
    {"append", 253, 253, ITEMS(DELTA, TYPE("local"), TYPE("local")), NULL},
    {"append", 254, 254, ITEMS(DELTA, TYPE("local"), TYPE("local"), TYPE("local")), NULL},
    {"full_frame", 255, 255, ITEMS(DELTA, TABLE("number_of_locals", "locals", NULL, TYPE("local")),
                                   TABLE("number_of_stack_items", "stack", NULL, TYPE("stack"))), NULL},
    {0}};

/* ---- Annotations ---- */

/* These refer to each other. */
static const ItemFormat element_value[2], annotation[4];

#define VALUE(name) {name, FORM_GROUP, 0, N_("The value of one element of an annotation."), {element_value}}
#define ANNOTATION(name) {name, FORM_GROUP, 0, NULL, {annotation}}
#define ANNOTATION_ITEMS \
    UTF8("type_index", N_("The annotation's interface, as a descriptor.")), \
    TABLE("num_element_value_pairs", "element_value_pairs", N_("The elements that are given a value here."), \
          GROUP("pair", NULL, UTF8("element_name_index", NAME_HELP), VALUE("value")))
#define CONSTANT_VALUE(name, tag, kind) {name, tag, tag, ITEMS(INDEX("const_value_index", TAG_BIT(kind), NULL)), " "}

static const Variant value_kinds[] = {
    CONSTANT_VALUE("byte", 'B', INTEGER), CONSTANT_VALUE("char", 'C', INTEGER),  CONSTANT_VALUE("double", 'D', DOUBLE),
    CONSTANT_VALUE("float", 'F', FLOAT),  CONSTANT_VALUE("int", 'I', INTEGER),   CONSTANT_VALUE("long", 'J', LONG),
    CONSTANT_VALUE("short", 'S', INTEGER), CONSTANT_VALUE("boolean", 'Z', INTEGER), CONSTANT_VALUE("String", 's', UTF8),
    {"enum", 'e', 'e', ITEMS(UTF8("type_name_index", DESCRIPTOR_HELP), UTF8("const_name_index", NAME_HELP)), " "},
    {"class", 'c', 'c', ITEMS(UTF8("class_info_index", DESCRIPTOR_HELP)), " "},
    {"annotation", '@', '@', ITEMS(ANNOTATION("annotation_value")), " "},
    {"array", '[', '[', ITEMS(TABLE("num_values", "values", NULL, VALUE("value"))), " "},
    {0}};

static const ItemFormat element_value[2] = {TAG("tag", value_kinds, N_("A letter for the kind of value.")), {0}};
static const ItemFormat annotation[4] = {ANNOTATION_ITEMS, {0}};

#define TARGET(name, tag, items) {name, tag, tag, items, NULL}
#define PLACE_HELP N_("Which one is annotated, counted from 0.")
#define OFFSET PC("offset", N_("The instruction whose type is annotated."))

static const ItemFormat type_parameter[] = {U1("type_parameter_index", PLACE_HELP), {0}};
static const ItemFormat type_bound[] = {U1("type_parameter_index", PLACE_HELP), U1("bound_index", PLACE_HELP), {0}};
static const ItemFormat variable_ranges[] = {TABLE("table_length", "table", NULL, GROUP("range", NULL, START_PC, LENGTH, SLOT)), {0}};
static const ItemFormat expression[] = {OFFSET, {0}};
static const ItemFormat type_argument[] = {OFFSET, U1("type_argument_index", PLACE_HELP), {0}};

static const Variant target_types[] = {
    TARGET("CLASS_TYPE_PARAMETER", 0x00, type_parameter),
    TARGET("METHOD_TYPE_PARAMETER", 0x01, type_parameter),
    TARGET("CLASS_EXTENDS", 0x10, ITEMS(U2("supertype_index", N_("Which interface is annotated, or 65535 for the superclass.")))),
    TARGET("CLASS_TYPE_PARAMETER_BOUND", 0x11, type_bound),
    TARGET("METHOD_TYPE_PARAMETER_BOUND", 0x12, type_bound),
    TARGET("FIELD", 0x13, NULL),
    TARGET("METHOD_RETURN", 0x14, NULL),
    TARGET("METHOD_RECEIVER", 0x15, NULL),
    TARGET("METHOD_FORMAL_PARAMETER", 0x16, ITEMS(U1("formal_parameter_index", PLACE_HELP))),
    TARGET("THROWS", 0x17, ITEMS(U2("throws_type_index", PLACE_HELP))),
    TARGET("LOCAL_VARIABLE", 0x40, variable_ranges),
    TARGET("RESOURCE_VARIABLE", 0x41, variable_ranges),
    TARGET("EXCEPTION_PARAMETER", 0x42, ITEMS(U2("exception_table_index", PLACE_HELP))),
    TARGET("INSTANCEOF", 0x43, expression),
    TARGET("NEW", 0x44, expression),
    TARGET("CONSTRUCTOR_REFERENCE", 0x45, expression),
    TARGET("METHOD_REFERENCE", 0x46, expression),
    TARGET("CAST", 0x47, type_argument),
    TARGET("CONSTRUCTOR_INVOCATION_TYPE_ARGUMENT", 0x48, type_argument),
    TARGET("METHOD_INVOCATION_TYPE_ARGUMENT", 0x49, type_argument),
    TARGET("CONSTRUCTOR_REFERENCE_TYPE_ARGUMENT", 0x4a, type_argument),
    TARGET("METHOD_REFERENCE_TYPE_ARGUMENT", 0x4b, type_argument),
    {0}};

static const Variant path_kinds[] = {
    TARGET("ARRAY", 0, NULL), TARGET("INNER_TYPE", 1, NULL), TARGET("WILDCARD", 2, NULL), TARGET("TYPE_ARGUMENT", 3, NULL), {0}};

#define ANNOTATIONS TABLE("num_annotations", "annotations", NULL, ANNOTATION("annotation"))

static const ItemFormat annotations[] = {ANNOTATIONS, {0}};
static const ItemFormat parameter_annotations[] = {
    U1("num_parameters", COUNT_HELP), ROWS("parameter_annotations", NULL, GROUP("parameter", NULL, ANNOTATIONS)), {0}};
static const ItemFormat type_annotations[] = {
    TABLE("num_annotations", "annotations", NULL, GROUP("type_annotation", NULL,
        TAG("target_type", target_types, N_("Where in the source the annotated type stands.")),
        U1("path_length", COUNT_HELP),
        ROWS("path", N_("The way from that type to the part of it that is annotated."),
             GROUP("step", NULL, TAG("type_path_kind", path_kinds, NULL), U1("type_argument_index", PLACE_HELP))),
        ANNOTATION_ITEMS)), {0}};

/* ---- Flags ---- */

#define MADE_UP {0x1000, "ACC_SYNTHETIC"}, {0x8000, "ACC_MANDATED"}, {0}

static const FlagName inner_class_flags[] = {
    {0x1, "ACC_PUBLIC"}, {0x2, "ACC_PRIVATE"}, {0x4, "ACC_PROTECTED"}, {0x8, "ACC_STATIC"}, {0x10, "ACC_FINAL"},
    {0x200, "ACC_INTERFACE"}, {0x400, "ACC_ABSTRACT"}, {0x1000, "ACC_SYNTHETIC"}, {0x2000, "ACC_ANNOTATION"},
    {0x4000, "ACC_ENUM"}, {0}};
static const FlagName parameter_flags[] = {{0x10, "ACC_FINAL"}, MADE_UP};
static const FlagName module_flags[] = {{0x20, "ACC_OPEN"}, MADE_UP};
static const FlagName requires_flags[] = {{0x20, "ACC_TRANSITIVE"}, {0x40, "ACC_STATIC_PHASE"}, MADE_UP};
static const FlagName package_flags[] = {MADE_UP};
static const FlagName resolution_flags[] = {
    {0x1, "DO_NOT_RESOLVE_BY_DEFAULT"}, {0x2, "WARN_DEPRECATED"}, {0x4, "WARN_DEPRECATED_FOR_REMOVAL"},
    {0x8, "WARN_INCUBATING"}, {0}};

/* ---- The attributes ---- */

#define MODULE(name) INDEX(name, TAG_BIT(MODULE), NULL)
#define VERSION(name) OPTIONAL(name, UTF8, N_("The module's version, or 0 if it is not known."))
#define PACKAGES(verb, help) TABLE(verb "_count", verb, help, GROUP(verb, NULL, \
    INDEX(verb "_index", TAG_BIT(PACKAGE), NULL), FLAGS(verb "_flags", package_flags), \
    TABLE(verb "_to_count", verb "_to_index", N_("Only for these modules; with none, for all."), MODULE("module"))))
#define ATTRIBUTE(name, help, body) {name, FORM_GROUP, 0, help, {body}}
#define VISIBLE_HELP N_("Annotations that reflection can see at run time.")
#define INVISIBLE_HELP N_("Annotations that are kept in the file, but that reflection does not see.")

static const ItemFormat attributes[] = {
    ATTRIBUTE("ConstantValue", N_("The value that a static constant has before any initialiser runs."),
              ITEMS(INDEX("constantvalue_index", NUMBER_TAGS | TAG_BIT(STRING), NULL))),
    ATTRIBUTE("Code", N_("The body of a method: the size of its frame, its instructions and its handlers."), ITEMS(
        U2("max_stack", N_("The most slots that the operand stack ever holds. The compiler has counted, and the verifier checks.")),
        U2("max_locals", N_("How many slots the local variables take, with this and the parameters. A long or a double takes two.")),
        U4("code_length", N_("How many bytes of instructions follow: 65,535 at most.")),
        {"code", FORM_CODE, 0, N_("The instructions. An instruction's pc is its distance from the first."), {0}},
        TABLE("exception_table_length", "exception_table", N_("The handlers of catch and finally. A throw searches them from the top."),
              GROUP("handler", NULL, START_PC,
                    PC("end_pc", N_("The first instruction that it no longer covers.")),
                    PC("handler_pc", N_("Where the code goes on, with only the exception on the operand stack.")),
                    OPTIONAL("catch_type", CLASS, N_("The class that it catches, with its subclasses. 0 catches everything, as for finally.")))),
        ATTRIBUTES)),
    ATTRIBUTE("StackMapTable", N_("The types at each place where paths meet, so that the verifier needs only one pass."), ITEMS(
        TABLE("number_of_entries", "entries", NULL, {"stack_map_frame", FORM_FRAME, 0, NULL, {ITEMS(
            TAG("frame_type", frame_types, N_("How this frame differs from the one before. Below 128 it also holds the distance.")))}}))),
    ATTRIBUTE("Exceptions", N_("The method's throws clause. The compiler enforces it; the JVM does not."),
              ITEMS(CLASSES("number_of_exceptions", "exception_index_table"))),
    ATTRIBUTE("InnerClasses", N_("How the nested classes that this file mentions were declared in the source."), ITEMS(
        TABLE("number_of_classes", "classes", NULL, GROUP("class", NULL,
            CLASS("inner_class_info_index", N_("The nested class, which has a file of its own.")),
            OPTIONAL("outer_class_info_index", CLASS, N_("The class that it is a member of; 0 for a local or an anonymous one.")),
            OPTIONAL("inner_name_index", UTF8, N_("Its name in the source; 0 for an anonymous one.")),
            FLAGS("inner_class_access_flags", inner_class_flags))))),
    ATTRIBUTE("EnclosingMethod", N_("Where this local or anonymous class was declared."), ITEMS(
        CLASS("class_index", NULL), OPTIONAL("method_index", NAME_AND_TYPE, NULL))),
    ATTRIBUTE("Synthetic", N_("The compiler has made this; it is not in the source."), NULL),
    ATTRIBUTE("Signature", SIGNATURE_HELP, ITEMS(UTF8("signature_index", NULL))),
    ATTRIBUTE("SourceFile", N_("The name of the source file, for stack traces and debuggers."), ITEMS(UTF8("sourcefile_index", NULL))),
    ATTRIBUTE("SourceDebugExtension", N_("Text for a debugger, such as where Kotlin's inlined code came from."),
              ITEMS({"debug_extension", FORM_TEXT, 0, NULL, {0}})),
    ATTRIBUTE("LineNumberTable", N_("Which line of the source each instruction came from, for stack traces and debuggers."), ITEMS(
        TABLE("line_number_table_length", "line_number_table", NULL,
              GROUP("line", NULL, START_PC, U2("line_number", N_("The line in the source file.")))))),
    ATTRIBUTE("LocalVariableTable", N_("The names of the local variables. Only javac -g writes it, and only debuggers need it."), ITEMS(
        TABLE("local_variable_table_length", "local_variable_table", NULL, GROUP("variable", NULL,
            START_PC, LENGTH, UTF8("name_index", NAME_HELP), UTF8("descriptor_index", DESCRIPTOR_HELP), SLOT)))),
    ATTRIBUTE("LocalVariableTypeTable", N_("The generic types of the local variables, for debuggers."), ITEMS(
        TABLE("local_variable_type_table_length", "local_variable_type_table", NULL, GROUP("variable", NULL,
            START_PC, LENGTH, UTF8("name_index", NAME_HELP), UTF8("signature_index", SIGNATURE_HELP), SLOT)))),
    ATTRIBUTE("Deprecated", N_("The compiler warns whoever uses this."), NULL),
    ATTRIBUTE("RuntimeVisibleAnnotations", VISIBLE_HELP, annotations),
    ATTRIBUTE("RuntimeInvisibleAnnotations", INVISIBLE_HELP, annotations),
    ATTRIBUTE("RuntimeVisibleParameterAnnotations", VISIBLE_HELP, parameter_annotations),
    ATTRIBUTE("RuntimeInvisibleParameterAnnotations", INVISIBLE_HELP, parameter_annotations),
    ATTRIBUTE("RuntimeVisibleTypeAnnotations", VISIBLE_HELP, type_annotations),
    ATTRIBUTE("RuntimeInvisibleTypeAnnotations", INVISIBLE_HELP, type_annotations),
    ATTRIBUTE("AnnotationDefault", N_("The value that this element of an annotation has if none is given."), ITEMS(VALUE("default_value"))),
    ATTRIBUTE("BootstrapMethods", N_("What links each invokedynamic on first use: a lambda, a string concatenation or the like."), ITEMS(
        TABLE("num_bootstrap_methods", "bootstrap_methods", NULL, GROUP("bootstrap_method", NULL,
            INDEX("bootstrap_method_ref", TAG_BIT(METHOD_HANDLE), N_("The method that the JVM calls to link it.")),
            TABLE("num_bootstrap_arguments", "bootstrap_arguments", N_("The constants that this method is given."),
                  INDEX("argument", LOADABLE_TAGS, NULL)))))),
    ATTRIBUTE("MethodParameters", N_("The names of the parameters, for reflection. javac -parameters writes it."), ITEMS(
        U1("parameters_count", COUNT_HELP),
        ROWS("parameters", NULL, GROUP("parameter", NULL, OPTIONAL("name_index", UTF8, NAME_HELP), FLAGS("access_flags", parameter_flags))))),
    ATTRIBUTE("Module", N_("The declaration of a module, from module-info.java."), ITEMS(
        MODULE("module_name_index"), FLAGS("module_flags", module_flags), VERSION("module_version_index"),
        TABLE("requires_count", "requires", N_("The modules that it reads."), GROUP("requires", NULL,
            MODULE("requires_index"), FLAGS("requires_flags", requires_flags), VERSION("requires_version_index"))),
        PACKAGES("exports", N_("The packages whose public classes other modules may use.")),
        PACKAGES("opens", N_("The packages that other modules may look into by reflection.")),
        TABLE("uses_count", "uses_index", N_("The services that it asks ServiceLoader for."), CLASS("class", NULL)),
        TABLE("provides_count", "provides", N_("The services that it offers, and the classes that implement them."),
              GROUP("provides", NULL, CLASS("provides_index", NULL), CLASSES("provides_with_count", "provides_with_index"))))),
    ATTRIBUTE("ModulePackages", N_("All the packages of the module."), ITEMS(
        TABLE("package_count", "package_index", NULL, INDEX("package", TAG_BIT(PACKAGE), NULL)))),
    ATTRIBUTE("ModuleMainClass", N_("The class that java -m starts."), ITEMS(CLASS("main_class_index", NULL))),
    ATTRIBUTE("ModuleTarget", N_("The system and the processor that this module of the JDK is for."),
              ITEMS(OPTIONAL("target_platform_index", UTF8, NULL))),
    ATTRIBUTE("ModuleResolution", N_("How the JDK treats this module when it works out which ones are needed."),
              ITEMS(FLAGS("resolution_flags", resolution_flags))),
    ATTRIBUTE("ModuleHashes", N_("Hashes of the modules that were built with this one, so that none is replaced alone."), ITEMS(
        UTF8("algorithm_index", NULL),
        TABLE("hashes_count", "hashes", NULL, GROUP("hash", NULL,
            MODULE("module_name_index"), U2("hash_length", NULL), {"hash", FORM_BYTES, 0, NULL, {0}})))),
    ATTRIBUTE("NestHost", N_("The outermost class. All of its nest may use each other's private members."),
              ITEMS(CLASS("host_class_index", NULL))),
    ATTRIBUTE("NestMembers", N_("The classes that may use this one's private members, and each other's."),
              ITEMS(CLASSES("number_of_classes", "classes"))),
    ATTRIBUTE("Record", N_("The components of a record, in their order."), ITEMS(
        TABLE("components_count", "components", NULL, GROUP("record_component_info", NULL,
            UTF8("name_index", NAME_HELP), UTF8("descriptor_index", DESCRIPTOR_HELP), ATTRIBUTES)))),
    ATTRIBUTE("PermittedSubclasses", N_("The only classes that may extend this sealed one. The JVM checks that as it loads them."),
              ITEMS(CLASSES("number_of_classes", "classes"))),
    ATTRIBUTE(NULL, N_("The JVM's specification has no attribute of this name, so a JVM skips it."),
              ITEMS({"info", FORM_BYTES, 0, NULL, {0}})),
};

/* clang-format on */

const ItemFormat *attribute_format(const char *name) {
    const ItemFormat *format = attributes;
    while (format->name && !g_str_equal(format->name, name)) format++;
    return format;
}
