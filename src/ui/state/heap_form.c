#include "ui/state/heap_form.h"

#include "model/state/spelling.h"

#define SMALLEST_NOTCH ((uint64_t)64)
#define LARGEST_NOTCH (24 * GB)

static const SettingInfo settings[SETTING_COUNT] = {
    {"-Xms", N_("Initial heap"), N_("The size that the heap starts with, and never shrinks below."), 0, 0, 0},
    {"-Xmx", N_("Maximum heap"), N_("The size up to which the heap may grow."), 0, 0, 0},
    {"-Xmn", N_("Young generation"),
     N_("Eden and both survivor spaces together. If it is given, NewRatio plays no part."), 0, 0, 0},
    {"-XX:NewRatio=", N_("Old : young"), N_("How many times larger Old is than the young generation."), 1, 1,
     INT32_MAX},
    {"-XX:SurvivorRatio=", N_("Eden : survivor"),
     N_("How many times larger Eden is than one survivor space."), 1, 1, INT32_MAX},
    {"-XX:MaxTenuringThreshold=", N_("Promotion age"),
     N_("The age at which a survivor is promoted at the latest. With 16, age never promotes."), 1, 0, 16},
    {"-XX:TargetSurvivorRatio=", N_("Survivor target, %"),
     N_("How full a survivor space may get before the tenuring threshold is lowered."), 5, 0, 100},
    {"-XX:PretenureSizeThreshold=", N_("Straight to Old from"),
     N_("Objects of at least this size are allocated in Old, unless they fit the thread's TLAB."), 0, 0, 0},
    {"-XX:ParallelGCThreads=", N_("Workers"), N_("How many threads share a pause."), 1, 1, MOST_WORKERS},
    {"-XX:±UseAdaptiveSizePolicy", N_("Adaptive sizing"),
     N_("Whether the generations change their sizes to meet the goals for time."), 0, 0, 0},
    {"-XX:GCTimeRatio=", N_("Program : pauses"),
     N_("How many times longer the program should run than it pauses. If it does not, the generations grow."),
     10, 1, INT32_MAX},
    {"-XX:G1HeapRegionSize=", N_("Region size"),
     N_("A power of two. An object of more than half of it is humongous."), 0, 0, 0},
    {"-XX:MaxGCPauseMillis=", N_("Pause goal, ms"),
     N_("The collector keeps what one pause has to do so small that it should fit into this time."), 10, 1,
     INT32_MAX},
    {"-XX:InitiatingHeapOccupancyPercent=", N_("Mark from, %"),
     N_("How much of the heap Old may take before concurrent marking starts, until G1 has learnt a better "
        "threshold."),
     5, 0, 100},
    {"-XX:MaxDirectMemorySize=", N_("Direct memory"),
     N_("The limit for the native memory of all direct buffers."), 0, 0, 0},
    {"-XX:MaxMetaspaceSize=", N_("Metaspace"), N_("The limit for the memory that holds the classes."), 0, 0,
     0},
    {"--collector", N_("Collector"), N_("One of HotSpot's, or a textbook model. Plain java uses G1."), 0, 0,
     0},
    {"--memory", N_("Memory model"), N_("What threads see of each other's writes."), 0, 0, 0},
};

const SettingInfo *setting_info(Setting setting) {
    return &settings[setting];
}

bool heap_form_offers(const HeapForm *form, Setting setting) {
    bool has_regions = form->in_effect[SETTING_REGION_SIZE] > 0, has_old = shape_has(&form->shape, ROLE_OLD);
    switch (setting) {
    case SETTING_YOUNG_SIZE ... SETTING_TENURING_THRESHOLD: return has_old;
    case SETTING_TARGET_RATIO: return has_old && !form->has_workers;
    case SETTING_PRETENURE_SIZE: return has_old && !form->has_workers && !has_regions;
    case SETTING_WORKERS ... SETTING_TIME_RATIO: return form->has_workers;
    case SETTING_PAUSE_GOAL: return form->has_workers || has_regions;
    case SETTING_REGION_SIZE:
    case SETTING_MARKING_THRESHOLD: return has_regions;
    default: return true;
    }
}

void heap_form_clear(HeapForm *form) {
    g_free(form->problem);
    g_free(form->command);
    *form = (HeapForm){0};
}

