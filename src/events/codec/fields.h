/* Arithmetic on whole events, field by field, as event_fields.h lists them. Differences wrap around. */
#pragma once

#include "events/event_fields.h"

enum { MOST_FIELDS = 32 };

/* 0 for a code that is no event's. */
size_t fields_count(unsigned code);

/* Gives `event` minus `before`, which then becomes equal to `event`. */
void fields_subtract(const Event *event, Event *before, uint64_t differences[MOST_FIELDS]);

/* False if a field has left its range. */
MUST_CHECK bool fields_add(Event *event, const uint64_t differences[MOST_FIELDS]);
