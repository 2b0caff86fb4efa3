/* Mixed mode: the steps at which a method is optimised and deoptimised, and what optimised instructions stand
 * for. */
#include "model/code/listing.h"
#include "model/code/versions.h"
#include "model/explain/draft.h"

enum { MOST_NAMED = 4 };

/* Takes all that equal the first out of the list, and gives "user", or "user ×2". */
static const char *take_equal_names(Draft *draft, GPtrArray *names) {
    const char *name = draft_keep(draft, g_strdup(names->pdata[0]));
    uint32_t count = 0;
    for (uint32_t index = 0; g_ptr_array_find_with_equal_func(names, name, g_str_equal, &index); count++)
        g_ptr_array_remove_index(names, index);
    return count == 1 ? name : draft_keep(draft, g_strdup_printf("%s ×%u", name, count));
}

/* "a, b and c", or "a, b, c, d and 4 more". It uses the names up. */
static const char *list_names(Draft *draft, GPtrArray *names) {
    const char *list = take_equal_names(draft, names);
    for (uint32_t count = 1; names->len && count < MOST_NAMED; count++) {
        const char *name = take_equal_names(draft, names);
        list = draft_keep(draft, g_strdup_printf(names->len ? _("%s, %s") : _("%s and %s"), list, name));
    }
    return names->len ? draft_keep(draft, g_strdup_printf(_("%s and %u more"), list, names->len)) : list;
}

/* ---- The `compile` step ---- */

static void tell_heat(Draft *draft, const ModelMethod *version) {
    const ModelCompiler *compiler = &draft->model->compiler;
    HeatEvent heat = model_heat(compiler, model_original(version)->id);
    const char *name = draft_keep(draft, spell_method(version));
    uint32_t threshold = compiler->cache.threshold;
    if (version_provenance(version)->loop_pc >= 0)
        draft_say(draft, _("%s is hot: round %u of its loops passes the threshold of %u."), name, heat.loops,
                  threshold);
    else if (heat.loops)
        draft_say(draft, _("%s is hot: its calls (%u) and loop rounds (%u) pass the threshold of %u."), name,
                  heat.calls, heat.loops, threshold);
    else
        draft_say(draft, _("%s is hot: call %u passes the threshold of %u."), name, heat.calls, threshold);
}

static void tell_inlined(Draft *draft, const ModelMethod *version) {
    const Provenance *provenance = version_provenance(version);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (uint32_t scope = 1; scope < provenance->scope_count; scope++) {
        const ModelMethod *callee = version->compiled->scopes[scope];
        if (provenance->scopes[scope].call.scope == 0)
            g_ptr_array_add(names, g_strconcat(callee->owner->short_name, ".", callee->name, NULL));
    }
    if (names->len)
        draft_say(draft, _("The optimiser inlines %s."), list_names(draft, names));
    else
        draft_say(draft, _("The optimiser inlines nothing."));
}

static void tell_objects(Draft *draft, const ModelMethod *version) {
    const Provenance *provenance = version_provenance(version);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < provenance->allocation_count; i++) {
        const JudgedAllocation *allocation = &provenance->allocations[i];
        char *name = allocation_is_replaced(allocation) ? version_object_name(version, allocation) : NULL;
        if (name) g_ptr_array_add(names, name);
        kept += !allocation_is_replaced(allocation);
    }
    const char *sentence = ngettext("The object %s does not escape, and becomes local slots.",
                                    "The objects %s do not escape, and become local slots.", names->len);
    if (names->len) draft_say(draft, sentence, list_names(draft, names));
    if (kept) draft_say(draft, ngettext("%u allocation stays.", "%u allocations stay.", kept), kept);
    uint32_t locks = version_count_removed_locks(version);
    if (locks) draft_say(draft, ngettext("%u lock is removed.", "%u locks are removed.", locks), locks);
}

