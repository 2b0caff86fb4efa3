/* Which objects matter, for when there is no room to show them all alike. */
#pragma once

#include "ui/panels/scene.h"

typedef struct {
    GArray *focus; /* the ObjectIds of what is selected, touched or in the top frame; the first matter most */
    GHashTable *known; /* the ids that the program's own variables lead to, if it could find them all */
} Interest;

Interest interest_find(const Scene *scene);
void interest_clear(Interest *interest);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Interest, interest_clear)

bool interest_is_in_focus(const Interest *interest, ObjectId id);

/* Whether little is lost without its card: it is a string or a box, whose value shows wherever it is used,
 * or only the library knows of it, as of the caches that printf leaves behind. */
bool interest_is_incidental(const Interest *interest, const ModelObject *object);
