#include "model/state/spelling.h"

#include "classfile/modified_utf8.h"
#include "model/state/library.h"

enum { SUMMARY_LENGTH = 24, MAX_DOUBLE_DIGITS = 17 };

/* ---- Numbers ---- */

/* The fewest digits that give the value back, but two at least, as d.dde+XX. */
static void find_shortest_digits(Value value, char text[G_ASCII_DTOSTR_BUF_SIZE]) {
    double magnitude = fabs(value_real(value));
    for (int decimals = 1; decimals < MAX_DOUBLE_DIGITS; decimals++) {
        char format[8];
        g_snprintf(format, sizeof format, "%%.%de", decimals);
        g_ascii_formatd(text, G_ASCII_DTOSTR_BUF_SIZE, format, magnitude);
        if (value_real(value_of_real(value.type, g_ascii_strtod(text, NULL))) == magnitude) return;
    }
}

/* As Double.toString specifies: plain from 0.001 up to 10^7, otherwise with an exponent. */
static char *spell_real(Value value) {
    double number = value_real(value);
    if (isnan(number)) return g_strdup("NaN");
    if (isinf(number)) return g_strdup(number > 0 ? "Infinity" : "-Infinity");

    char text[G_ASCII_DTOSTR_BUF_SIZE];
    find_shortest_digits(value, text);
    const char *mark = strchr(text, 'e');
    int exponent = (int)strtol(mark + 1, NULL, 10);
    bool is_plain = exponent >= -3 && exponent < 7;

    GString *out = g_string_erase(g_string_new_len(text, mark - text), 1, 1);
    while (out->len > 1 && out->str[out->len - 1] == '0') g_string_truncate(out, out->len - 1);
    int whole_digits = is_plain ? exponent + 1 : 1;
    for (; whole_digits < 1; whole_digits++) g_string_prepend_c(out, '0');
    while ((int)out->len <= whole_digits) g_string_append_c(out, '0');
    g_string_insert_c(out, whole_digits, '.');
    if (!is_plain) g_string_append_printf(out, "E%d", exponent);
    if (signbit(number)) g_string_prepend_c(out, '-');
    return g_string_free(out, false);
}

char *spell_size(uint64_t bytes) {
    static const char *const units[] = {"KB", "MB", "GB", "TB"};
    if (bytes < KB) return g_strdup_printf("%" PRIu64 " B", bytes);
    double amount = (double)bytes / KB;
    size_t unit = 0;
    for (; amount >= KB && unit + 1 < G_N_ELEMENTS(units); unit++) amount /= KB;
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, amount < 999 ? "%.3g" : "%.0f", amount);
    return g_strdup_printf("%s %s", text, units[unit]);
}

/* ---- Text ---- */

static void append_escaped(GString *out, gunichar character, char quote) {
    static const char special[] = "\b\t\n\f\r\\", letters[] = "btnfr\\";
    const char *found = character && character < 0x80 ? strchr(special, (int)character) : NULL;
    if (found || character == (gunichar)quote) {
        g_string_append_printf(out, "\\%c", found ? letters[found - special] : quote);
    } else if (character > 0xffff || g_unichar_isprint(character)) {
        g_string_append_unichar(out, character);
    } else {
        g_string_append_printf(out, "\\u%04x", character);
    }
}

static char *spell_character(uint16_t character) {
    GString *out = g_string_new("'");
    append_escaped(out, character, '\'');
    return g_string_free(g_string_append_c(out, '\''), false);
}

char *spell_quoted(const char *text, size_t max_characters) {
    GString *out = g_string_new("\"");
    for (size_t count = 0; *text && count < max_characters; count++, text = g_utf8_next_char(text))
        append_escaped(out, g_utf8_get_char(text), '"');
    return g_string_free(g_string_append(out, *text ? "…\"" : "\""), false);
}

/* ---- Values and objects ---- */

