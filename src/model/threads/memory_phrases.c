#include "model/threads/memory_phrases.h"

#include "classfile/modified_utf8.h"
#include "model/code/term.h"
#include "model/state/spelling.h"

/* ---- Sites ---- */

const ModelMethod *site_method(const Model *model, const ActionSite *site) {
    const ModelMethod *method = id_list_get(model->metaspace.methods, site->method);
    const Code *code = method ? model_method_code(method) : NULL;
    return code && site->pc < code->bytes.size ? method : NULL;
}

int site_line(const Model *model, const ActionSite *site) {
    const ModelMethod *method = site_method(model, site);
    return method ? code_line_at(model_method_code(method), site->pc) : -1;
}

char *spell_action_site(const Model *model, const ActionSite *site) {
    const ModelMethod *method = site_method(model, site);
    if (!method) return g_strdup("");
    const char *source = method->owner->file->source_file;
    if (!source || site_line(model, site) < 0) return spell_method(method);
    g_autofree char *file = modified_utf8_to_utf8(source);
    return g_strdup_printf("%s:%d", file, site_line(model, site));
}

/* With `element`, that is the index of an element, and not what the source has between the brackets. */
static char *spell_term_at(const Model *model, const ActionSite *site, const Location *element) {
    const ModelMethod *method = site_method(model, site);
    if (!method) return NULL;
    Decompiler decompiler;
    decompiler_init(&decompiler, method);
    Term *term = term_at(&decompiler, site->pc);
    bool is_indexed = term && term->kind == TERM_ELEMENT && term->count == 2 && element;
    if (is_indexed) term->operands[1]->value = value_of_integer(SLOT_INT, element->index);
    char *text =
        term ? g_strdup(term_spell(&decompiler, term, is_indexed ? SPELL_INDEXES : SPELL_SOURCE)) : NULL;
    decompiler_clear(&decompiler);
    return text;
}

char *spell_expression_at(const Model *model, const ActionSite *site) {
    return spell_term_at(model, site, NULL);
}

/* ---- Actions ---- */

static char *spell_bits(const SharedVariable *variable, uint64_t bits) {
    return spell_value(variable_value(variable, bits));
}

/* As the source has it there, as far as that is known. */
static char *spell_variable_at(const Model *model, const SharedVariable *variable, const ActionSite *site) {
    const Location *element = variable->place.kind == LOCATION_ELEMENT ? &variable->place : NULL;
    char *name = site->is_in_library ? NULL : spell_term_at(model, site, element);
    if (name && !strstr(name, "…")) return name;
    g_free(name);
    return spell_variable(model, variable);
}

/* The inner workings of the library go by the program's call. */
static bool is_hidden_in_call(const SharedVariable *variable, const ActionSite *site) {
    return site->is_in_library && !variable_is_atomic(variable) &&
           !(variable->field && variable->field->owner->is_user);
}

static char *spell_access(const Model *model, const ActionNode *node) {
    const ActionEvent *action = &node->action;
    SharedVariable variable = shared_variable_of_action(model, action);
    char *call =
        is_hidden_in_call(&variable, &action->site) ? spell_expression_at(model, &action->site) : NULL;
    if (call) return call;
    if (!action->site.method && !variable_is_atomic(&variable)) return g_strdup(_("in the library"));
    g_autofree char *name = spell_variable_at(model, &variable, &action->site);
    g_autofree char *value = node->lacks_value ? g_strdup("?") : spell_bits(&variable, action->value);
    switch (action->kind) {
    case SYNC_READ: return g_strdup_printf("%s → %s", name, value);
    case SYNC_UPDATE: return g_strdup_printf("CAS %s = %s", name, value);
    case SYNC_FAILED_UPDATE: return g_strdup_printf(_("CAS fails: %s → %s"), name, value);
    default: return g_strdup_printf("%s = %s", name, value);
    }
}

static char *spell_about(const Model *model, const char *pattern, ObjectId object) {
    g_autofree char *name = spell_holder(model, object);
    return g_strdup_printf("%s %s", pattern, name);
}

char *spell_action(const Model *model, const ActionNode *node) {
    const ActionEvent *action = &node->action;
    if (action->has_edge && action->source_kind == SYNC_END) return g_strdup("join");
    if (sync_is_access(action->kind)) return spell_access(model, node);
    bool is_of_thread = action->kind >= SYNC_START && action->kind <= SYNC_END;
    bool is_of_class = action->kind == SYNC_INITIALIZED || action->kind == SYNC_CLASS_USE;
    char *call = action->site.is_in_library && !is_of_thread && !is_of_class && action->kind != SYNC_DRAIN
                     ? spell_expression_at(model, &action->site)
                     : NULL;
    if (call) return call;
    switch (action->kind) {
    case SYNC_LOCK: return spell_about(model, "lock", action->object);
    case SYNC_UNLOCK: return spell_about(model, "unlock", action->object);
    case SYNC_START: return g_strdup("start");
    case SYNC_BEGIN: return g_strdup(_("begins"));
    case SYNC_END: return g_strdup(_("ends"));
    case SYNC_UNPARK: return g_strdup("unpark");
    case SYNC_PARK: return g_strdup("park");
    case SYNC_INITIALIZED: return spell_about(model, _("initialized"), action->object);
    case SYNC_CLASS_USE: return spell_about(model, _("uses"), action->object);
    case SYNC_FREEZE: return g_strdup(_("freeze"));
    case SYNC_DRAIN: {
        SharedVariable variable = shared_variable_of_action(model, action);
        g_autofree char *name = spell_variable(model, &variable);
        return g_strdup_printf(_("%s drains"), name);
    }
    default: return g_strdup(_("fence"));
    }
}

