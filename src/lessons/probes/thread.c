/* Probes of the run, its threads, their frames and their variables. */
#include "lessons/probes/probes.h"

#include "model/code/listing.h"
#include "model/threads/locks.h"
#include "model/threads/races.h"

/* ---- The run ---- */

static Finding ask_step(const Probed *probed) {
    static const char *const stages[] = {"ask", "miss", "load", "verify", "prepare", "resolve", "initialize"};
    const Model *model = probed->model;
    if (model->phase == MODEL_ENDED) return found_text(g_strdup("end"));
    if (!model_is_at(model, EVENT_CLASS_STAGE)) return found_text(g_strdup(event_name(model->current.type)));
    return found_text(g_strjoin(" ", stages[model->current.class_stage.stage], model->stage_class, NULL));
}

static Finding ask_console(const Probed *probed) {
    char *text = g_strchomp(g_strdup(probed->model->console.text->str));
    return found_text(g_strdelimit(text, "\n", ' '));
}

static Finding ask_output(const Probed *probed) {
    g_autofree char *text = g_strchomp(g_strdup(probed->model->console.text->str));
    const char *newline = strrchr(text, '\n');
    return *text ? found_text(g_strdup(newline ? newline + 1 : text)) : found_term(N_("nothing"));
}

static Finding ask_exception(const Probed *probed) {
    const Model *model = probed->model;
    const ModelObject *exception =
        model_is_at(model, EVENT_UNWIND) ? model_object(model, model->current.unwind.exception) : NULL;
    return exception ? found_text(spell_object_type(exception)) : found_term(N_("none"));
}

/* ---- Threads ---- */

static Finding ask_thread(const Probed *probed) {
    return found_text(g_strdup(probed->thread->name));
}

static Finding ask_state(const Probed *probed) {
    return found_text(g_strdup(spell_thread_state(probed->thread->state)));
}

static Finding ask_frames(const Probed *probed) {
    return found_number(probed->thread->depth);
}

static Finding ask_pc(const Probed *probed) {
    const ModelFrame *top = model_top_frame(probed->thread);
    return top && !model_frame_is_native(top) ? found_number(top->pc) : found_term(N_("undefined"));
}

static Finding ask_native(const Probed *probed) {
    const ModelFrame *top = model_top_frame(probed->thread);
    return top && model_frame_is_native(top) ? found_text(spell_method(top->method)) : found_term(N_("none"));
}

static Finding ask_owner(const Probed *probed) {
    const MonitorEvent *monitor =
        g_hash_table_lookup(probed->model->monitors, GUINT_TO_POINTER(probed->object->id));
    return monitor ? found_text(g_strdup(model_name_of_thread(probed->model, monitor->owner)))
                   : found_term(N_("none"));
}

static Finding ask_deadlocked(const Probed *probed) {
    g_autoptr(GPtrArray) deadlocks = model_deadlocks(probed->model);
    GPtrArray *names = list_new();
    for (size_t i = 0; i < probed->model->threads->len; i++) {
        const ModelThread *thread = probed->model->threads->pdata[i];
        if (thread && deadlock_of(deadlocks, thread)) g_ptr_array_add(names, g_strdup(thread->name));
    }
    return found_list(names, N_("none"));
}

/* ---- Frames ---- */

static Finding ask_method(const Probed *probed) {
    const ModelMethod *method = probed->frame->method;
    return found_text(g_strjoin(".", method->owner->short_name, method->name, NULL));
}

static Finding ask_line(const Probed *probed) {
    return found_number(model_frame_line(probed->frame));
}

static ListingLine current_line(const ModelFrame *frame) {
    return listing_line(frame->method->owner->file, model_method_code(frame->method), frame->pc);
}

static Finding ask_instruction(const Probed *probed) {
    g_auto(ListingLine) line = current_line(probed->frame);
    return found_text(g_strchomp(g_strjoin(" ", line.mnemonic, line.operands, NULL)));
}

static Finding ask_opcode(const Probed *probed) {
    g_auto(ListingLine) line = current_line(probed->frame);
    return found_text(g_strdup(line.mnemonic));
}

static Finding ask_slots(const Probed *probed) {
    return found_number(probed->frame->local_count);
}

static Finding list_values(const ModelFrame *frame, uint32_t count,
                           Value (*at)(const ModelFrame *, uint32_t)) {
    GPtrArray *values = list_new();
    for (uint32_t slot = 0; slot < count; slot++)
        if (at(frame, slot).type != SLOT_UNSET) g_ptr_array_add(values, spell_value(at(frame, slot)));
    return found_list(values, N_("empty"));
}

static Finding ask_locals(const Probed *probed) {
    return list_values(probed->frame, probed->frame->local_count, model_local);
}

static Finding ask_operands(const Probed *probed) {
    return list_values(probed->frame, probed->frame->operand_count, model_operand);
}

