/* Questions about objects: which of them stay alive, and where they lie. */
#include "lessons/exercises/exercise.h"

#include "base/scramble.h"
#include "model/heap/hold.h"
#include "model/heap/roots.h"
#include "model/heap/variables.h"
#include "model/state/spelling.h"

enum {
    MOST_CARDS = 16,  /* in a heap whose picture shows the references between its objects */
    MOST_TILES = 150, /* in one whose picture still shows their numbers */
    MOST_CHOICES = 5,
    MOST_ROOTS = 64,
    STEPS_IN_SIGHT = 8, /* for which a diagram still has what a line has let go of */
};

/* An object that a question names. */
typedef struct {
    ObjectId id;
    Reach reach;
    char *name;
    char *path; /* from a root, as the source would write it; NULL if it has no such name */
} Named;

static void named_clear(void *item) {
    g_free(((Named *)item)->name);
    g_free(((Named *)item)->path);
}

static Named *named_at(const Exercise *exercise, guint index) {
    return &g_array_index(exercise->objects, Named, index);
}

static void judge(Named *named, const Model *model) {
    const Hold *hold = model_hold(model, named->id);
    named->reach = hold ? hold->reach : REACH_GARBAGE;
    g_clear_pointer(&named->path, g_free);
    g_autoptr(GString) path = g_string_new(NULL);
    for (guint i = 0; hold && i < hold->path->len; i++) {
        g_autofree char *name = link_name(model, hold_link(hold, i));
        if (!name) return;
        g_string_append_printf(path, i && *name != '[' ? ".%s" : "%s", name);
    }
    if (path->len) named->path = g_strdup(path->str);
}

static void add_object(Exercise *exercise, const Model *model, const ModelObject *object) {
    g_autofree char *id = spell_object_id(object->id), *type = spell_object_type(object);
    Named named = {object->id, .name = g_strjoin(" ", id, type, NULL)};
    judge(&named, model);
    if (!exercise->objects) {
        exercise->objects = g_array_new(false, false, sizeof named);
        g_array_set_clear_func(exercise->objects, named_clear);
    }
    g_array_append_val(exercise->objects, named);
}

static size_t object_count(const Model *model) {
    size_t count = 0;
    for (SpaceId space = 0; space < model->heap.shape.space_count; space++)
        count += model_space_residents(&model->heap.spaces[space])->len;
    return model->heap.is_summarised ? SIZE_MAX : count;
}

static bool is_allocation(Opcode opcode) {
    return (opcode >= OP_new && opcode <= OP_anewarray) || opcode == OP_multianewarray;
}

/* What the JDK makes inside a call is nowhere in the source. */
static bool is_made_by_program(const Model *model, const ModelObject *object) {
    const ModelMethod *method = id_list_get(model->metaspace.methods, object->site.method);
    const Code *code = method && method->owner->is_user ? model_method_code(method) : NULL;
    return code && is_allocation(bytecode_at(code, object->site.pc).opcode);
}

/* ---- Which of these are alive? ---- */

static int compare_at_random(const void *a, const void *b, void *random) {
    uint64_t one = scramble(*(uint64_t *)random + (*(ModelObject *const *)a)->id),
             other = scramble(*(uint64_t *)random + (*(ModelObject *const *)b)->id);
    return (one > other) - (one < other);
}

static int compare_ids(const void *a, const void *b) {
    return (int)((const Named *)a)->id - (int)((const Named *)b)->id;
}

/* Names a few objects, not all of one fate if there are both. In a crowded heap the picture has only the
 * roots to show why an object is alive. */
