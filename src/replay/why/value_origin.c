#include "replay/why/value_origin.h"

#include "replay/surveys.h"
#include "replay/why/cause.h"

typedef struct {
    SearchCursor *cursor;
    const Model *model; /* the cursor's */
    Trail *trail;

    /* For a slot: */
    uint16_t pc;     /* where its frame stands */
    uint32_t caller; /* the depth of the stepped frame below */

    /* For a place in an object: */
    ObjectId object;
    uint64_t offset;
    bool is_written, is_born; /* by the latest step */
} OriginSearch;

static const ModelFrame *frame_at(const Model *model, Spot spot) {
    return &model_thread(model, spot.thread)->frames[spot.place.depth];
}

static const ModelFrame *stepped_frame_below(const ModelFrame *frame) {
    while (frame->depth > 0)
        if ((--frame)->is_stepped && model_method_code(frame->method)) return frame;
    return NULL;
}

static void conclude(OriginSearch *search, OriginKind kind, uint64_t step) {
    if (cursor_is_cancelled(search->cursor)) return;
    search->trail->kind = kind;
    search->trail->step = step;
}

static void conclude_at(OriginSearch *search, uint64_t step) {
    if (cursor_seek(search->cursor, step))
        conclude(search, model_is_at(search->model, EVENT_CALL) ? ORIGIN_LIBRARY : ORIGIN_STEP, step);
}

/* Notes the progress for the viewer, and gives the spot. */
static Spot pass_by(const OriginSearch *search, const Model *model) {
    search->trail->searched_to = MIN(search->trail->searched_to, model->step);
    return search->trail->spot;
}

/* ---- Operands ---- */

static StopRequest *survey_pushes(void *context, const Model *model) {
    Spot spot = ((const OriginSearch *)context)->trail->spot;
    return survey_stepped_call(model, spot.thread, spot.place.depth);
}

/* The instruction that the frame stands at may have begun, but it has pushed nothing yet. */
static bool pushes(void *context, const Model *model) {
    const OriginSearch *search = context;
    Spot spot = pass_by(search, model);
    return step_pushes_operand(model, spot) &&
           (model_is_at(model, EVENT_UNWIND) || frame_at(model, spot)->pc != search->pc);
}

static void follow_operand(OriginSearch *search) {
    uint64_t step;
    search->pc = frame_at(search->model, search->trail->spot)->pc;
    cursor_set_surveyor(search->cursor, survey_pushes, search);
    if (cursor_find_last(search->cursor, 0, search->trail->asked_at, pushes, search, &step))
        conclude_at(search, step);
    else
        conclude(search, ORIGIN_START, search->trail->asked_at);
}

/* ---- Local variables ---- */

static bool stores_or_precedes_frame(void *context, const Model *model) {
    Spot spot = pass_by(context, model);
    return step_stores_local(model, spot) || step_lies_outside_frame(model, spot);
}

static bool is_callers(void *context, const Model *model) {
    const OriginSearch *search = context;
    return step_is_of_frame(model, pass_by(search, model).thread, search->caller);
}

static StopRequest *survey_local(void *context, const Model *model) {
    return survey_stores(model, ((const OriginSearch *)context)->trail->spot);
}

static StopRequest *survey_caller(void *context, const Model *model) {
    const OriginSearch *search = context;
    return survey_stepped_call(model, search->trail->spot.thread, search->caller);
}

/* What its own frame has not stored is an argument. */
static void follow_local(OriginSearch *search) {
    const Trail *trail = search->trail;
    const ModelFrame *frame = frame_at(search->model, trail->spot), *caller = stepped_frame_below(frame);
    bool has_caller = caller, is_direct = caller && caller + 1 == frame;
    uint64_t step, limit = trail->asked_at;
    search->caller = caller ? caller->depth : 0;
    const Code *code = model_method_code(frame->method);
    cursor_set_surveyor(search->cursor, survey_local, search);
    if (code && code_stores_local(code, trail->spot.place.index) &&
        cursor_find_last(search->cursor, 0, limit, stores_or_precedes_frame, search, &step) &&
        cursor_seek(search->cursor, step)) {
        if (step_stores_local(search->model, trail->spot)) {
            conclude(search, ORIGIN_STEP, step);
            return;
        }
        limit = step + 1;
    }
    cursor_set_surveyor(search->cursor, survey_caller, search);
    if (has_caller && cursor_find_last(search->cursor, 0, limit, is_callers, search, &step))
        conclude(search, is_direct ? ORIGIN_STEP : ORIGIN_LIBRARY, step);
    else
        conclude(search, ORIGIN_LAUNCHER, trail->asked_at);
}

