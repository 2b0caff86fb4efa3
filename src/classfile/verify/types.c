#include "classfile/verify/types.h"

#define MEMORY_LIMIT (256 * MB)
#define WORK_LIMIT (UINT64_C(1) << 28)

static const char *keep(Verifier *verifier, char *text) {
    const char *kept = arena_strdup(verifier->arena, text);
    g_free(text);
    return kept;
}

bool verifier_require(Verifier *verifier, bool holds, const char *format, ...) {
    if (holds || verifier->has_failed) return holds;
    va_list values;
    va_start(values, format);
    verifier->fault = keep(verifier, g_strdup_vprintf(format, values));
    va_end(values);
    verifier->has_failed = true;
    return false;
}

bool verifier_spend(Verifier *verifier, uint64_t work) {
    verifier->hierarchy->work += work;
    return verifier_require(verifier, verifier->hierarchy->work < WORK_LIMIT,
                            "Class is too complex to verify");
}

bool verifier_heed(Verifier *verifier, Answer answer) {
    verifier->has_failed |= answer == ANSWER_FAILED;
    return answer == ANSWER_YES;
}

State *state_copy(Verifier *verifier, const State *state) {
    if (!verifier_require(verifier, verifier->arena->used < MEMORY_LIMIT, "Method is too complex to verify"))
        return NULL;
    return arena_copy(verifier->arena, state, verifier->state_size);
}

Type type_of_descriptor(Verifier *verifier, const char *type) {
    static const TypeKind kinds[] = {[SLOT_UNSET] = TYPE_TOP,
                                     [SLOT_INT] = TYPE_INT,
                                     [SLOT_FLOAT] = TYPE_FLOAT,
                                     [SLOT_LONG] = TYPE_LONG,
                                     [SLOT_DOUBLE] = TYPE_DOUBLE};
    if (!descriptor_is_reference(*type)) return (Type){.kind = kinds[descriptor_slot_type(*type)]};
    size_t length = (size_t)(descriptor_next(type) - type);
    return type_named(*type == 'L' ? arena_copy(verifier->arena, type + 1, length - 2)
                                   : arena_copy(verifier->arena, type, length));
}

bool type_equals(Type a, Type b) {
    return a.kind == b.kind && a.pc == b.pc && g_strcmp0(a.name, b.name) == 0;
}

/* Takes the first of the names in `*rest`, and moves on. NULL when there are no more. */
static const char *next_name(Verifier *verifier, const char **rest) {
    const char *name = *rest, *dot = name ? strchr(name, '.') : NULL;
    *rest = dot ? dot + 1 : NULL;
    return dot ? arena_copy(verifier->arena, name, (size_t)(dot - name)) : name;
}

static bool is_name_assignable(Verifier *verifier, const char *name, const char *target) {
    if (g_str_equal(name, target) || g_str_equal(target, "java/lang/Object")) return true;
    if (*name == '[' && *target != '[')
        return g_str_equal(target, "java/lang/Cloneable") || g_str_equal(target, "java/io/Serializable");
    if (*target != '[')
        return !verifier->has_failed &&
               verifier_heed(verifier,
                             verifier->hierarchy->is_assignable(verifier->hierarchy->context, name, target));
    if (*name != '[') return false;
    const char *element = type_of_descriptor(verifier, name + 1).name,
               *target_element = type_of_descriptor(verifier, target + 1).name;
    return element && target_element && is_name_assignable(verifier, element, target_element);
}

bool type_is_assignable(Verifier *verifier, Type type, Type target) {
    if (target.kind != TYPE_OBJECT) return target.kind == TYPE_TOP || type_equals(type, target);
    if (type.kind != TYPE_OBJECT) return type.kind == TYPE_NULL;
    for (const char *rest = type.name, *name; (name = next_name(verifier, &rest));) {
        if (!is_name_assignable(verifier, name, target.name)) return false;
    }
    return true;
}

static bool has_name(const char *names, const char *name) {
    size_t length = strlen(name);
    for (const char *at = names; at && (at = strstr(at, name)); at++) {
        if ((at == names || at[-1] == '.') && (at[length] == '.' || !at[length])) return true;
    }
    return false;
}

Type type_merge(Verifier *verifier, Type a, Type b) {
    if (type_equals(a, b) || (a.kind == TYPE_OBJECT && b.kind == TYPE_NULL)) return a;
    if (a.kind == TYPE_NULL && b.kind == TYPE_OBJECT) return b;
    if (a.kind != TYPE_OBJECT || b.kind != TYPE_OBJECT) return (Type){0};
    for (const char *rest = b.name, *name; (name = next_name(verifier, &rest));) {
        if (!has_name(a.name, name)) a.name = keep(verifier, g_strconcat(a.name, ".", name, NULL));
    }
    return a;
}

Type type_of_element(Verifier *verifier, Type array, const char *letters) {
    if (array.kind == TYPE_NULL)
        return descriptor_is_reference(*letters) ? array : type_of_descriptor(verifier, letters);
    Type element = {0};
    for (const char *rest = array.name, *name; (name = next_name(verifier, &rest));) {
        if (*name != '[' || !strchr(letters, name[1])) return (Type){0};
        Type one = type_of_descriptor(verifier, name + 1);
        element =
            element.kind == TYPE_TOP || one.kind != TYPE_OBJECT ? one : type_merge(verifier, element, one);
    }
    return element;
}

const char *type_text(Verifier *verifier, Type type) {
    static const char *const words[] = {"nothing",
                                        "int",
                                        "float",
                                        "double",
                                        "long",
                                        "null",
                                        "uninitialized this",
                                        NULL,
                                        "an uninitialized object",
                                        "a return address"};
    if (type.kind != TYPE_OBJECT) return words[type.kind];
    GString *text = g_string_new(NULL);
    for (const char *rest = type.name, *name; (name = next_name(verifier, &rest));)
        descriptor_append_class(g_string_append(text, text->len ? " or " : ""), name, true);
    return keep(verifier, g_string_free(text, FALSE));
}

char *verifier_slot_text(const VerifierMoment *moment, uint32_t slot) {
    static const char *const words[] = {
        "top", "int", "float", "double", "long", "null", "uninitializedThis", NULL, NULL, "returnAddress"};
    Type type = moment->verifier->now->slots[slot];
    if (type.kind == TYPE_UNINITIALIZED) return g_strdup_printf("uninitialized(%u)", type.pc);
    if (type.kind != TYPE_OBJECT) return g_strdup(words[type.kind]);
    g_auto(GStrv) names = g_strsplit(type.name, ".", -1);
    GString *text = g_string_new(NULL);
    for (char **name = names; *name; name++)
        descriptor_append_class(g_string_append(text, text->len ? " | " : ""), *name, false);
    return g_string_free(text, FALSE);
}
