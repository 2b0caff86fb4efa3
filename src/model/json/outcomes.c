#include "model/json/outcomes.h"

static void add_text(cJSON *object, const char *name, const char *text) {
    if (text) cJSON_AddStringToObject(object, name, text);
}

static void add_threads(cJSON *list, const GArray *notes) {
    static const char *const deeds[THREAD_DOING_COUNT] = {
        [DOES_READ] = "read",   [DOES_WRITE] = "write",       [DOES_THROW] = "throw", [DOES_LOCK] = "lock",
        [DOES_JOIN] = "join",   [DOES_AWAIT_CLASS] = "class", [DOES_WAIT] = "wait",   [DOES_PARK] = "park",
        [DOES_SLEEP] = "sleep", [DOES_IDLE] = "idle",         [DOES_SPIN] = "spin",   [DOES_RUN] = "run",
    };
    for (guint i = 0; i < notes->len; i++) {
        const ThreadNote *note = &g_array_index(notes, ThreadNote, i);
        cJSON *item = cJSON_CreateObject();
        add_text(item, "name", note->name);
        add_text(item, "does", deeds[note->doing]);
        add_text(item, "at", note->place);
        add_text(item, "for", note->other);
        cJSON_AddItemToArray(list, item);
    }
}

static cJSON *json_of_finding(const SearchFinding *finding) {
    cJSON *item = cJSON_CreateObject();
    add_text(item, finding->kind == FINDING_RACE ? "field" : "message", finding->detail);
    add_text(item, "class", finding->class_name);
    if (finding->kind != FINDING_RACE) add_text(item, "output", finding->output);
    add_text(item, "schedule", finding->schedule);
    if (finding->kind != FINDING_OUTPUT) {
        add_threads(cJSON_AddArrayToObject(item, "threads"), finding->threads);
    } else if (finding->exit_status || finding->has_failed) {
        cJSON_AddNumberToObject(item, "exit_status", finding->exit_status);
        cJSON_AddBoolToObject(item, "fails", finding->has_failed);
    }
    return item;
}

static void add_name_if(cJSON *list, bool applies, const char *name) {
    if (applies) cJSON_AddItemToArray(list, cJSON_CreateString(name));
}

cJSON *json_of_outcomes(const Outcomes *outcomes) {
    static const char *const lists[FINDING_KIND_COUNT] = {
        [FINDING_OUTPUT] = "outcomes", [FINDING_EXCEPTION] = "exceptions", [FINDING_DEADLOCK] = "deadlocks",
        [FINDING_ENDLESS] = "endless", [FINDING_RACE] = "races",
    };
    static const char *const bounds[BOUND_COUNT] = {
        [BOUND_TIME] = "time",
        [BOUND_USER] = "interrupt",
        [BOUND_LENGTH] = "length",
        [BOUND_THREADS] = "threads",
        [BOUND_LIST] = "list",
        [BOUND_VALUES] = "values",
        [BOUND_REPEATS] = "repeatability",
    };
    cJSON *json = cJSON_CreateObject();
    cJSON_AddBoolToObject(json, "complete", outcomes_are_complete(outcomes));
    add_text(json, "memory", memory_model_name(outcomes->memory_model));
    cJSON_AddNumberToObject(json, "runs", (double)outcomes->run_count);
    cJSON *met = cJSON_AddArrayToObject(json, "bounds"), *left_out = cJSON_AddArrayToObject(json, "left_out");
    for (SearchBound bound = 0; bound < BOUND_COUNT; bound++)
        add_name_if(met, outcomes->meets[bound], bounds[bound]);
    add_name_if(left_out, outcomes->memory_model == MEMORY_JAVA, "load_buffering");
    add_name_if(left_out, outcomes->has_waited_long, "long_timeouts");
    add_name_if(left_out, outcomes->has_read_clock, "other_times_and_random_numbers");
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        cJSON *list = cJSON_AddArrayToObject(json, lists[kind]);
        for (guint i = 0; i < outcomes->findings[kind]->len; i++)
            cJSON_AddItemToArray(list, json_of_finding(outcomes->findings[kind]->pdata[i]));
    }
    return json;
}
