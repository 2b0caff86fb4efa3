/* The form in which the heap's flags, the collector and the memory model are changed. It edits the flags as
 * text, exactly as they would be written on the command line; viewer/heap_flags.h reads that text, and fills
 * in what follows from it. */
#pragma once

#include "events/events.h"
#include "ui/state/actions.h"

typedef enum {
    SETTING_INITIAL_SIZE,
    SETTING_MAX_SIZE,
    SETTING_YOUNG_SIZE,
    SETTING_NEW_RATIO,
    SETTING_SURVIVOR_RATIO,
    SETTING_TENURING_THRESHOLD,
    SETTING_TARGET_RATIO,
    SETTING_PRETENURE_SIZE,
    SETTING_WORKERS,
    SETTING_ADAPTIVE, /* a switch: its text is the flag's sign */
    SETTING_TIME_RATIO,
    SETTING_REGION_SIZE,
    SETTING_PAUSE_GOAL,
    SETTING_MARKING_THRESHOLD,
    SETTING_DIRECT_SIZE,
    SETTING_METASPACE_SIZE,
    SETTING_COLLECTOR, /* these two are choices, and have no text */
    SETTING_MEMORY_MODEL,
    SETTING_COUNT
} Setting;

/* The text is not yet translated. */
typedef struct {
    const char *flag; /* all that comes before the value */
    const char *label, *help;
    uint32_t stride; /* how far a number moves at a click; 0 for a size */
    uint32_t least, most;
} SettingInfo;

const SettingInfo *setting_info(Setting setting);

const char *memory_model_help(MemoryModelId model);

enum { SETTING_TEXT_SIZE = 24, MOST_COLLECTORS = 16 };

typedef struct {
    bool is_open;
    Setting chosen;
    bool is_being_typed; /* otherwise the next character replaces the chosen value */
    char values[SETTING_COUNT][SETTING_TEXT_SIZE]; /* empty if the flag is not given */
    const char *collectors[MOST_COLLECTORS];       /* their names, the default first */
    int collector_count, collector;
    MemoryModelId memory_model;

    /* What follows from the values. While there is a problem, the rest is as it last was. */
    char *problem;
    char *command;
    uint64_t in_effect[SETTING_COUNT]; /* given or not; 0 for none */
    HeapShape shape;
    uint64_t space_sizes[MOST_SPACES], initial_size;
    bool is_scale_model, has_workers;
} HeapForm;

/* Only those that mean something to the chosen collector. */
bool heap_form_offers(const HeapForm *form, Setting setting);

void heap_form_clear(HeapForm *form);

/* Chooses a setting, and moves its value a notch up (1), a notch down (-1) or not at all. */
void heap_form_adjust(HeapForm *form, Setting setting, int direction);

/* Editing is done at once, and anything else is returned. */
Action heap_form_press(HeapForm *form, uint32_t key);