char *spell_write(const Model *model, const SharedVariable *variable, const Version *version) {
    VersionsEvent at = variable->location;
    ActionEvent write = {version->site,          SYNC_WRITE, ORDER_PLAIN, at.object, at.offset, at.type,
                         .value = version->value};
    return spell_access(model, &(ActionNode){.action = write});
}

char *spell_versions(const SharedVariable *variable, const Versions *versions) {
    enum { MOST_SPELT = 4 };
    g_autoptr(GString) older = g_string_new(NULL);
    for (uint32_t i = versions->count; i-- > 1;) {
        bool is_left_out = versions->count - i >= MOST_SPELT;
        g_autofree char *value = is_left_out ? g_strdup("…") : spell_bits(variable, versions->items[i].value);
        g_string_append_printf(older, "%s%s", older->len ? ", " : "", value);
        if (is_left_out) break;
    }
    g_autofree char *newest = spell_bits(variable, versions->items[0].value);
    return older->len ? g_strdup_printf(_("%s or %s"), older->str, newest) : g_steal_pointer(&newest);
}

/* ---- Reasons ---- */

/* The parts of a sentence about a read. */
typedef struct {
    const char *reader, *writer;
    char *seen;  /* the value */
    char *write; /* the newest, or the one that is seen if that is still in a buffer */
} Parts;

static char *reason_under_x86(Parts parts, const Version *seen, const Version *newest, ThreadId reader) {
    if (seen->buffer_position && seen->site.thread == reader)
        return g_strdup_printf(
            _("%s sees %s: its own %s is still in its store buffer, and is read from there."), parts.reader,
            parts.seen, parts.write);
    if (seen->buffer_position)
        return g_strdup_printf(_("%s sees %s: %s's %s leaves the store buffer just in time."), parts.reader,
                               parts.seen, parts.writer, parts.write);
    if (newest->buffer_position && newest->site.thread != reader)
        return g_strdup_printf(_("%s sees %s: %s's %s is still in the store buffer."), parts.reader,
                               parts.seen, parts.writer, parts.write);
    return g_strdup_printf(_("%s sees %s, which is in main memory."), parts.reader, parts.seen);
}

static char *reason_under_java(const Model *model, Parts parts, const SharedVariable *variable,
                               uint32_t choice) {
    const ModelMemory *memory = &model->memory;
    ThreadId writer = memory_choice(memory, 0)->site.thread;
    g_autofree char *other = spell_bits(variable, memory_choice(memory, memory->choices->len - 1)->value);
    if (!writer || writer == model->current.step.thread)
        return g_strdup_printf(
            _("%s sees %s: nothing orders %s after another thread's write, so either may be read."),
            parts.reader, parts.seen, parts.write);
    if (choice > 0)
        return g_strdup_printf(_("%s sees %s: nothing orders %s's %s before this read."), parts.reader,
                               parts.seen, parts.writer, parts.write);
    return g_strdup_printf(
        _("%s sees %s, by luck: nothing orders %s's %s before this read, so it could see %s."), parts.reader,
        parts.seen, parts.writer, parts.write, other);
}

char *spell_reason_for_read(const Model *model, uint32_t choice) {
    SharedVariable variable = shared_variable_being_read(model);
    ThreadId reader = model->current.step.thread;
    const Version *seen = memory_choice(&model->memory, choice), *newest = memory_choice(&model->memory, 0);
    const Version *named = seen->buffer_position ? seen : newest;
    g_autofree char *value = spell_bits(&variable, seen->value),
                    *write = spell_write(model, &variable, named);
    if (is_hidden_in_call(&variable, &named->site) || model_current_site(model).is_in_library) {
        g_autofree char *name = spell_variable(model, &variable), *bare = value;
        value = g_strdup_printf("%s = %s", name, bare);
    }
    Parts parts = {model_name_of_thread(model, reader), model_name_of_thread(model, named->site.thread),
                   value, write};
    return model->memory.state.model == MEMORY_X86 ? reason_under_x86(parts, seen, newest, reader)
                                                   : reason_under_java(model, parts, &variable, choice);
}

static int latest_write(const GArray *graph, const SharedVariable *variable) {
    for (int i = (int)graph->len; i-- > 0;) {
        const ActionEvent *action = &graph_node(graph, i)->action;
        if (sync_writes(action->kind) && action->object == variable->location.object &&
            action->offset == variable->location.offset)
            return i;
    }
    return NO_NODE;
}

char *spell_reason_for_visibility(const Model *model, const SharedVariable *variable) {
    g_autoptr(GArray) graph = model_action_graph(model);
    ThreadId reader = model->current.step.thread;
    int write = latest_write(graph, variable);
    if (write == NO_NODE || graph_node(graph, write)->action.site.thread == reader) return NULL;
    int edge = graph_edge_that_orders(graph, write, reader);
    if (edge == NO_NODE) return NULL;
    const ActionNode *acquire = graph_node(graph, edge), *release = graph_node(graph, acquire->source);
    const char *writer = model_name_of_thread(model, graph_node(graph, write)->action.site.thread);
    const char *releaser = model_name_of_thread(model, release->action.site.thread);
    g_autofree char *written = spell_action(model, graph_node(graph, write));
    if (release->action.kind == SYNC_END)
        return g_strdup_printf(_("%s's %s happens-before this read, since this thread has joined %s."),
                               writer, written, releaser);
    if (release->action.kind == SYNC_START)
        return g_strdup_printf(
            _("%s's %s happens-before this read, since %s has started this thread afterwards."), writer,
            written, releaser);
    g_autofree char *from = spell_action(model, release), *to = spell_action(model, acquire);
    return g_strdup_printf(_("%s's %s happens-before this read, by the edge from %s to %s."), writer, written,
                           from, to);
}
