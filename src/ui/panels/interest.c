#include "ui/panels/interest.h"

#include "model/library.h"
#include "model/reach/references.h"
#include "ui/panels/why/path_marks.h"

enum { MOST_IN_FOCUS = 64, MOST_KNOWN = 600, MOST_FRAMES = 64 };

bool interest_is_in_focus(const Interest *interest, ObjectId id) {
    for (size_t i = 0; i < interest->focus->len; i++)
        if (g_array_index(interest->focus, ObjectId, i) == id) return true;
    return false;
}

bool interest_is_incidental(const Interest *interest, const ModelObject *object) {
    return interest->known && !object->class->is_user &&
           !g_hash_table_contains(interest->known, GUINT_TO_POINTER(object->id));
}

static void add_to_focus(Interest *interest, ObjectId id) {
    if (id && interest->focus->len < MOST_IN_FOCUS && !interest_is_in_focus(interest, id))
        g_array_append_val(interest->focus, id);
}

static void find_focus(const Scene *scene, Interest *interest) {
    const GArray *touched = scene->explanation->touched;
    const ModelFrame *frame = scene->frame;
    add_to_focus(interest, scene->view->selected);
    for (size_t i = 0; i < touched->len; i++) add_to_focus(interest, g_array_index(touched, Place, i).object);
    const Hold *hold = shown_path(scene);
    for (size_t i = 0; hold && i < hold->path->len; i = path_next(hold, i))
        add_to_focus(interest, hold_link(hold, i)->target);
    for (uint32_t slot = frame ? frame->local_count + frame->operand_count : 0; slot-- > 0;)
        add_to_focus(interest, frame_reference(frame, slot));
}

/* A walk over the heap that sees what the source code sees: it does not look inside the library's objects. */
typedef struct {
    const Model *model;
    GHashTable *seen;
    GPtrArray *found;
} Search;

static void visit(Search *search, ObjectId id) {
    const ModelObject *object = search->found->len <= MOST_KNOWN ? model_object(search->model, id) : NULL;
    g_autofree char *summary =
        object && !object->class->is_user ? library_summary(search->model, object, 1) : NULL;
    if (object && !summary && g_hash_table_add(search->seen, GUINT_TO_POINTER(id)))
        g_ptr_array_add(search->found, (void *)object);
}

static void visit_variables(Search *search, const ModelThread *thread) {
    for (uint32_t i = 1; thread && i <= MIN(thread->depth, MOST_FRAMES); i++) {
        const ModelFrame *frame = &thread->frames[thread->depth - i];
        for (uint32_t slot = 0;
             frame->is_stepped && slot < (uint32_t)frame->local_count + frame->operand_count; slot++)
            visit(search, frame_reference(frame, slot));
    }
    const GPtrArray *classes = search->model->metaspace.classes;
    for (size_t i = 0; i < classes->len; i++) {
        const ModelClass *class = classes->pdata[i];
        for (size_t j = 0; class && class->is_user && j < class->statics->len; j++)
            visit(search, value_object(model_static(search->model, class->statics->pdata[j])));
    }
}

static void visit_contents(Search *search, const ModelObject *object) {
    for (size_t i = 0; i < object->class->fields->len; i++) {
        const ModelField *field = object->class->fields->pdata[i];
        if (field->owner->is_user || field->owner->is_hidden)
            visit(search, value_object(model_field(object, field)));
    }
    for (int32_t i = 0;
         descriptor_is_reference(object->class->element) && i < MIN(object->length, MOST_KNOWN); i++)
        visit(search, value_object(model_element(object, i)));
    if (library_item_count(search->model, object) <= 0) return;
    g_autoptr(GArray) items = library_items(search->model, object, MOST_KNOWN);
    for (size_t i = 0; i < items->len; i++) {
        visit(search, value_object(g_array_index(items, LibraryItem, i).key));
        visit(search, value_object(g_array_index(items, LibraryItem, i).value));
    }
}

Interest interest_find(const Scene *scene) {
    Interest interest = {g_array_new(false, false, sizeof(ObjectId)), g_hash_table_new(NULL, NULL)};
    find_focus(scene, &interest);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    Search search = {scene->model, interest.known, found};
    visit_variables(&search, scene->thread);
    for (size_t i = 0; i < found->len && found->len <= MOST_KNOWN; i++)
        visit_contents(&search, found->pdata[i]);
    if (found->len > MOST_KNOWN) g_clear_pointer(&interest.known, g_hash_table_unref);
    return interest;
}

void interest_clear(Interest *interest) {
    g_array_unref(interest->focus);
    g_clear_pointer(&interest->known, g_hash_table_unref);
}
