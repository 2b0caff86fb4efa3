/* Calls and returns. */
#include "model/classes/dispatch.h"
#include "model/code/listing.h"
#include "model/explain/draft.h"

/* ---- Calls ---- */

static void transfer_arguments(Draft *draft) {
    for (uint32_t i = 0; i < draft->popped_count; i++) {
        const Popped *argument = &draft->popped[i];
        uint32_t slot = argument->place.index - draft->popped[0].place.index;
        draft_transfer(draft, argument->place, location_of_local(draft->frame->depth + 1, slot),
                       argument->value);
    }
}

/* "add(100, 98)" */
static void write_call_formula(Draft *draft, MemberRef reference, uint32_t first_argument) {
    g_autoptr(GString) arguments = g_string_new(NULL);
    for (uint32_t i = first_argument; i < draft->popped_count; i++) {
        g_string_append_printf(arguments, "%s%s", arguments->len ? ", " : "",
                               draft_brief(draft, draft->popped[i].value));
    }
    const char *name = draft_keep(draft, spell_member((MemberRef){NULL, reference.name, ""}));
    draft_formula(draft, "%s(%s)", name, arguments->str);
}

/* The method as `owner` declares it or, if that is not known, as the instruction names it. */
static const char *name_method(Draft *draft, MemberRef reference, const ModelClass *owner) {
    if (owner) reference.class_name = owner->file->name;
    return draft_keep(draft, spell_member(reference));
}

static void explain_static_call(Draft *draft, MemberRef reference, const ModelClass *class) {
    const ModelClass *owner = class ? dispatch_resolve(class, reference).owner : NULL;
    const char *method = name_method(draft, reference, owner);
    if (draft->popped_count) {
        draft_say(draft, _("Calls %s: its new frame gets %s in its first local slots."), method,
                  draft_popped_list(draft, 0, draft->popped_count));
    } else {
        draft_say(draft, _("Calls %s, which gets a new frame on top of this one."), method);
    }
    draft_mention_linking(draft, reference.class_name, owner ? owner : class);
}

static void explain_special_call(Draft *draft, MemberRef reference, const ModelClass *class,
                                 const char *receiver) {
    if (g_str_equal(reference.name, "<init>")) {
        draft_say(draft, _("Calls the constructor %s on %s, which becomes “this” in the new frame."),
                  draft_constant(draft), receiver);
    } else {
        draft_say(draft, _("Calls exactly %s on %s, whatever overrides it."),
                  name_method(draft, reference, class ? dispatch_resolve(class, reference).owner : NULL),
                  receiver);
    }
}

static void explain_route(Draft *draft) {
    VirtualCall call = virtual_call_find(draft->model);
    if (call.route == ROUTE_VTABLE) {
        draft_say(draft, _("It is entry %u of the vtable of %s."), call.entry, call.receiver->short_name);
    } else if (call.route == ROUTE_ITABLE) {
        draft_say(draft, _("The call goes through the itable that %s has for %s."), call.receiver->short_name,
                  call.interface->short_name);
    }
}

static void explain_virtual_call(Draft *draft, MemberRef reference, const ModelClass *class,
                                 const ModelObject *object) {
    const char *named = draft_constant(draft), *receiver = draft_object(draft, object->id);
    Dispatch chosen = class ? model_select_method(class, reference, object->class) : (Dispatch){0};
    if (object->class->is_hidden && strstr(object->class->name, "$$Lambda")) {
        draft_say(draft, _("Calls %s on the lambda %s."), named,
                  draft_brief(draft, value_of_object(object->id)));
    } else if (!chosen.owner) {
        draft_say(draft, _("Calls %s on %s, whose class decides which code runs."), named, receiver);
    } else if (chosen.owner == class) {
        draft_say(draft, _("Calls %s on %s, which becomes “this” in the new frame."), named, receiver);
    } else if (model_class_is_a(class, chosen.owner)) {
        draft_say(draft, _("Calls %s on %s, which inherits it from %s."), named, receiver,
                  chosen.owner->short_name);
    } else {
        draft_say(draft, _("The code names %s, but the object is %s, so %s is called."), named, receiver,
                  name_method(draft, reference, chosen.owner));
    }
    explain_route(draft);
}