/* ---- Fields and elements ---- */

static void watch_writes(void *context, const Model *model, const Event *event) {
    OriginSearch *search = context;
    if (model->phase == MODEL_AT_STEP) {
        pass_by(search, model);
        search->is_written = search->is_born = false;
    }
    if (model->phase == MODEL_KEYFRAME) return;
    if (event->type == EVENT_ALLOCATE && event->allocate.id == search->object) search->is_born = true;
    if (event->type == EVENT_WRITE && event->write.id == search->object)
        search->is_written |= search->offset - event->write.offset < event->tail.size;
}

static bool has_written(void *context, const Model *model G_GNUC_UNUSED) {
    const OriginSearch *search = context;
    return search->is_written || search->is_born;
}

/* A store that first has a class initialised, and library code that goes on after a callback or a collection,
 * take effect during a later step than their own. The cursor stands before that step. */
static uint64_t find_writer(OriginSearch *search) {
    const Model *model = search->model;
    const ModelFrame *frame = model_current_frame(model);
    if (frame && model_is_at(model, EVENT_INSTRUCTION))
        frame = opcode_is_return(model_frame_instruction(frame).opcode) ? stepped_frame_below(frame) : NULL;
    else if (frame && model_is_at(model, EVENT_CLASS_STAGE))
        frame = model_frame_instruction(frame).opcode == OP_putstatic ? frame : NULL;
    else if (!model_is_at(model, EVENT_GC_FINISH))
        frame = NULL;
    Site site = frame ? (Site){frame->method->id, frame->pc} : (Site){0};
    return look_back_for_cause(search->cursor, model->step, model->current.step.thread, site);
}

static StopRequest *survey_place(void *context, const Model *model) {
    return survey_writes(model, ((const OriginSearch *)context)->trail->spot.place);
}

/* A survey notes writes, but no allocation. That of one of the program's objects is found by its number. */
static bool find_write_or_birth(OriginSearch *search, uint64_t *step) {
    SearchCursor *cursor = search->cursor;
    uint64_t limit = search->trail->asked_at;
    cursor_set_surveyor(cursor, survey_place, search);
    bool is_found = cursor_search_back(cursor, limit, has_written, search, step);
    cursor_set_surveyor(cursor, NULL, NULL);
    if (is_found) return true;
    if (object_id_is_runtime(search->object))
        return !(cursor_seek(cursor, cursor_horizon(cursor)->first_step) &&
                 model_object(search->model, search->object)) &&
               cursor_search_back(cursor, limit, has_written, search, step);
    is_found = cursor_seek_birth(cursor, search->object);
    *step = search->model->step;
    return is_found;
}

static void follow_memory(OriginSearch *search) {
    SearchCursor *cursor = search->cursor;
    Location place = search->trail->spot.place;
    const ModelObject *object = spot_holder(search->model, search->trail->spot);
    Site site = object->site;
    search->object = object->id;
    search->offset =
        place.kind == LOCATION_ELEMENT ? model_element_offset(object->class, place.index) : place.index;
    uint64_t step;
    cursor_observe(cursor, watch_writes, search);
    bool is_found = find_write_or_birth(search, &step) && cursor_seek(cursor, step) && cursor_step(cursor);
    cursor_observe(cursor, NULL, NULL);
    if (!is_found || !cursor_seek(cursor, step))
        conclude(search, ORIGIN_START, search->trail->asked_at);
    else if (search->is_written)
        conclude_at(search, find_writer(search));
    else
        conclude(search, ORIGIN_ZERO,
                 look_back_for_cause(cursor, step, search->model->current.step.thread, site));
}

void value_origin_find(SearchCursor *cursor, Trail *trail) {
    OriginSearch search = {.cursor = cursor, .model = cursor_model(cursor), .trail = trail};
    if (!cursor_seek(cursor, trail->asked_at)) return;
    if (trail->spot.place.kind == LOCATION_OPERAND)
        follow_operand(&search);
    else if (trail->spot.place.kind == LOCATION_LOCAL)
        follow_local(&search);
    else
        follow_memory(&search);
}
