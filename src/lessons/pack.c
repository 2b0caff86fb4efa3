#include "lessons/pack.h"

#include "export/record_run.h"
#include "lessons/dry_run.h"
#include "model/folding/keyframe.h"
#include "replay/program/files.h"
#include "viewer/anonymous.h"

#define PACK_MOST_BYTES (64 * MB)

/* ---- Recordings ---- */

/* Stops share a recording while they lie close together. A choice of thread begins another, since the stop
 * before it shows the thread that would have run. */

enum {
    LONGEST_GAP = 150 * 1000,
    SPARE_STEPS = 20 * 1000, /* before and after the stops, for exploring */
};

typedef struct {
    Script *script;
    const char *folder;
    char **paths;
    uint64_t starts[LESSON_MOST_STOPS]
                   [SIDE_COUNT]; /* the last step at which a recording of a stop can begin */
} Packing;

static bool note_starts(void *context, size_t stop, Session *const sessions[SIDE_COUNT],
                        G_GNUC_UNUSED Error *error) {
    Packing *packing = context;
    for (Side side = 0; side < SIDE_COUNT && sessions[side]; side++) {
        const Model *model = session_model(sessions[side]);
        packing->starts[stop][side] = model_can_be_told(model) ? model->step : model->collecting.first_step;
    }
    return true;
}

/* Those that have been made on the way to the stop. */
static GArray *choices_up_to(const Script *script, size_t stop, Side side) {
    const Stop *stops = script->lesson->stops;
    GArray *choices = g_array_new(false, false, sizeof(ThreadChoice));
    for (size_t i = 1; i <= stop; i++) {
        ThreadChoice choice = {script->results[i - 1].steps[side], script->results[i].chosen};
        if (choice.thread && stops[i].run == stops[stop].run) g_array_append_val(choices, choice);
    }
    return choices;
}

/* Gives the stop after the last one that the excerpt holds. */
static size_t plan_excerpt(const Packing *packing, size_t first, Side side, Excerpt *excerpt) {
    const Script *script = packing->script;
    const Stop *stops = script->lesson->stops;
    uint64_t start = packing->starts[first][side];
    excerpt->first_step = start <= LONGEST_GAP ? 0 : start - SPARE_STEPS;
    excerpt->last_step = script->results[first].steps[side];
    size_t end = first + 1;
    for (; end < script->lesson->stop_count && stops[end].run == stops[first].run; end++) {
        uint64_t next = packing->starts[end][side];
        bool is_too_early = excerpt->first_step && next < start;
        if (script->results[end].chosen || is_too_early || next > excerpt->last_step + LONGEST_GAP) break;
        excerpt->last_step = MAX(excerpt->last_step, script->results[end].steps[side]);
    }
    return end;
}

/* A lesson often starts the same run again, and then one file serves. Gives the path that is kept. */
static const char *keep_recording(Packing *packing, const char *path) {
    g_auto(Error) ignored = {0};
    g_autoptr(GBytes) bytes = files_read(path, &ignored);
    for (char **earlier = packing->paths + 1; bytes && *earlier; earlier++) {
        g_autoptr(GBytes) other = files_read(*earlier, &ignored);
        if (other && g_bytes_equal(bytes, other) && remove(path) == 0) return *earlier;
    }
    option_list_add(&packing->paths, path);
    return path;
}

/* Moves `stop` past those that it has recorded. */
static bool record_stops(Packing *packing, size_t *stop, Side side, Error *error) {
    Script *script = packing->script;
    g_autoptr(GArray) choices = choices_up_to(script, *stop, side);
    Excerpt excerpt = {script->lesson->stops[*stop].run->input, choices, .spare_steps = SPARE_STEPS};
    size_t end = plan_excerpt(packing, *stop, side, &excerpt);
    g_autofree char *path = g_strdup_printf("%s/%u.jvms", packing->folder, g_strv_length(packing->paths));
    g_autoptr(OutputFile) file = output_file_new(path, NULL, error);
    g_auto(RunOptions) run = {0};
    if (!file || !script_run_options(script, *stop, side, &run, error) ||
        !record_excerpt(&run, &excerpt, file, error))
        return false;
    const char *kept = keep_recording(packing, path);
    for (; *stop < end; ++*stop)
        script->results[*stop].recordings[side] = (StopRecording){g_strdup(kept), excerpt.first_step};
    return true;
}

static bool record_side(Packing *packing, Side side, Error *error) {
    const Lesson *lesson = packing->script->lesson;
    for (size_t stop = 0; stop < lesson->stop_count;) {
        if (side >= run_side_count(lesson->stops[stop].run))
            stop++;
        else if (!record_stops(packing, &stop, side, error))
            return false;
    }
    return true;
}

/* ---- Writing pack.json ---- */

/* All that is left of a run is that it begins, and its second side's label. */
static void strip_run(cJSON *node) {
    static const char *const members[] = {"program", "flags", "arguments", "input", "versus"};
    bool begins_run = lesson_new_run(node);
    const char *versus = cJSON_GetStringValue(json_member(node, "versus"));
    g_autofree char *label = versus ? anonymous_command(versus) : NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        cJSON_DeleteItemFromObjectCaseSensitive(node, members[i]);
    if (begins_run) cJSON_AddStringToObject(node, "program", "recorded");
    if (label) cJSON_AddStringToObject(node, "versus", label);
}