/* The notches are 4, 5, 6, 8, 10, 12, 16, 20, 24 and so on. */
static uint64_t next_size(uint64_t size, int direction) {
    uint64_t below = SMALLEST_NOTCH;
    for (uint64_t unit = SMALLEST_NOTCH / 4; 6 * unit <= LARGEST_NOTCH; unit *= 2) {
        for (uint64_t notch = 4 * unit; notch <= 6 * unit; notch += unit) {
            if (direction > 0 ? notch > size : notch >= size) return direction > 0 ? notch : below;
            below = notch;
        }
    }
    return LARGEST_NOTCH;
}

/* A limit that there was none of starts from the size of the first space. */
static char *next_value(const HeapForm *form, Setting setting, int direction) {
    const SettingInfo *info = &settings[setting];
    uint64_t value = form->in_effect[setting];
    if (setting == SETTING_ADAPTIVE) return g_strdup(value ? "-" : "+");
    if (setting == SETTING_REGION_SIZE) return spell_flag_size(direction > 0 ? value * 2 : value / 2);
    if (!info->stride) return spell_flag_size(next_size(value ? value : form->space_sizes[0], direction));
    int64_t number = (int64_t)value + direction * (int64_t)info->stride;
    return g_strdup_printf("%u", (unsigned)CLAMP(number, (int64_t)info->least, (int64_t)info->most));
}

void heap_form_adjust(HeapForm *form, Setting setting, int direction) {
    form->chosen = setting;
    form->is_being_typed = false;
    if (setting == SETTING_COLLECTOR)
        form->collector = (form->collector + form->collector_count + direction) % form->collector_count;
    if (setting == SETTING_MEMORY_MODEL)
        form->memory_model =
            (MemoryModelId)(((int)form->memory_model + MEMORY_MODEL_COUNT + direction) % MEMORY_MODEL_COUNT);
    if (direction == 0 || setting >= SETTING_COLLECTOR) return;
    g_autofree char *text = next_value(form, setting, direction);
    g_strlcpy(form->values[setting], text, SETTING_TEXT_SIZE);
}

static void edit(HeapForm *form, uint32_t key) {
    if (form->chosen == SETTING_COLLECTOR && key == KEY_BACKSPACE) form->collector = 0;
    if (form->chosen == SETTING_MEMORY_MODEL && key == KEY_BACKSPACE) form->memory_model = MEMORY_SEQUENTIAL;
    if (form->chosen >= SETTING_COLLECTOR || (form->chosen == SETTING_ADAPTIVE && key != KEY_BACKSPACE))
        return;
    char *text = form->values[form->chosen];
    size_t length = form->is_being_typed ? strlen(text) : 0;
    if (key == KEY_BACKSPACE)
        length -= length > 0;
    else if (length + 1 < SETTING_TEXT_SIZE)
        text[length++] = (char)key;
    text[length] = '\0';
    form->is_being_typed = true;
}

static void move_choice(HeapForm *form, int direction) {
    do form->chosen = (form->chosen + SETTING_COUNT + direction) % SETTING_COUNT;
    while (!heap_form_offers(form, form->chosen));
    form->is_being_typed = false;
}

Action heap_form_press(HeapForm *form, uint32_t key) {
    switch (key) {
    case KEY_ENTER: return (Action){.kind = ACTION_APPLY_FORM};
    case KEY_CONTROL | 'c': return (Action){.kind = ACTION_COPY_COMMAND};
    case KEY_UP: move_choice(form, -1); break;
    case KEY_TAB:
    case KEY_DOWN: move_choice(form, 1); break;
    case '-':
    case KEY_LEFT: heap_form_adjust(form, form->chosen, -1); break;
    case '+':
    case '=':
    case KEY_RIGHT: heap_form_adjust(form, form->chosen, 1); break;
    case '0' ... '9':
    case 'k':
    case 'm':
    case 'g':
    case KEY_BACKSPACE: edit(form, key); break;
    default:
        if (key == KEY_ESCAPE || key == 'h' || key & KEY_CONTROL)
            return (Action){.kind = action_for_key(key)};
    }
    return (Action){.kind = ACTION_NONE};
}

const char *memory_model_help(MemoryModelId model) {
    switch (model) {
    case MEMORY_X86:
        return _("As on an Intel or AMD processor: a thread's writes wait in its store buffer, so a read can "
                 "overtake them.");
    case MEMORY_JAVA:
        return _("All that the language allows a compiler or a processor: a plain read may return any write "
                 "that happens-before does not hide.");
    default:
        return _("Every thread sees every write at once. Real machines promise that only to programs without "
                 "data races.");
    }
}