static Finding ask_return_address(const Probed *probed) {
    int pc = probed->frame->depth ? model_frame_resume_pc(probed->frame - 1) : -1;
    return pc < 0 ? found_term(N_("none")) : found_number(pc);
}

/* ---- Variables ---- */

static Finding ask_value(const Probed *probed) {
    Value value = probed->variable.value;
    return (Finding){.text = spell_value(value),
                     .is_number = value.type == SLOT_INT || value.type == SLOT_LONG,
                     .number = value_integer(value)};
}

static Finding ask_position(const Probed *probed) {
    return found_number(probed->variable.place.index);
}

/* ---- The memory model ---- */

static bool is_shared(const Probed *probed) {
    LocationKind kind = probed->variable.place.kind;
    return kind == LOCATION_FIELD || kind == LOCATION_STATIC || kind == LOCATION_ELEMENT;
}

static Finding ask_memory(const Probed *probed) {
    if (!is_shared(probed)) return ask_value(probed);
    SharedVariable variable = shared_variable_of(probed->model, probed->variable.place);
    return ask_value(&(Probed){
        .variable.value = variable_value(&variable, variable_in_memory(probed->model, &variable).value)});
}

static Finding ask_visible(const Probed *probed) {
    if (!is_shared(probed)) return ask_value(probed);
    SharedVariable variable = shared_variable_of(probed->model, probed->variable.place);
    Versions seen = variable_seen_by(probed->model, &variable, probed->model->current.step.thread);
    GPtrArray *values = list_new();
    for (uint32_t i = seen.count; i-- > 0;)
        g_ptr_array_add(values, spell_value(variable_value(&variable, seen.items[i].value)));
    return found_list(values, N_("none"));
}

static Finding ask_buffer(const Probed *probed) {
    g_autoptr(GArray) stores = model_store_buffer(probed->model, probed->thread->id);
    GPtrArray *writes = list_new();
    for (uint32_t i = 0; i < stores->len; i++) {
        const BufferedStore *store = &g_array_index(stores, BufferedStore, i);
        g_ptr_array_add(writes, spell_write(probed->model, &store->variable, &store->version));
    }
    return found_list(writes, N_("empty"));
}

static Finding ask_races(const Probed *probed) {
    g_autoptr(GPtrArray) races = model_distinct_races(probed->model);
    GPtrArray *subjects = list_new();
    for (uint32_t i = 0; i < races->len; i++) {
        g_autofree char *subject = spell_race_subject(probed->model, races->pdata[i]);
        if (!g_ptr_array_find_with_equal_func(subjects, subject, g_str_equal, NULL))
            g_ptr_array_add(subjects, g_steal_pointer(&subject));
    }
    return found_list(subjects, N_("none"));
}

const ProbeKind thread_probes[] = {
    {"step", ABOUT_RUN, ask_step, N_("the kind of the next step")},
    {"output", ABOUT_RUN, ask_output, N_("the last line printed")},
    {"console", ABOUT_RUN, ask_console, N_("the output so far")},
    {"exception", ABOUT_RUN, ask_exception, N_("the exception being thrown")},
    {"deadlocked", ABOUT_RUN, ask_deadlocked, N_("the list of deadlocked threads")},
    {"thread", ABOUT_THREAD, ask_thread, N_("the running thread")},
    {"state", ABOUT_THREAD, ask_state, N_("the state")},
    {"frames", ABOUT_THREAD, ask_frames, N_("the number of frames")},
    {"pc", ABOUT_THREAD, ask_pc, N_("the program counter")},
    {"native", ABOUT_THREAD, ask_native, N_("the running native method")},
    {"method", ABOUT_FRAME, ask_method, N_("the running method")},
    {"line", ABOUT_FRAME, ask_line, N_("the current line")},
    {"instruction", ABOUT_FRAME, ask_instruction, N_("the next instruction")},
    {"opcode", ABOUT_FRAME, ask_opcode, N_("the next opcode")},
    {"slots", ABOUT_FRAME, ask_slots, N_("the number of local slots")},
    {"locals", ABOUT_FRAME, ask_locals, N_("the content of the local slots")},
    {"operands", ABOUT_FRAME, ask_operands, N_("the operand stack")},
    {"return-address", ABOUT_FRAME, ask_return_address, N_("the return address")},
    {"value", ABOUT_VARIABLE, ask_value, N_("the value of %s")},
    {"position", ABOUT_VARIABLE, ask_position, N_("the position of %s")},
    {"memory", ABOUT_VARIABLE, ask_memory, N_("the value of %s in main memory")},
    {"visible", ABOUT_VARIABLE, ask_visible, N_("what the running thread may read in %s")},
    {"buffer", ABOUT_THREAD, ask_buffer, N_("the store buffer")},
    {"races", ABOUT_RUN, ask_races, N_("the list of variables with data races")},
    {"owner", ABOUT_OBJECT, ask_owner, N_("the owner of the monitor of %s")},
    {0},
};
