/* What the Classes view is about: one class and one object. Each is the one that the user has clicked, or
 * else the one that the step concerns. */
#pragma once

#include "model/class_request.h"
#include "model/virtual_call.h"
#include "ui/panels/widgets.h"

typedef struct {
    const ModelClass *class;   /* NULL before the program starts */
    const ModelObject *object; /* NULL while it has none */
    ClassRequest request;
    VirtualCall call;
} Topic;

Topic topic_find(const Scene *scene);
void topic_clear(Topic *topic);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Topic, topic_clear)

/* The ModelObjects that the current frame's slots refer to, locals first. Free them with g_ptr_array_unref.
 */
GPtrArray *topic_objects_at_hand(const Scene *scene);

/* The first place of this kind that the step touches, or NULL. */
const Place *topic_touched(const Scene *scene, PlaceKind kind);

static inline Action open_class(const ModelClass *class) {
    return (Action){.kind = ACTION_OPEN_CLASS, .subject = class->id};
}

static inline Action open_object(ObjectId id) {
    return (Action){.kind = ACTION_OPEN_OBJECT, .subject = id};
}
