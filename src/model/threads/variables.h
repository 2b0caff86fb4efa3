/* Shared variables (JLS 17.4.1): the fields, static or not, and the elements of arrays. Each has a value in
 * main memory, and a thread may see others. */
#pragma once

#include "model/state/values.h"

/* Events outlast the objects that they name, so all but the first member may be empty. */
typedef struct {
    VersionsEvent location;
    const ModelObject *holder; /* of a static field, the mirror */
    const ModelField *field;   /* NULL for an element */
    Location place;
} SharedVariable;

SharedVariable shared_variable_at(const Model *model, VersionsEvent location);

/* `place` is a field, a static or an element. */
SharedVariable shared_variable_of(const Model *model, Location place);

static inline SharedVariable shared_variable_of_action(const Model *model, const ActionEvent *action) {
    return shared_variable_at(model, (VersionsEvent){action->object, action->offset, action->type});
}

/* The model must stand at a `read` step. */
static inline SharedVariable shared_variable_being_read(const Model *model) {
    const ReadEvent *read = &model->current.read;
    return shared_variable_at(model, (VersionsEvent){read->object, read->offset, read->type});
}

static inline bool variable_is_same(const SharedVariable *variable, const SharedVariable *other) {
    return variable->location.object == other->location.object &&
           variable->location.offset == other->location.offset;
}

static inline bool variable_is(const SharedVariable *variable, uint16_t access_flag) {
    return variable->field && variable->field->access & access_flag;
}

/* Whether it is the `value` of an AtomicInteger or the like, which the program thinks of as that object. */
bool variable_is_atomic(const SharedVariable *variable);

/* Bits, as the events have them, with the variable's type. */
Value variable_value(const SharedVariable *variable, uint64_t bits);

/* ---- Its values ---- */

/* All that are alive: one at least. */
Versions variable_versions(const Model *model, const SharedVariable *variable);

/* The newest that has left its store buffer. */
Version variable_in_memory(const Model *model, const SharedVariable *variable);

/* The different values that the thread could read if no store buffer drained: one at least. */
Versions variable_seen_by(const Model *model, const SharedVariable *variable, ThreadId thread);

/* Whether a read of that place by the current thread might return another value than the heap has. */
bool model_read_is_in_doubt(const Model *model, Location place);

typedef struct {
    SharedVariable variable;
    Version version;
} BufferedStore;

/* What waits in the thread's store buffer, the oldest first. Free the array. */
GArray *model_store_buffer(const Model *model, ThreadId thread);

/* The SharedVariables that are worth showing: the program's statics, and what its threads have lately
 * touched. They come in an order that does not depend on that. Free the array. */
GArray *model_shared_variables(const Model *model);

/* ---- Names. Free each with g_free. ---- */

/* By a variable of the program's that holds it, or by a field of an object that has such a name: "list",
 * "list.elementData". Otherwise "#5". */
char *spell_holder(const Model *model, ObjectId id);

/* "count", "box.size", "table[3]". */
char *spell_variable(const Model *model, const SharedVariable *variable);
