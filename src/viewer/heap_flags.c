#include "viewer/heap_flags.h"

#include "replay/program/java_command.h"
#include "vm/flags/flags.h"
#include "vm/gc/collector.h"

#define SWITCH "UseAdaptiveSizePolicy"

static Setting setting_of(const char *word) {
    if (flag_set_by(word) == flag_named(SWITCH)) return SETTING_ADAPTIVE;
    Setting setting = 0;
    while (setting < SETTING_COLLECTOR && !g_str_has_prefix(word, setting_info(setting)->flag)) setting++;
    return setting < SETTING_COLLECTOR ? setting : SETTING_COUNT;
}

void heap_flags_open(HeapForm *form, const RunOptions *options) {
    heap_form_clear(form);
    form->is_open = true;
    form->memory_model = options->vm.memory_model;
    for (const Collector *each; (each = collector_at((size_t)form->collector_count));) {
        if (each == options->vm.heap.collector) form->collector = form->collector_count;
        form->collectors[form->collector_count++] = each->shape.collector;
    }
    g_auto(GStrv) words = g_strsplit(options->vm_flags->str, " ", -1);
    for (char **word = words; *word; word++) {
        Setting setting = setting_of(*word);
        if (setting == SETTING_ADAPTIVE)
            form->values[setting][0] = (*word)[strlen("-XX:")];
        else if (setting < SETTING_COUNT)
            g_strlcpy(form->values[setting], *word + strlen(setting_info(setting)->flag), SETTING_TEXT_SIZE);
    }
}

/* The form's flags come last, so that they overrule other spellings of the same. The options get a new list
 * of flags, and the caller looks after the old one. */
static bool parse_form(const HeapForm *form, RunOptions *options, Error *error) {
    char **earlier = g_steal_pointer(&options->vm.flags);
    bool is_right = true;
    options->vm.memory_model = form->memory_model;
    const Collector *collector = collector_at((size_t)form->collector);
    bool is_other = collector != options->vm.heap.collector;
    options->vm.heap.collector = collector;
    for (char **word = earlier; word && *word; word++)
        if (setting_of(*word) == SETTING_COUNT && !(is_other && treatment_of(*word) == CHOOSES_COLLECTOR))
            option_list_add(&options->vm.flags, *word);
    g_autofree char *choice =
        is_other && collector->flag ? g_strconcat("-XX:+", collector->flag, NULL) : NULL;
    if (choice) option_list_add(&options->vm.flags, choice);
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        bool is_of_generations = setting >= SETTING_YOUNG_SIZE && setting <= SETTING_PRETENURE_SIZE;
        if (!*form->values[setting] || (is_of_generations && !shape_has(&collector->shape, ROLE_OLD)))
            continue;
        g_autofree char *word = setting == SETTING_ADAPTIVE
                                    ? g_strconcat("-XX:", form->values[setting], SWITCH, NULL)
                                    : g_strconcat(setting_info(setting)->flag, form->values[setting], NULL);
        g_autoptr(Flags) alone = flags_read((char *[]){word, NULL}, NULL, ANY_JDK, error);
        if (alone) option_list_add(&options->vm.flags, word); /* a wrong one does not stop the others */
        is_right &= alone != NULL;
    }
    return run_options_apply(options, error) && is_right && vm_check_heap(&options->vm.heap, error);
}

static void note_sizes(HeapForm *form, const HeapOptions *heap) {
    HeapPlan plan = vm_heap_plan(heap);
    form->shape = *plan.shape;
    form->initial_size = 0;
    form->in_effect[SETTING_REGION_SIZE] = plan.region_size;
    for (SpaceId space = 0; space < MOST_SPACES; space++)
        form->initial_size += form->space_sizes[space] = plan.initial[space];
    form->is_scale_model = vm_heap_bounds(heap).is_scale_model;
    form->has_workers = heap->collector->describe_workers;
}

static uint64_t young_size(const HeapForm *form) {
    if (!shape_has(&form->shape, ROLE_OLD)) return 0;
    return form->initial_size - form->space_sizes[shape_find(&form->shape, ROLE_OLD)];
}

static void note_values(HeapForm *form, const HeapOptions *heap) {
    HeapBounds bounds = vm_heap_bounds(heap);
    const uint64_t values[SETTING_COUNT] = {
        [SETTING_INITIAL_SIZE] = bounds.initial_size,
        [SETTING_MAX_SIZE] = bounds.max_size,
        [SETTING_YOUNG_SIZE] = heap->young_size ? heap->young_size : young_size(form),
        [SETTING_NEW_RATIO] = heap->new_ratio,
        [SETTING_SURVIVOR_RATIO] =
            form->has_workers ? MAX(heap->parallel.initial_survivor_ratio, 3) - 2 : heap->survivor_ratio,
        [SETTING_TENURING_THRESHOLD] = heap->max_tenuring_threshold,
        [SETTING_TARGET_RATIO] = heap->target_survivor_ratio,
        [SETTING_PRETENURE_SIZE] = heap->pretenure_size_threshold,
        [SETTING_WORKERS] = heap->parallel.worker_count,
        [SETTING_ADAPTIVE] = heap->parallel.is_adaptive,
        [SETTING_TIME_RATIO] = *form->values[SETTING_TIME_RATIO]
                                   ? heap->g1.time_ratio
                                   : g_ascii_strtoull(flag_named("GCTimeRatio")->initial, NULL, 10),
        [SETTING_REGION_SIZE] = form->in_effect[SETTING_REGION_SIZE],
        [SETTING_PAUSE_GOAL] =
            form->has_workers && !*form->values[SETTING_PAUSE_GOAL] ? 0 : heap->g1.pause_goal_milliseconds,
        [SETTING_MARKING_THRESHOLD] = heap->g1.threshold_percent,
        [SETTING_DIRECT_SIZE] = heap->max_direct_memory_size,
        [SETTING_METASPACE_SIZE] = heap->max_metaspace_size,
    };
    memcpy(form->in_effect, values, sizeof values);
}

void heap_flags_judge(HeapForm *form, const RunOptions *options, const Program *program) {
    g_auto(Error) error = {0};
    g_autoptr(GString) flags = g_string_new(options->vm_flags->str);
    RunOptions trial = *options;
    trial.vm_flags = flags;
    bool is_right = parse_form(form, &trial, &error);
    g_auto(GStrv) trial_flags = trial.vm.flags;
    g_free(form->problem);
    form->problem = is_right ? NULL : g_strdup(error.message);
    if (is_right) note_sizes(form, &trial.vm.heap);
    note_values(form, &trial.vm.heap);

    g_free(form->command);
    form->command = java_command_line(&trial, program);
}

void heap_flags_apply(const HeapForm *form, RunOptions *options) {
    g_auto(Error) error = {0};
    parse_form(form, options, &error);
}