char *spell_value(Value value) {
    switch (value.type) {
    case SLOT_INT:
        if (value.letter == 'Z') return g_strdup(value_int(value) ? "true" : "false");
        if (value.letter == 'C') return spell_character((uint16_t)value.bits);
        return g_strdup_printf("%" PRId32, value_int(value));
    case SLOT_LONG: return g_strdup_printf("%" PRId64, value_integer(value));
    case SLOT_FLOAT:
    case SLOT_DOUBLE: return spell_real(value);
    case SLOT_REF: return spell_object_id(value_object(value));
    case SLOT_RETURN_ADDRESS: return g_strdup_printf("pc %" PRId32, value_int(value));
    default: return g_strdup("");
    }
}

char *spell_object_id(ObjectId id) {
    if (!id) return g_strdup("null");
    return g_strdup_printf(object_id_is_runtime(id) ? "#r%u" : "#%u", id & ~RUNTIME_OBJECT_BIT);
}

char *spell_object_type(const ModelObject *object) {
    const char *name = object->class->short_name;
    if (object->length < 0) return g_strdup(name);
    int before = (int)strcspn(name, "[") + 1;
    return g_strdup_printf("%.*s%d%s", before, name, object->length, name + before);
}

char *spell_value_fully(const Model *model, Value value) {
    const ModelObject *object = model_object(model, value_object(value));
    if (!object) return spell_value(value);
    g_autofree char *id = spell_object_id(object->id);
    g_autofree char *what = library_summary(model, object, SUMMARY_LENGTH);
    bool speaks_for_itself =
        what && (g_str_equal(object->class->name, "java.lang.String") || model_mirrored_class(model, object));
    if (speaks_for_itself) return g_strdup_printf("%s (%s)", id, what);
    g_autofree char *type = spell_object_type(object);
    return what ? g_strdup_printf("%s (%s %s)", id, type, what) : g_strdup_printf("%s (%s)", id, type);
}

/* ---- Types and methods ---- */

/* The descriptor is in UTF-8. */
static void append_type(GString *out, const char *type) {
    size_t dimensions = strspn(type, "[");
    if (type[dimensions] != 'L') {
        descriptor_append_type(out, type, false);
        return;
    }
    type += dimensions + 1;
    g_autofree char *name = g_strdelimit(g_strndup(type, strcspn(type, ";")), "/", '.');
    g_autofree char *short_name = model_short_name(name);
    g_string_append(out, short_name);
    while (dimensions--) g_string_append(out, "[]");
}

static void append_parameters(GString *out, const char *descriptor) {
    g_string_append_c(out, '(');
    for (const char *type = descriptor + 1; *type != ')'; type = descriptor_next(type)) {
        if (type > descriptor + 1) g_string_append(out, ", ");
        append_type(out, type);
    }
    g_string_append_c(out, ')');
}

char *spell_type(const char *descriptor) {
    g_autofree char *type = modified_utf8_to_utf8(descriptor);
    GString *out = g_string_new(NULL);
    append_type(out, type);
    return g_string_free(out, false);
}

char *spell_class_name(const char *internal_name) {
    if (*internal_name == '[' && descriptor_is_field(internal_name)) return spell_type(internal_name);
    g_autofree char *name = g_strdelimit(modified_utf8_to_utf8(internal_name), "/", '.');
    return model_short_name(name);
}

char *spell_member(MemberRef member) {
    g_autofree char *owner = member.class_name ? spell_class_name(member.class_name) : NULL;
    g_autofree char *name = modified_utf8_to_utf8(member.name),
                    *descriptor = modified_utf8_to_utf8(member.descriptor);
    GString *out = g_string_new(owner);
    g_string_append_printf(out, "%s%s", owner ? "." : "", name);
    if (*descriptor == '(') append_parameters(out, descriptor);
    return g_string_free(out, false);
}

char *spell_method(const ModelMethod *method) {
    GString *out = g_string_new(NULL);
    g_string_printf(out, "%s.%s", method->owner->short_name, method->name);
    append_parameters(out, method->descriptor);
    return g_string_free(out, false);
}