void explain_compilation(Draft *draft) {
    const ModelMethod *version = model_version_of_step(draft->model);
    draft->out->caption = _("optimiser");
    draft_badge(draft, _("optimise"));
    tell_heat(draft, version);
    tell_inlined(draft, version);
    uint32_t bets = version_provenance(version)->guard_count;
    if (bets)
        draft_say(draft,
                  ngettext("It bets on the target of %u call, and guards that.",
                           "It bets on the targets of %u calls, and guards them.", bets),
                  bets);
    tell_objects(draft, version);
    draft_say(draft, version_provenance(version)->loop_pc >= 0 ? _("This loop switches to the new code now.")
                                                               : _("Later calls run the new code."));
}

/* ---- The `deoptimise` step ---- */

static void tell_failure(Draft *draft) {
    const ModelFrame *frame = draft->frame;
    const char *expected =
        draft_keep(draft, listing_constant_text(frame->method->owner->file,
                                                (uint16_t)model_frame_instruction(frame).index));
    const char *receiver = draft_value(draft, model_operand(frame, frame->operand_count - 1U));
    draft_touch(draft, location_of_operand(frame, frame->operand_count - 1U));
    switch (draft->model->current.deoptimise.reason) {
    case INVALID_CLASS_LOADED:
        draft_say(draft, _("The bet is lost: a class has been loaded that overrides this method of %s."),
                  expected);
        break;
    case INVALID_OTHER_CLASS:
        draft_say(draft, _("The bet is lost: the code was made for the class %s, but here comes %s."),
                  expected, receiver);
        break;
    default:
        draft_say(draft, _("The bet is lost: the code was made for the class %s, but here comes null."),
                  expected);
    }
}

void explain_deoptimisation(Draft *draft) {
    draft->out->caption = _("optimiser");
    draft_badge(draft, _("deoptimise"));
    tell_failure(draft);
    const ModelMethod *version = draft->frame->method;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (uint32_t scope = version_origin(version, draft->frame->pc).scope; scope;
         scope = version_provenance(version)->scopes[scope].call.scope)
        g_ptr_array_insert(names, 0, g_strdup(version->compiled->scopes[scope]->name));
    g_ptr_array_insert(names, 0, g_strdup(version->name));
    uint32_t frame_count = names->len;
    draft_say(draft,
              ngettext("The compiled frame becomes an interpreter frame for %s, which makes the call.",
                       "The compiled frame becomes interpreter frames for %s, and the last makes the call.",
                       frame_count),
              list_names(draft, names));
    uint32_t objects = draft->model->current.deoptimise.object_count;
    if (objects)
        draft_say(draft,
                  ngettext("%u replaced object is allocated after all.",
                           "%u replaced objects are allocated after all.", objects),
                  objects);
}

/* ---- Optimised instructions ---- */

/* True if it has spoken. */
static bool tell_of_field(Draft *draft, const ModelMethod *version, SourceSpot origin) {
    const JudgedAllocation *made = version_allocation_at(version, origin), *object = NULL;
    Opcode opcode = draft->instruction.general;
    if (allocation_is_replaced(made))
        object = made;
    else if (opcode_is_load(opcode) || opcode_is_store(opcode) || opcode == OP_iinc)
        object = version_object_in_slot(version, draft->instruction.index);
    const char *name = object ? draft_keep(draft, version_object_name(version, object)) : NULL;
    if (name)
        draft_say(draft,
                  object == made ? _("This stands for making %s: nothing is allocated.")
                                 : _("The slot is a field of %s, which is not on the heap."),
                  name);
    return name != NULL;
}

void explain_origin(Draft *draft) {
    const ModelMethod *version = draft->frame->method;
    if (!version->compiled) return;
    SourceSpot origin = version_origin(version, draft->frame->pc);
    const ModelMethod **scopes = version->compiled->scopes;
    uint32_t callee = version_scope_of_call(version, origin);
    if (!tell_of_field(draft, version, origin) && callee)
        draft_say(draft, _("This stands for the call of %s, which is inlined."),
                  draft_keep(draft, spell_method(scopes[callee])));
    else if (origin.scope)
        draft_say(draft, _("This code is inlined from %s."),
                  draft_keep(draft, spell_method(scopes[origin.scope])));
}