static bool name_some(Exercise *exercise, const Model *model, bool only_young) {
    g_autoptr(GPtrArray) objects = g_ptr_array_new();
    for (SpaceId space = 0; space < model->heap.shape.space_count; space++) {
        const GPtrArray *residents = model_space_residents(&model->heap.spaces[space]);
        bool is_left_out = only_young && model_space_role(&model->heap, space) == ROLE_OLD;
        for (guint i = 0; !is_left_out && i < residents->len; i++)
            if (is_made_by_program(model, residents->pdata[i])) g_ptr_array_add(objects, residents->pdata[i]);
    }
    if (objects->len < 2) return false;
    g_ptr_array_sort_with_data(objects, compare_at_random, &exercise->random);
    guint counts[2] = {0};
    for (guint i = 0; i < objects->len && counts[0] + counts[1] < MOST_CHOICES; i++) {
        const ModelObject *object = objects->pdata[i];
        bool is_alive = model_reach(model, object) == REACH_STRONG;
        if (counts[is_alive] == MOST_CHOICES - 1 - (exercise->random & 1) ||
            (is_alive && object_count(model) > MOST_CARDS && model_hold(model, object->id)->path->len > 1))
            continue;
        counts[is_alive]++;
        add_object(exercise, model, object);
    }
    if (exercise->objects) g_array_sort(exercise->objects, compare_ids);
    return counts[0] + counts[1] > 1;
}

static void offer(Exercise *exercise, const Named *named) {
    char ***text = &exercise->explanation;
    text_list_add(&exercise->choices, "%s", named->name);
    if (named->reach == REACH_GARBAGE)
        text_list_add(text, _("`%s` is garbage: no path leads to it from a GC root."), named->name);
    else if (named->reach == REACH_WEAK)
        text_list_add(text, _("`%s` is only weakly reachable, which does not keep it alive."), named->name);
    else if (named->path)
        text_list_add(text, _("`%s` is reachable, as `%s`."), named->name, named->path);
    else
        text_list_add(text, _("`%s` is reachable, through a reference that has no name in the source."),
                      named->name);
    if (named->reach != REACH_STRONG) return;
    text_list_add(&exercise->answers, "%s", named->name);
    exercise_add_telling(exercise, "#%u", named->id);
}

static ExerciseState end_offers(Exercise *exercise) {
    if (!exercise->choices || !exercise->choices[1]) return EXERCISE_DROPPED;
    text_list_add(&exercise->choices, "%s", _("none of them"));
    if (!exercise->answers) text_list_add(&exercise->answers, "%s", _("none of them"));
    exercise_add_telling(exercise, "heap");
    return EXERCISE_ANSWERED;
}

/* ---- In a collection ---- */

/* NULL unless one begins that goes by the roots alone. Which old regions a mixed one takes is the policy's
 * affair. */
static const Collection *beginning_collection(const Model *model) {
    const Collection *collection = &model->collecting.collection;
    return model_is_at(model, EVENT_GC_BEGIN) && collection_traces(collection) && !collection->is_skipped &&
                   collection->kind != COLLECTION_MIXED
               ? collection
               : NULL;
}

static ExerciseState follow_collection(const Exercise *exercise, const Model *model) {
    const GArray *finished = model->timeline.collections;
    if (model->timeline.collection_count == exercise->collections) return EXERCISE_OPEN;
    return g_array_index(finished, CollectedEvent, finished->len - 1).has_failed ? EXERCISE_DROPPED
                                                                                 : EXERCISE_ANSWERED;
}

static const char *opening_of(const Model *model, const Collection *collection) {
    if (shape_find(&model->heap.shape, ROLE_EDEN) >= model->heap.shape.space_count)
        return _("A collection begins.");
    return kind_is_young(collection->kind) ? _("A young collection begins.") : _("A full collection begins.");
}

/* Takes over `rest`. */
static void set_question(Exercise *exercise, const char *opening, char *rest) {
    GString *text = g_string_new(opening);
    spell_sentence(text, rest);
    g_free(rest);
    exercise->question = g_string_free(text, false);
}

static bool pose_survivors(Exercise *exercise, const RunState *now) {
    const Model *model = now->model;
    const Collection *collection = beginning_collection(model);
    if (!collection || object_count(model) > MOST_TILES ||
        !name_some(exercise, model, kind_is_young(collection->kind)))
        return false;
    set_question(exercise, opening_of(model, collection), g_strdup(_("Which of these objects survive it?")));
    return true;
}

/* Garbage that survives, as a dead old object's or a finalizer's may, is left out: the picture does not tell.
 */
