/* An exception's search for a handler, one frame at a time (JVMS 2.10). */
#include "model/explain/draft.h"
#include "model/listing.h"

static void touch_row(Draft *draft, uint32_t row) {
    draft_touch(draft, (Place){.kind = PLACE_HANDLER, .depth = draft->frame->depth, .index = row});
}

static void explain_catch(Draft *draft, const UnwindEvent *event, const ExceptionHandler *handler) {
    const char *exception = draft_object(draft, event->exception);
    touch_row(draft, (uint32_t)event->handler);
    draft->out->jump = handler->handler_pc;
    draft->out->popped = draft->frame->operand_count;
    draft_push(draft, place_of_object(event->exception), value_of_object(event->exception));
    draft_badge(draft, _("catch"));
    if (handler->catch_type) {
        const char *type = draft_keep(draft, listing_catch_type(draft->frame->method->owner->file, handler));
        draft_say(draft,
                  _("The exception table has a row for %s that covers pc %u, so %s is caught at pc %u."),
                  type, draft->frame->pc, exception, handler->handler_pc);
    } else {
        draft_say(draft,
                  _("A row for any exception covers pc %u, as for a finally block, so %s goes to pc %u."),
                  draft->frame->pc, exception, handler->handler_pc);
    }
}

static void explain_miss(Draft *draft, const UnwindEvent *event, const Code *code) {
    const ModelFrame *frame = draft->frame;
    bool is_covered = false;
    for (uint32_t row = 0; code && row < code->handler_count; row++) {
        if (frame->pc < code->handlers[row].start_pc || frame->pc >= code->handlers[row].end_pc) continue;
        is_covered = true;
        touch_row(draft, row);
    }
    const char *method = draft_keep(draft, spell_method(frame->method));
    draft_badge(draft, _("unwind"));
    draft_say(draft,
              is_covered
                  ? _("The handlers of %s at pc %u are for other types than %s, so the frame is popped.")
                  : _("No handler of %s covers pc %u, so %s pops the frame."),
              method, frame->pc, draft_object(draft, event->exception));
    if (frame->depth == 0 && !g_str_equal(frame->method->name, "<clinit>")) {
        draft_say(draft, _("It was the last one, so the thread dies."));
    }
}

void explain_unwind(Draft *draft) {
    const UnwindEvent *event = &draft->model->current.unwind;
    const Code *code = model_method_code(draft->frame->method);
    draft->out->caption = _("exception");
    draft->out->throws = true;
    draft_touch(draft, place_of_object(event->exception));
    if (event->handler >= 0) {
        explain_catch(draft, event, &code->handlers[event->handler]);
    } else {
        explain_miss(draft, event, code);
    }
}
