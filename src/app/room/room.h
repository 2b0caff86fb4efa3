/* All that the window does, without the window. It shows one thing at a time, leads from one to the next, and
 * remembers the user's theme, language and zoom. */
#pragma once

#include "app/room/show.h"

typedef struct Room Room;

/* Opens what the options name, or else the gallery. It borrows them. */
MUST_CHECK Room *room_new(const Options *options, Error *error);
void room_free(Room *room);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Room, room_free)

/* These are as for a Show. */
void room_resize(Room *room, int width, int height);
void room_handle(Room *room, Input input, double now);
bool room_update(Room *room, double now);
double room_next_update(const Room *room);
Front room_front(const Room *room);
char *room_title(const Room *room);
char *room_take_copied(Room *room);

/* For a file or a folder that has been dropped on the window. */
void room_open(Room *room, const char *path);

bool room_wants_to_quit(const Room *room);