static void add_result(cJSON *list, const Stop *stop, const StopResult *result) {
    cJSON *node = cJSON_CreateObject();
    cJSON_AddItemToArray(list, node);
    cJSON_AddBoolToObject(node, "missed", result->is_missed);
    cJSON *sides = cJSON_AddArrayToObject(node, "sides"),
          *findings = cJSON_AddObjectToObject(node, "findings");
    for (Side side = 0; side < run_side_count(stop->run); side++) {
        g_autofree char *name = g_path_get_basename(result->recordings[side].path);
        cJSON *place = cJSON_CreateObject();
        cJSON_AddItemToArray(sides, place);
        cJSON_AddNumberToObject(place, "step", (double)result->steps[side]);
        cJSON_AddStringToObject(place, "recording", name);
        cJSON_AddNumberToObject(place, "first_step", (double)result->recordings[side].first_step);
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, result->findings);
    for (void *probe, *found; g_hash_table_iter_next(&each, &probe, &found);) {
        const Finding *finding = found;
        cJSON_AddStringToObject(cJSON_AddObjectToObject(findings, probe), finding->is_term ? "term" : "text",
                                finding->text);
    }
}

static bool write_script(const Script *script, const char *path, Error *error) {
    const Lesson *lesson = script->lesson;
    cJSON *root = cJSON_Duplicate(lesson->file->root, true),
          *results = cJSON_AddArrayToObject(root, "script");
    strip_run(root);
    cJSON *node = json_member(root, "stops")->child;
    for (size_t i = 0; i < lesson->stop_count; i++, node = node->next) {
        strip_run(node);
        add_result(results, &lesson->stops[i], &script->results[i]);
    }
    char *text = cJSON_PrintUnformatted(root);
    cJSON_Delete(root);
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));
    g_autoptr(OutputFile) file = output_file_new(path, (char *[]){lesson->file->path, NULL}, error);
    return file && output_file_write(file, bytes, error) && output_file_finish(file, error);
}

char **pack_write(Script *script, const char *folder, Error *error) {
    g_autofree char *path = g_build_filename(folder, PACK_FILE, NULL);
    Packing packing = {script, folder, .paths = NULL};
    option_list_add(&packing.paths, path);
    if (dry_run_lesson(&(DryRun){script, 0, note_starts, progress_may_go_on, &packing}, error) &&
        record_side(&packing, SIDE_OWN, error) && record_side(&packing, SIDE_VERSUS, error) &&
        write_script(script, path, error))
        return packing.paths;
    g_strfreev(packing.paths);
    return NULL;
}

/* ---- Reading it ---- */

static bool read_step(const cJSON *node, const char *name, uint64_t *step) {
    double number = cJSON_GetNumberValue(json_member(node, name));
    if (!(number >= 0 && number < (double)INT64_MAX)) return false;
    *step = (uint64_t)number;
    return true;
}

static bool read_result(const cJSON *node, const char *folder, const Stop *stop, StopResult *result) {
    result->is_missed = cJSON_IsTrue(json_member(node, "missed"));
    for (Side side = 0; side < run_side_count(stop->run); side++) {
        const cJSON *place = cJSON_GetArrayItem(json_member(node, "sides"), (int)side);
        const char *name = cJSON_GetStringValue(json_member(place, "recording"));
        if (!name || strchr(name, '/') || !g_str_has_suffix(name, ".jvms") ||
            !read_step(place, "step", &result->steps[side]) ||
            !read_step(place, "first_step", &result->recordings[side].first_step))
            return false;
        result->recordings[side].path = g_canonicalize_filename(name, folder);
    }
    const cJSON *found = NULL;
    cJSON_ArrayForEach(found, json_member(node, "findings")) {
        const char *text = cJSON_GetStringValue(found->child);
        if (!text || !found->string) return false;
        Finding finding = {g_strdup(text), .is_term = json_member(found, "term") != NULL};
        g_hash_table_replace(result->findings, g_strdup(found->string), g_memdup2(&finding, sizeof finding));
    }
    return true;
}

bool pack_read(const char *path, Pack *pack, Error *error) {
    JsonFile *file = json_file_read(path, PACK_MOST_BYTES, error);
    if (!file) return false;
    cJSON *results = cJSON_DetachItemFromObjectCaseSensitive(file->root, "script");
    pack->lesson = lesson_read_packed(file, error);
    pack->script = pack->lesson ? script_new(pack->lesson, NULL) : NULL;
    g_autofree char *whole = g_canonicalize_filename(path, NULL), *folder = g_path_get_dirname(whole);
    bool is_read = pack->lesson;
    for (size_t i = 0; is_read && i < pack->lesson->stop_count; i++)
        is_read = read_result(cJSON_GetArrayItem(results, (int)i), folder, &pack->lesson->stops[i],
                              &pack->script->results[i]) ||
                  error_set(error, _("%s is damaged. Export the lesson again."), path);
    cJSON_Delete(results);
    return is_read;
}

void pack_clear(Pack *pack) {
    script_free(pack->script);
    lesson_free(pack->lesson);
}
