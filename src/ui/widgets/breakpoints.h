/* Breakpoints where they are set, and as a list. One on code is a red badge behind its number, or an orange
 * one with a condition or a hit count, and one on a field a red frame around it. */
#pragma once

#include "ui/widgets/widgets.h"

/* For the place of a line's number, or of a pc. They give the colour to write it in. `file` is the id of a
 * class from that source, or BROWSED_FILE. */
Color offer_line_breakpoint(Scene *scene, Rect rect, uint64_t file, const char *path, uint32_t line);
Color offer_instruction_breakpoint(Scene *scene, Rect rect, const ModelMethod *method, uint32_t pc);

/* For where a value is shown. It does nothing unless the place can be watched. */
void offer_watch(Scene *scene, Rect rect, Location place);
Location location_of_watch(Action action);

/* Lists them from the left of a row, with the buttons that run to them. */
void take_breakpoints(Scene *scene, Rect *row);