char *spell_frame(const ModelThread *thread, const ModelFrame *frame) {
    const ModelFrame *caller = frame->depth ? &thread->frames[frame->depth - 1] : NULL;
    const Code *code = caller && !frame->is_stepped ? model_method_code(caller->method) : NULL;
    const ModelClass *owner = frame->method->owner;
    if (!code) return spell_method(frame->method);

    const ClassFile *file = caller->method->owner->file;
    Bytecode call = bytecode_at(code, caller->pc);
    if (call.opcode == OP_invokedynamic && g_str_has_prefix(owner->name, "java.lang.invoke.")) {
        switch (call_site_kind(file, call.index)) {
        case CALL_SITE_CONCATENATION: return g_strdup(_("string concatenation"));
        case CALL_SITE_LAMBDA: return g_strdup(_("creating a lambda"));
        case CALL_SITE_PATTERN_SWITCH: return g_strdup(_("pattern matching"));
        case CALL_SITE_RECORD_METHOD: return g_strdup_printf(_("a record's %s"), caller->method->name);
        case CALL_SITE_OTHER: break;
        }
    }
    bool is_plumbing = owner->is_hidden || strstr(owner->name, "$Holder");
    if (is_plumbing && opcode_is_invoke(call.opcode))
        return spell_member(classfile_member_ref(file, call.index));
    return spell_method(frame->method);
}

/* ---- Names of states ---- */

const char *spell_space(const Model *model, SpaceId space) {
    const HeapShape *shape = &model->heap.shape;
    return space < shape->space_count ? _(shape->spaces[space].name) : _("the runtime region");
}

const char *spell_role(SpaceRole role) {
    static const char *const names[] = {N_("Eden"), N_("Survivor"), N_("Old"), N_("Semispace"), N_("Heap")};
    return _(names[role]);
}

const char *spell_class_state(ClassState state) {
    static const char *const names[] = {N_("loaded"), N_("linked"), N_("initializing"), N_("initialized"),
                                        N_("failed")};
    return names[state];
}

const char *spell_thread_state(ThreadState state) {
    static const char *const names[] = {"RUNNABLE", "BLOCKED", "WAITING", "TIMED_WAITING", "TERMINATED"};
    return names[state];
}

const char *spell_gc_phase(GcPhase phase) {
    static const char *const titles[] = {
        [GC_PHASE_ROOTS] = N_("Copy what the roots reach"),
        [GC_PHASE_CARDS] = N_("Copy what dirty cards reach"),
        [GC_PHASE_COPIES] = N_("Follow the copied objects"),
        [GC_PHASE_MARK] = N_("Mark live objects"),
        [GC_PHASE_REFERENCES] = N_("Clear weak references"),
        [GC_PHASE_ADDRESSES] = N_("Compute new addresses"),
        [GC_PHASE_ADJUST] = N_("Adjust pointers"),
        [GC_PHASE_MOVE] = N_("Move objects"),
        [GC_PHASE_SWEEP] = N_("Sweep the unmarked"),
    };
    return _(titles[phase]);
}

char *spell_size_beside(uint64_t bytes, uint64_t other) {
    g_autofree char *size = spell_size(bytes), *others = spell_size(other);
    return g_str_equal(size, others) ? g_strdup_printf("%" G_GUINT64_FORMAT " B", bytes)
                                     : g_steal_pointer(&size);
}

void spell_sentence(GString *text, const char *sentence) {
    if (text->len && !g_unichar_iswide(g_utf8_get_char(g_utf8_prev_char(text->str + text->len))))
        g_string_append_c(text, ' ');
    g_string_append(text, sentence);
}

char *spell_share(uint32_t share) {
    if (share >= 1000 || share % 100 == 0) return g_strdup_printf("%u%%", share / 100);
    return share >= 100 || share % 10 == 0 ? g_strdup_printf("%u.%u%%", share / 100, share / 10 % 10)
                                           : g_strdup_printf("0.%02u%%", share);
}