static ExerciseState follow_survivors(Exercise *exercise, const RunState *now) {
    ExerciseState state = follow_collection(exercise, now->model);
    if (state != EXERCISE_ANSWERED) return state;
    for (guint i = 0; i < exercise->objects->len; i++) {
        const Named *named = named_at(exercise, i);
        if ((named->reach == REACH_STRONG) == (model_object(now->model, named->id) != NULL))
            offer(exercise, named);
    }
    return end_offers(exercise);
}

#define COLLECTION_PANELS .view = VIEW_OVERVIEW, .panels = {{"source", "roots"}, {"heap"}}, .shows_heap = true

const ExerciseKind survivors_exercise = {"survivors",      REPLY_SOME, pose_survivors,
                                         follow_survivors, 1,          COLLECTION_PANELS};

/* ---- After a line, which needs no collection ---- */

static bool leads_to(const GArray *held, ObjectId target) {
    for (guint i = 0; i < held->len; i++)
        if (g_array_index(held, HeldReference, i).target == target) return true;
    return false;
}

/* The VM may count a slot whose variable has gone, and may not count a variable that is never read again. */
static bool roots_are_as_in_source(const Model *model) {
    g_autoptr(GArray) held = model_held_references(model), roots = model_roots(model, MOST_ROOTS);
    for (guint i = 0; i < held->len; i++) {
        const ModelObject *object = model_object(model, g_array_index(held, HeldReference, i).target);
        if (!object || model_reach(model, object) != REACH_STRONG) return false;
    }
    for (guint i = 0; i < roots->len; i++) {
        const Root *root = &g_array_index(roots, Root, i);
        if (root->kind == ROOT_SLOT && root->target && root->frame->is_stepped &&
            !leads_to(held, root->target))
            return false;
    }
    return true;
}

static bool pose_reachable(Exercise *exercise, const RunState *now) {
    if (!is_at_line_start(now) || object_count(now->model) > MOST_CARDS ||
        !name_some(exercise, now->model, false))
        return false;
    exercise->question = g_strdup_printf(
        _("Line %d is next. Which of these objects are still reachable once it has run?"), exercise->line);
    exercise->rings[0] = g_strdup_printf("line %d", exercise->line);
    return true;
}

static ExerciseState follow_reachable(Exercise *exercise, const RunState *now) {
    ExerciseState state = exercise_follow_line(exercise, now);
    if (state != EXERCISE_ANSWERED) return state;
    exercise->in_sight_until = now->model->step + STEPS_IN_SIGHT;
    bool has_lost_one = false;
    for (guint i = 0; i < exercise->objects->len; i++) {
        Named *named = named_at(exercise, i);
        Reach before = named->reach;
        judge(named, now->model);
        has_lost_one |= named->reach < before;
        if (named->reach != REACH_WEAK) offer(exercise, named);
    }
    return has_lost_one && roots_are_as_in_source(now->model) ? end_offers(exercise) : EXERCISE_DROPPED;
}

#define HEAP_PANELS .view = VIEW_OVERVIEW, .panels = {{"source"}, {"thread"}, {"heap"}}, .shows_heap = true

const ExerciseKind reachable_exercise = {"reachable",      REPLY_SOME, pose_reachable,
                                         follow_reachable, 100,        HEAP_PANELS};

/* ---- Where is it? ---- */

/* False if it lies in none of them. */
static bool offer_spaces(Exercise *exercise, const Model *model, const ModelObject *object) {
    const HeapShape *shape = &model->heap.shape;
    if (!object || object->space >= shape->space_count) return false;
    for (SpaceId space = 0; space < shape->space_count; space++)
        text_list_add(&exercise->choices, "%s", _(shape->spaces[space].name));
    text_list_add(&exercise->answers, "%s", exercise->choices[object->space]);
    exercise->rings[1] = g_strdup_printf("object #%u", object->id);

    return true;
}

static void explain_place(Exercise *exercise, const ModelObject *object, const char *usual_reason) {
    g_autofree char *reason = spell_placement(object), *id = spell_object_id(object->id);
    text_list_add(&exercise->explanation, _("`%s` is in %s: %s."), id, exercise->answers[0],
                  reason ? reason : usual_reason);
}

