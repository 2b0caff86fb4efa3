/* Where each of the program's objects was made: the instruction of the highest stepped frame (see Site).
 *
 * Sites are numbered as they are first needed, and an object keeps that number in its header. While the
 * object has a monitor, the monitor's index takes those bits and the site's waits in a table, just as HotSpot
 * displaces the mark word of a locked object. */
#pragma once

#include "events/events.h"
#include "vm/types.h"

enum { SITE_BITS = 19, NO_SITE = 0 };

typedef struct {
    GArray *list;      /* of Site, by index */
    GArray *displaced; /* of SiteIndex, by the index of the monitor */
} Sites;

void sites_init(Sites *sites);
void sites_clear(Sites *sites);

/* The site of what is allocated while `frame` is on top. */
SiteIndex site_of_frame(Vm *vm, const Frame *frame);

/* It has no method for a runtime object, if no frame was stepped, or if the method has been unloaded. */
Site object_site(const Vm *vm, Ref ref);

/* Sets what object_monitor gives. */
void object_set_monitor(Vm *vm, Ref ref, uint32_t index);