char *spell_flag_size(uint64_t bytes) {
    static const char *const units[] = {"", "k", "m", "g"};
    size_t unit = 0;
    for (; bytes && unit + 1 < G_N_ELEMENTS(units) && bytes % KB == 0; unit++) bytes /= KB;
    return g_strdup_printf("%" PRIu64 "%s", bytes, units[unit]);
}

char *spell_address(const Model *model, Address address) {
    return g_strdup_printf("%s+%" PRIu64, spell_space(model, address.space), address.offset);
}

char *spell_placement(const ModelObject *object) {
    switch ((Placement)object->placement) {
    case PLACED_OLD_ENOUGH: return g_strdup_printf(_("promoted at age %u"), object->age);
    case PLACED_EARLY: return g_strdup_printf(_("promoted early, at age %u"), object->age);
    case PLACED_OVERFLOW: return g_strdup(_("promoted: no room in To"));
    case PLACED_COMPACTED: return g_strdup(_("moved by a full GC"));
    case PLACED_PRETENURED: return g_strdup(_("pretenured"));
    case PLACED_TOO_BIG: return g_strdup(_("bigger than Eden"));
    case PLACED_HALF_EDEN: return g_strdup(_("half of Eden or more"));
    case PLACED_EDEN_FULL: return g_strdup(_("Eden was full"));
    case PLACED_STRANDED: return g_strdup(_("evacuation failed"));
    case PLACED_HUMONGOUS: return g_strdup(_("humongous"));
    case PLACED_EVACUATED: return g_strdup(_("moved by a mixed GC"));
    default: return NULL;
    }
}

char *spell_log_line(const CollectedEvent *collected) {
    const Collection *collection = &collected->collection;
    Usage before = heap_usage_total(&collected->before), after = heap_usage_total(&collected->after);
    size_t unit = after.capacity >= 10 * MB ? MB : after.capacity >= 100 * KB ? KB : 1;
    int letter = unit == MB ? 'M' : unit == KB ? 'K' : 'B';
    g_autofree char *title = collection_title(collection);
    return g_strdup_printf("GC(%u) Pause %s %zu%c->%zu%c(%zu%c)", collection->id, title,
                           (size_t)before.used / unit, letter, (size_t)after.used / unit, letter,
                           (size_t)after.capacity / unit, letter);
}

char *spell_loader(const ModelLoader *loader) {
    switch (loader->kind) {
    case LOADER_BOOTSTRAP: return g_strdup(_("Bootstrap class loader"));
    case LOADER_PLATFORM: return g_strdup(_("Platform class loader"));
    case LOADER_APP: return g_strdup(_("Application class loader"));
    case LOADER_CUSTOM: break;
    }
    g_autofree char *name = model_short_name(loader->name), *id = spell_object_id(loader->object);
    return g_strdup_printf("%s %s", name, id);
}

/* ---- Call sites ---- */

static const BootstrapMethod *bootstrap_of(const ClassFile *file, uint16_t index) {
    return &file->bootstraps[file->constants[index].first];
}

MemberRef call_site_bootstrap(const ClassFile *file, uint16_t index) {
    return classfile_member_ref(file, file->constants[bootstrap_of(file, index)->handle].second);
}

CallSiteKind call_site_kind(const ClassFile *file, uint16_t index) {
    const char *factory = call_site_bootstrap(file, index).class_name;
    if (g_str_equal(factory, "java/lang/invoke/StringConcatFactory")) return CALL_SITE_CONCATENATION;
    if (g_str_equal(factory, "java/lang/invoke/LambdaMetafactory")) return CALL_SITE_LAMBDA;
    if (g_str_equal(factory, "java/lang/runtime/ObjectMethods")) return CALL_SITE_RECORD_METHOD;
    if (g_str_equal(factory, "java/lang/runtime/SwitchBootstraps")) return CALL_SITE_PATTERN_SWITCH;
    return CALL_SITE_OTHER;
}

uint16_t call_site_argument(const ClassFile *file, uint16_t index, uint16_t position) {
    const BootstrapMethod *bootstrap = bootstrap_of(file, index);
    return position < bootstrap->argument_count ? bootstrap->arguments[position] : 0;
}