static void explain_lambda_site(Draft *draft, MemberRef reference) {
    enum { IMPLEMENTATION = 1 }; /* among the arguments of LambdaMetafactory */
    const ClassFile *file = draft->class->file;
    uint16_t handle = call_site_argument(file, draft->instruction.index, IMPLEMENTATION);
    const char *body = draft_keep(draft, listing_constant_text(file, handle));
    const char *type = draft_keep(draft, spell_type(descriptor_result(reference.descriptor)));
    if (draft->popped_count) {
        draft_say(draft, _("Makes a new %s that will run %s, and captures %s in it."), type, body,
                  draft_popped_list(draft, 0, draft->popped_count));
    } else {
        draft_say(draft, _("Pushes the %s that will run %s."), type, body);
    }
}

static void explain_call_site(Draft *draft, MemberRef reference) {
    const ClassFile *file = draft->class->file;
    uint16_t index = draft->instruction.index;
    const char *arguments = draft_popped_list(draft, 0, draft->popped_count);
    switch (call_site_kind(file, index)) {
    case CALL_SITE_CONCATENATION:
        draft_say(draft, _("Pops %s, and joins that with the expression's fixed text into a new String."),
                  arguments);
        break;
    case CALL_SITE_LAMBDA: explain_lambda_site(draft, reference); break;
    case CALL_SITE_RECORD_METHOD:
        draft_say(draft, _("Works out %s from the record components of %s."), reference.name, arguments);
        break;
    case CALL_SITE_PATTERN_SWITCH:
        if (draft->popped_count < 2) break;
        draft_say(draft,
                  _("Tries %s against the cases of the switch from number %s on, and pushes the number of "
                    "the first that fits."),
                  draft_value(draft, draft->popped[0].value), draft_brief(draft, draft->popped[1].value));
        break;
    case CALL_SITE_OTHER:
        draft_say(draft, _("Calls the code that the call site %s is linked to."), draft_constant(draft));
        break;
    }
    if (draft->class->is_resolved[index]) return;
    draft_say(draft, _("First %s links this call site."),
              draft_keep(draft, spell_class_name(call_site_bootstrap(file, index).class_name)));
}

static void explain_instance_call(Draft *draft, MemberRef reference) {
    const ModelObject *object = model_object(draft->model, value_object(draft->popped[0].value));
    if (!object) {
        draft_throw(draft, _("%s cannot be called on null, so a NullPointerException is thrown."),
                    draft_constant(draft));
        return;
    }
    const ModelClass *class = draft_class_named(draft, reference.class_name);
    draft_touch(draft, location_of_object(object->id));
    write_call_formula(draft, reference, 1);
    if (draft->instruction.opcode == OP_invokespecial) {
        explain_special_call(draft, reference, class, draft_object(draft, object->id));
    } else {
        explain_virtual_call(draft, reference, class, object);
    }
    draft_mention_linking(draft, reference.class_name, NULL);
}

void explain_invoke(Draft *draft) {
    MemberRef reference = classfile_member_ref(draft->class->file, draft->instruction.index);
    if (draft->instruction.opcode == OP_invokedynamic) {
        explain_call_site(draft, reference);
    } else if (draft->instruction.opcode == OP_invokestatic) {
        if (draft->popped_count) write_call_formula(draft, reference, 0);
        explain_static_call(draft, reference, draft_class_named(draft, reference.class_name));
    } else {
        explain_instance_call(draft, reference);
    }
    if (!draft->out->throws) transfer_arguments(draft);
}

