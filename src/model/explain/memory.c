/* What the memory model means for a read or a write. */
#include "model/code/access.h"
#include "model/explain/draft.h"
#include "model/threads/races.h"

void explain_read(Draft *draft) {
    const Model *model = draft->model;
    SharedVariable variable = shared_variable_being_read(model);
    draft->out->caption = _("a read with a choice");
    draft_badge(draft, "%s", _("read"));
    if (variable.place.kind) draft_touch(draft, variable.place);
    draft_say(draft, "%s", draft_keep(draft, spell_reason_for_read(model, model->current.read.chosen)));
}

bool explain_read_in_doubt(Draft *draft, Location place) {
    if (!model_read_is_in_doubt(draft->model, place)) return false;
    SharedVariable variable = shared_variable_of(draft->model, place);
    draft_touch(draft, place);
    draft_say(draft, _("Reads %s, for which the memory model allows more than one value."),
              draft_keep(draft, spell_variable(draft->model, &variable)));
    return true;
}

static void explain_plain_write(Draft *draft, const SharedVariable *variable) {
    MemoryModelId model = draft->model->memory.state.model;
    if (model == MEMORY_X86)
        draft_say(draft, _("It goes into this thread's store buffer first, where no other thread sees it."));
    else if (model == MEMORY_JAVA && !variable_is(variable, ACC_FINAL))
        draft_say(draft, _("Other threads may go on seeing the old value, until an edge orders this write."));
}

static bool is_frozen(const Model *model, const SharedVariable *variable) {
    for (uint32_t i = 0; variable_is(variable, ACC_FINAL) && i < model->memory.actions->len; i++) {
        const ActionEvent *action = memory_action(&model->memory, i);
        if (action->kind == SYNC_FREEZE && action->object == variable->location.object)
            return action->site.thread != model->current.step.thread;
    }
    return false;
}

static void explain_plain_read(Draft *draft, const SharedVariable *variable) {
    const Model *model = draft->model;
    if (model->memory.state.model == MEMORY_SEQUENTIAL || model_read_is_in_doubt(model, variable->place))
        return;
    Version seen = variable_seen_by(model, variable, draft->thread->id).items[0];
    const char *reason = draft_keep(draft, spell_reason_for_visibility(model, variable));
    if (seen.buffer_position)
        draft_say(draft, _("That comes from this thread's own store buffer."));
    else if (reason)
        draft_say(draft, "%s", reason);
    else if (is_frozen(model, variable))
        draft_say(draft, _("The field is final, and was frozen when its constructor ended."));
}

void explain_shared_access(Draft *draft) {
    const Model *model = draft->model;
    if (model->memory.state.search == RACES_NOT_SOUGHT_YET || draft->out->throws) return;
    Access access = model_next_access(model);
    if (!access.place.kind) return;
    SharedVariable variable = shared_variable_of(model, access.place);
    if (variable_is(&variable, ACC_STATIC) && variable_is(&variable, ACC_FINAL)) return;
    if (!variable_is(&variable, ACC_VOLATILE))
        (access.writes ? explain_plain_write : explain_plain_read)(draft, &variable);
    else if (!access.writes)
        draft_say(draft,
                  _("It is volatile, so the thread sees the latest write, and all that came before that."));
    else if (model->memory.state.model == MEMORY_X86)
        draft_say(draft, _("It is volatile, so the whole store buffer drains into main memory."));
    else
        draft_say(draft,
                  _("It is volatile: a thread that reads this also sees all that was written before."));
}

void explain_race(Draft *draft) {
    const ModelRace *race =
        draft->model->step ? model_race_since(draft->model, draft->model->step - 1) : NULL;
    if (race) draft_say(draft, "%s", draft_keep(draft, spell_race(draft->model, race)));
}
