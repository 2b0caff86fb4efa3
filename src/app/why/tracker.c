#include "app/why/tracker.h"

#include "app/why/looking_back.h"
#include "classfile/bytecode.h"

typedef struct {
    Scout *scout;
    const Model *model; /* the scout's */
    Trail *trail;

    /* For a slot: */
    uint16_t pc;     /* where its frame stands */
    uint32_t caller; /* the depth of the stepped frame below */

    /* For a place in an object: */
    ObjectId object;
    uint64_t offset;
    bool is_written, is_born; /* by the latest step */
} Tracker;

static const ModelFrame *frame_at(const Model *model, Spot spot) {
    return &model_thread(model, spot.thread)->frames[spot.place.depth];
}

static const ModelFrame *stepped_frame_below(const ModelFrame *frame) {
    while (frame->depth > 0)
        if ((--frame)->is_stepped && model_method_code(frame->method)) return frame;
    return NULL;
}

static void conclude(Tracker *tracker, OriginKind kind, uint64_t step) {
    if (scout_is_called_off(tracker->scout)) return;
    tracker->trail->kind = kind;
    tracker->trail->step = step;
}

static void conclude_at(Tracker *tracker, uint64_t step) {
    if (scout_seek(tracker->scout, step))
        conclude(tracker, model_is_at(tracker->model, EVENT_CALL) ? ORIGIN_LIBRARY : ORIGIN_STEP, step);
}

/* Notes the progress for the viewer, and gives the spot. */
static Spot pass_by(const Tracker *tracker, const Model *model) {
    tracker->trail->searched_to = MIN(tracker->trail->searched_to, model->step);
    return tracker->trail->spot;
}

/* ---- Operands ---- */

/* The instruction that the frame stands at may have begun, but it has pushed nothing yet. */
static bool pushes(void *context, const Model *model) {
    const Tracker *tracker = context;
    Spot spot = pass_by(tracker, model);
    return step_pushes_operand(model, spot) &&
           (model_is_at(model, EVENT_UNWIND) || frame_at(model, spot)->pc != tracker->pc);
}

static void follow_operand(Tracker *tracker) {
    uint64_t step;
    tracker->pc = frame_at(tracker->model, tracker->trail->spot)->pc;
    if (scout_find_last(tracker->scout, 0, tracker->trail->asked_at, pushes, tracker, &step))
        conclude_at(tracker, step);
    else
        conclude(tracker, ORIGIN_START, tracker->trail->asked_at);
}

/* ---- Local variables ---- */

static bool stores_or_precedes_frame(void *context, const Model *model) {
    Spot spot = pass_by(context, model);
    return step_stores_local(model, spot) || step_lies_outside_frame(model, spot);
}

static bool is_callers(void *context, const Model *model) {
    const Tracker *tracker = context;
    return step_is_of_frame(model, pass_by(tracker, model).thread, tracker->caller);
}

/* What its own frame has not stored is an argument. */
static void follow_local(Tracker *tracker) {
    const Trail *trail = tracker->trail;
    const ModelFrame *frame = frame_at(tracker->model, trail->spot), *caller = stepped_frame_below(frame);
    bool has_caller = caller, is_direct = caller && caller + 1 == frame;
    uint64_t step, limit = trail->asked_at;
    tracker->caller = caller ? caller->depth : 0;
    const Code *code = model_method_code(frame->method);
    if (code && code_stores_local(code, trail->spot.place.index) &&
        scout_find_last(tracker->scout, 0, limit, stores_or_precedes_frame, tracker, &step) &&
        scout_seek(tracker->scout, step)) {
        if (step_stores_local(tracker->model, trail->spot)) {
            conclude(tracker, ORIGIN_STEP, step);
            return;
        }
        limit = step + 1;
    }
    if (has_caller && scout_find_last(tracker->scout, 0, limit, is_callers, tracker, &step))
        conclude(tracker, is_direct ? ORIGIN_STEP : ORIGIN_LIBRARY, step);
    else
        conclude(tracker, ORIGIN_LAUNCHER, trail->asked_at);
}

/* ---- Fields and elements ---- */

static void watch_writes(void *context, const Model *model, const Event *event) {
    Tracker *tracker = context;
    if (model->phase == MODEL_AT_STEP) {
        pass_by(tracker, model);
        tracker->is_written = tracker->is_born = false;
    }
    if (model->phase == MODEL_KEYFRAME) return;
    if (event->type == EVENT_ALLOCATE && event->allocate.id == tracker->object) tracker->is_born = true;
    if (event->type == EVENT_WRITE && event->write.id == tracker->object)
        tracker->is_written |= tracker->offset - event->write.offset < event->tail.size;
}

static bool has_written(void *context, const Model *model G_GNUC_UNUSED) {
    const Tracker *tracker = context;
    return tracker->is_written || tracker->is_born;
}

static Opcode opcode_at(const ModelFrame *frame) {
    return bytecode_at(model_method_code(frame->method), frame->pc).opcode;
}

/* A store that first has a class initialised, and library code that goes on after a callback or a collection,
 * take effect during a later step than their own. The scout stands before that step. */
static uint64_t find_writer(Tracker *tracker) {
    const Model *model = tracker->model;
    const ModelFrame *frame = model_current_frame(model);
    if (frame && model_is_at(model, EVENT_INSTRUCTION))
        frame = opcode_is_return(opcode_at(frame)) ? stepped_frame_below(frame) : NULL;
    else if (frame && model_is_at(model, EVENT_CLASS_STAGE))
        frame = opcode_at(frame) == OP_putstatic ? frame : NULL;
    else if (!model_is_at(model, EVENT_GC_FINISH))
        frame = NULL;
    Site site = frame ? (Site){frame->method->id, frame->pc} : (Site){0};
    return look_back_for_cause(tracker->scout, model->step, model->current.step.thread, site);
}

static void follow_memory(Tracker *tracker) {
    Scout *scout = tracker->scout;
    Location place = tracker->trail->spot.place;
    const ModelObject *object = spot_holder(tracker->model, tracker->trail->spot);
    Site site = object->site;
    tracker->object = object->id;
    tracker->offset =
        place.kind == LOCATION_ELEMENT ? model_element_offset(object->class, place.index) : place.index;
    uint64_t step;
    scout_observe(scout, watch_writes, tracker);
    bool is_found = scout_search_back(scout, tracker->trail->asked_at, has_written, tracker, &step) &&
                    scout_seek(scout, step) && scout_step(scout);
    scout_observe(scout, NULL, NULL);
    if (!is_found || !scout_seek(scout, step))
        conclude(tracker, ORIGIN_START, tracker->trail->asked_at);
    else if (tracker->is_written)
        conclude_at(tracker, find_writer(tracker));
    else
        conclude(tracker, ORIGIN_ZERO,
                 look_back_for_cause(scout, step, tracker->model->current.step.thread, site));
}

void tracker_follow(Scout *scout, Trail *trail) {
    Tracker tracker = {.scout = scout, .model = scout_model(scout), .trail = trail};
    if (!scout_seek(scout, trail->asked_at)) return;
    if (trail->spot.place.kind == LOCATION_OPERAND)
        follow_operand(&tracker);
    else if (trail->spot.place.kind == LOCATION_LOCAL)
        follow_local(&tracker);
    else
        follow_memory(&tracker);
}