void explain_library_call(Draft *draft) {
    const ModelFrame *frame = draft->frame;
    const char *name = draft_keep(draft, spell_frame(draft->thread, frame));
    bool is_native = model_frame_is_native(frame);
    draft->out->caption = is_native ? _("native method") : _("library call");
    draft_badge(draft, is_native ? _("native") : _("call"));
    if (is_native) {
        draft_say(draft,
                  _("%s is native: it has no bytecode, so the program counter is undefined while it runs."),
                  name);
    } else if (g_str_equal(frame->method->name, "<init>") && !frame->method->owner->super) {
        draft_say(draft,
                  _("Every chain of constructors ends in that of Object, which does nothing and returns."));
    } else {
        const ModelClass *owner = frame->method->owner;
        draft_say(draft,
                  owner->loader->kind == LOADER_APP && !owner->is_hidden
                      ? _("A library's jar does the work of %s, folded into one step and one frame.")
                      : _("The JDK does the work of %s, folded into one step and one frame."),
                  name);
    }
}

/* ---- Returns ---- */

static void explain_return_to(Draft *draft, const ModelFrame *caller, Value result) {
    const char *name = draft_keep(draft, spell_method(caller->method));
    int pc = model_frame_resume_pc(caller);
    if (!draft->popped_count) {
        draft_say(draft, _("Returns: this frame is popped, and %s goes on at pc %d."), name, pc);
        return;
    }
    draft_say(
        draft,
        _("Returns %s: this frame is popped, and %s goes on at pc %d with the value on its operand stack."),
        draft_value(draft, result), name, pc);
    result.letter = 0;
    draft_transfer(draft, draft->popped[0].place, location_of_operand(caller, caller->operand_count), result);
}

void explain_return(Draft *draft) {
    const ModelFrame *frame = draft->frame, *caller = frame->depth ? frame - 1 : NULL;
    Value result = draft->popped[0].value;
    result.letter = *descriptor_result(frame->method->descriptor);
    if (g_str_equal(frame->method->name, "<clinit>")) {
        draft_touch(draft, location_of_class(draft->class->id));
        draft_say(draft, _("The static initializer is done: its frame is popped, and %s is now initialized."),
                  draft->class->short_name);
    } else if (!caller && g_str_equal(frame->method->name, "<init>")) {
        draft_say(
            draft,
            _("The constructor is done. main is an instance method, so the JVM calls it on the new object."));
    } else if (!caller) {
        draft_say(draft, _("Returns from the last frame of the thread %s, which leaves its stack empty."),
                  draft->thread->name);
    } else if (caller->is_stepped && model_method_code(caller->method)) {
        explain_return_to(draft, caller, result);
    } else if (g_str_has_prefix(draft->thread->frames[0].method->owner->name, "jvmscope.junit.") &&
               model_folded_base(draft->thread, caller)->depth == 0) {
        draft_say(draft, _("Returns to JUnit, which has called this method, and this frame is popped."));
    } else if (draft->popped_count) {
        draft_say(draft, _("Returns %s to the JDK's code that called this method, and this frame is popped."),
                  draft_value(draft, result));
    } else {
        draft_say(draft, _("Returns to the JDK's code that called this method, and this frame is popped."));
    }
}

/* ---- Exceptions ---- */

/* An exception's search for a handler, one frame at a time (JVMS 2.10). */

static void touch_row(Draft *draft, uint32_t row) {
    draft_touch(draft, (Location){.kind = LOCATION_HANDLER, .depth = draft->frame->depth, .index = row});
}

static void explain_catch(Draft *draft, const UnwindEvent *event, const ExceptionHandler *handler) {
    const char *exception = draft_object(draft, event->exception);
    touch_row(draft, (uint32_t)event->handler);
    draft->out->jump = handler->handler_pc;
    draft->out->popped = draft->frame->operand_count;
    draft_push(draft, location_of_object(event->exception), value_of_object(event->exception));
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
        if (!handler_covers(&code->handlers[row], frame->pc)) continue;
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
    if (frame->depth == 0 && !g_str_equal(frame->method->name, "<clinit>"))
        draft_say(draft, _("It was the last one, so the thread dies."));
}

void explain_unwind(Draft *draft) {
    const UnwindEvent *event = &draft->model->current.unwind;
    const Code *code = model_method_code(draft->frame->method);
    draft->out->caption = _("exception");
    draft->out->throws = true;
    draft_touch(draft, location_of_object(event->exception));
    if (event->handler >= 0) {
        explain_catch(draft, event, &code->handlers[event->handler]);
    } else {
        explain_miss(draft, event, code);
    }
}