static bool pose_promotion(Exercise *exercise, const RunState *now) {
    const Model *model = now->model;
    const Collection *collection = beginning_collection(model);
    if (!collection || model->heap.shape.space_count < 2 || model->heap.is_summarised) return false;
    g_autoptr(GArray) held = model_held_references(model);
    for (guint i = 0; i < held->len; i++) {
        const HeldReference *reference =
            &g_array_index(held, HeldReference, (exercise->random + i) % held->len);
        const ModelObject *object = model_object(model, reference->target);
        if (!reference->name || !object || !is_made_by_program(model, object) ||
            model_space_role(&model->heap, object->space) == ROLE_OLD)
            continue;
        add_object(exercise, model, object);
        const char *name = named_at(exercise, 0)->name;
        g_autofree char *size = spell_size(object->size);
        set_question(exercise, opening_of(model, collection),
                     kind_is_young(collection->kind)
                         ? g_strdup_printf(_("`%s` takes %s and has age %u, and the tenuring threshold is "
                                             "%u. Where is it afterwards?"),
                                           name, size, object->age, model->heap.limits.tenuring_threshold)
                         : g_strdup_printf(_("Where is `%s` afterwards?"), name));
        exercise->rings[0] = g_strdup_printf("object #%u", object->id);
        return true;
    }
    return false;
}

static ExerciseState follow_promotion(Exercise *exercise, const RunState *now) {
    ExerciseState state = follow_collection(exercise, now->model);
    if (state != EXERCISE_ANSWERED) return state;
    const ModelObject *object = model_object(now->model, named_at(exercise, 0)->id);
    if (!offer_spaces(exercise, now->model, object)) return EXERCISE_DROPPED;
    SpaceRole role = model_space_role(&now->model->heap, object->space);
    if (role == ROLE_EDEN) return EXERCISE_DROPPED; /* Old had no room for it */
    text_list_add(&exercise->choices, "%s", _("freed"));
    exercise_add_telling(exercise, "#%u %s", object->id, now->model->heap.shape.spaces[object->space].name);
    explain_place(exercise, object,
                  role == ROLE_SURVIVOR
                      ? _("it is alive and younger than the threshold, so it is copied to a survivor space")
                      : _("it is alive, so it is copied to the space that was empty"));
    return state;
}

const ExerciseKind promotion_exercise = {"promotion",      REPLY_ONE, pose_promotion,
                                         follow_promotion, 1,         COLLECTION_PANELS};

static bool pose_allocation(Exercise *exercise, const RunState *now) {
    if (!now->frame || !model_is_at(now->model, EVENT_INSTRUCTION) ||
        !is_allocation(model_frame_instruction(now->frame).opcode))
        return false;
    exercise->rings[0] = g_strdup_printf("line %d", MAX(exercise->line, 0));
    return true;
}

static ExerciseState follow_allocation(Exercise *exercise, const RunState *now) {
    const ModelFrame *frame = now->frame;
    if (model_is_at(now->model, EVENT_UNWIND)) return EXERCISE_DROPPED;
    if (!exercise_is_back(exercise, now) || frame->pc == exercise->pc) return EXERCISE_OPEN;
    const ModelObject *object =
        model_object(now->model, value_object(model_operand(frame, frame->operand_count - 1)));

    if (!offer_spaces(exercise, now->model, object)) return EXERCISE_DROPPED;
    text_list_add(&exercise->choices, "%s", _("the thread's stack"));
    text_list_add(&exercise->choices, "%s", _("Metaspace"));
    g_autofree char *type = spell_object_type(object), *size = spell_size(object->size);
    exercise->question = g_strdup_printf(
        _("The next instruction makes a new `%s`, which takes %s. Where is that object put?"), type, size);
    explain_place(exercise, object, _("that is where new objects go"));
    text_list_add(&exercise->explanation, "%s",
                  _("The frame holds only a reference, and metaspace only the class."));
    return EXERCISE_ANSWERED;
}

const ExerciseKind allocation_exercise = {"allocation",      REPLY_ONE, pose_allocation,
                                          follow_allocation, 40,        HEAP_PANELS};
