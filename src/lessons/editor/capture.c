#include "lessons/editor/capture.h"

#include "lessons/editor/draft.h"
#include "model/classes/lookup.h"
#include "model/heap/hold.h"
#include "ui/lesson/highlight.h"

/* How many of a kind are looked for in a picture. */
enum { MOST_FRAMES = 30, MOST_NUMBERS = 3000, MOST_ELEMENTS = 32, MOST_ASKED_VARIABLES = 8 };

static const View *view_of(const Player *player) {
    return &player_screen(player)->view;
}

/* Takes over the word. */
static void add_word(char ***words, char *word) {
    option_list_add(words, word);
    g_free(word);
}

static cJSON *json_of_words(char **words) {
    return words && *words ? cJSON_CreateStringArray((const char *const *)words, (int)g_strv_length(words))
                           : NULL;
}

static bool has_word(char **words, const char *word) {
    return words && g_strv_contains((const char *const *)words, word);
}

/* ---- The run ---- */

/* A property from the environment may be a password. */
static char **flags_of(const RunOptions *options) {
    const VmOptions *vm = &options->vm;
    char **words = NULL;
    for (char **word = vm->flags; word && *word; word++)
        if (!has_word(vm->environment_flags, *word) || g_str_has_prefix(*word, "-X"))
            option_list_add(&words, *word);
    g_auto(GStrv) shown = g_strsplit(options->vm_flags->str, " ", -1);
    for (char **word = shown; *word; word++)
        if (g_str_has_prefix(*word, "--") && !has_word(words, *word)) option_list_add(&words, *word);
    if (vm->into_library) option_list_add(&words, "--into-library");
    if (vm->seeks_races) option_list_add(&words, "--races");
    if (vm->heap.collect_at_every_allocation) option_list_add(&words, "--gc-stress");
    if (vm->heap.lacks_satb_barrier) option_list_add(&words, "--no-satb-barrier");
    if (vm->seed) add_word(&words, g_strdup_printf("--seed=%" PRIu64, vm->seed));
    if (options->source_version)
        add_word(&words, g_strdup_printf("--source=%" PRIu64, options->source_version));
    if (options->test) add_word(&words, g_strconcat("--test=", options->test, NULL));
    if (options->main_class) add_word(&words, g_strconcat("--main=", options->main_class, NULL));
    return words;
}

cJSON *capture_flags(const Player *player, const Player *second) {
    const RunOptions *options = session_options(player_session(player));
    g_auto(GStrv) flags = flags_of(options);
    uint64_t limit = LESSON_MOST_STEPS;
    while (limit <= player_model(player)->step) limit *= 100;
    if (options->vm.max_steps != UINT64_MAX) limit = options->vm.max_steps;
    g_auto(GStrv) others = second ? flags_of(session_options(player_session(second))) : NULL;
    g_autoptr(GString) versus = g_string_new(NULL);
    for (char **word = others; word && *word; word++)
        if (!has_word(flags, *word)) g_string_append_printf(versus, "%s%s", versus->len ? " " : "", *word);
    if (limit != LESSON_MOST_STEPS) add_word(&flags, g_strdup_printf("--max-steps=%" PRIu64, limit));

    cJSON *run = cJSON_CreateObject();
    json_set(run, "flags", json_of_words(flags));
    json_set(run, "arguments", json_of_words(options->vm.arguments));
    json_set(run, "versus", second ? cJSON_CreateString(versus->str) : NULL);
    return run;
}

char *capture_input(const Player *player) {
    Session *session = player_session(player);
    RedirectedInput *redirected = session_options(session)->input;
    g_autofree char *typed = session_all_input(session);
    g_autoptr(GString) input = g_string_new(redirected ? "" : typed);
    for (bool has_ended = !redirected; !has_ended && input->len <= LESSON_MOST_BYTES;) {
        Bytes more = redirected_input_read(redirected, input->len, &has_ended);
        if (!more.size) break;
        g_string_append_len(input, (const char *)more.data, (gssize)more.size);
    }
    return g_utf8_make_valid(input->str, (gssize)input->len);
}

GArray *capture_choices(const Player *player, uint64_t step) {
    GArray *choices = g_array_new(false, false, sizeof(ThreadChoice));
    for (uint32_t index = 0;; index++) {
        ThreadChoice choice = journal_next_choice(session_journal(player_session(player)), &index, 0);
        if (choice.step > step) return choices;
        if (choices->len && g_array_index(choices, ThreadChoice, choices->len - 1).step == choice.step)
            g_array_set_size(choices, choices->len - 1);
        g_array_append_val(choices, choice);
    }
}

/* ---- The picture ---- */

cJSON *json_of_panels(const Arrangement *arrangement) {
    cJSON *columns = cJSON_CreateArray();
    for (size_t x = 0; x < MOST_SLIDE_COLUMNS && arrangement->panels[x][0]; x++) {
        g_auto(GStrv) names = NULL;
        for (size_t y = 0; y < MOST_PANELS_IN_COLUMN && arrangement->panels[x][y]; y++)
            option_list_add(&names, arrangement->panels[x][y]->name);
        cJSON_AddItemToArray(columns, names[1] ? json_of_words(names) : cJSON_CreateString(names[0]));
    }
    return columns;
}

/* A low panel goes below others, and a high one beside them. */
bool arrangement_add(Arrangement *arrangement, const LonePanel *panel) {
    const LonePanel **best = NULL;
    float least_height = INFINITY;
    for (size_t x = 0; x < MOST_SLIDE_COLUMNS; x++) {
        float height = 0;
        size_t y = 0;
        while (y < MOST_PANELS_IN_COLUMN && arrangement->panels[x][y])
            height += arrangement->panels[x][y++]->height;
        if (y < MOST_PANELS_IN_COLUMN && height < least_height && (y || panel->stretches || !best)) {
            best = &arrangement->panels[x][y];
            least_height = height;
        }
        if (!y) break;
    }
    if (!best || arrangement_has(arrangement, panel)) return false;
    *best = panel;
    return true;
}

static bool shows(const Player *player, const char *panel) {
    return draw_list_find(player_picture(player)->list, landmark_key(panel));
}

static void replace_panel(Arrangement *arrangement, const char *name, const char *other) {
    for (size_t x = 0; x < MOST_SLIDE_COLUMNS; x++)
        for (size_t y = 0; y < MOST_PANELS_IN_COLUMN; y++)
            if (arrangement->panels[x][y] == lone_panel_named(name))
                arrangement->panels[x][y] = lone_panel_named(other);
}

Arrangement capture_arrangement(const Player *player) {
    static const char *const replacements[][2] = {
        {"threads", "memory"}, {"slices", "happens-before"}, {"heap", "tracing"}};
    static const char *const on_request[] = {"live", "calls", "values"};
    const View *view = view_of(player);
    const LonePanel *enlarged = lone_panel_with_key(view->lone_panel);
    Arrangement arrangement =
        enlarged ? (Arrangement){.panels = {{enlarged}}} : arrangement_of_view(view->kind);
    if (view->diagram.shows_insides || view->diagram.shows_sharing)
        replace_panel(&arrangement, "objects", view->diagram.shows_insides ? "insides" : "sharing");
    for (size_t i = 0; i < G_N_ELEMENTS(replacements); i++)
        if (!shows(player, replacements[i][0]) && shows(player, replacements[i][1]))
            replace_panel(&arrangement, replacements[i][0], replacements[i][1]);
    for (size_t i = 0; i < G_N_ELEMENTS(on_request); i++)
        if (shows(player, on_request[i])) arrangement_add(&arrangement, lone_panel_named(on_request[i]));
    if (view->selected && shows(player, "object")) arrangement_add(&arrangement, lone_panel_named("object"));
    return arrangement;
}

cJSON *capture_look(const Player *player) {
    ViewKind kind = view_of(player)->kind;
    Arrangement own = capture_arrangement(player), usual = arrangement_of_view(kind);
    cJSON *look = cJSON_CreateObject();
    cJSON_AddStringToObject(look, "view", view_name(kind));
    if (memcmp(own.panels, usual.panels, sizeof own.panels) != 0)
        json_set(look, "panels", json_of_panels(&own));
    return look;
}

/* The variables that lead to it, or else its number, which is another with another JDK. */
static char *name_of_object(const Model *model, ObjectId id) {
    const Hold *hold = model_hold(model, id);
    g_autoptr(GString) path = g_string_new(NULL);
    for (guint i = 0; hold && i < hold->path->len; i++) {
        g_autofree char *name = link_name(model, hold_link(hold, i));
        g_string_append_printf(path, "%s%s", i && (!name || *name != '[') ? "." : "", name ? name : "?");
    }
    Variable variable;
    bool leads_there = model_find_variable(model, path->str, &variable) && value_object(variable.value) == id;
    return leads_there ? g_strdup(path->str) : g_strdup_printf("#%u", id);
}

void capture_selection(const Player *player, cJSON *stop) {
    const View *view = view_of(player);
    const Model *model = player_model(player);
    const GPtrArray *classes = model->metaspace.classes;
    const ModelClass *class =
        view->opened_class && view->opened_class < classes->len ? classes->pdata[view->opened_class] : NULL;
    g_autofree char *object =
        model_object(model, view->selected) ? name_of_object(model, view->selected) : NULL;
    json_set(stop, "object", object ? cJSON_CreateString(object) : NULL);
    json_set(stop, "class", class ? cJSON_CreateString(class->name) : NULL);
    json_set(stop, "statics", view->follows_specification ? cJSON_CreateString("specification") : NULL);
}

/* ---- Variables ---- */

/* The locals that are in scope, from the top of the stack, and then the program's statics. */
static char **variables_of(const Model *model) {
    char **names = g_new0(char *, 1);
    const ModelThread *thread = model_current_thread(model);
    for (uint32_t up = 0; thread && up < MIN(thread->depth, MOST_FRAMES); up++) {
        const ModelFrame *frame = model_top_frame(thread) - up;
        for (uint32_t slot = 0; frame->is_stepped && slot < frame->local_count; slot++) {
            bool is_in_scope = false;
            g_autofree char *name = model_local_name(frame, slot, &is_in_scope);
            if (name && is_in_scope && !has_word(names, name)) option_list_add(&names, name);
        }
    }
    for (guint i = 0; i < model->metaspace.classes->len; i++) {
        const ModelClass *class = model->metaspace.classes->pdata[i];
        for (guint j = 0; class && class->is_user && j < class->statics->len; j++)
            add_word(&names, g_strjoin(".", class->short_name,
                                       ((const ModelField *)class->statics->pdata[j])->name, NULL));
    }
    return names;
}

char **capture_probes(const Player *player) {
    const Model *model = player_model(player);
    g_auto(GStrv) variables = variables_of(model);
    char **probes = NULL;
    option_list_extend(&probes, (char *[]){"output", "operands", "line", "method", "frames", "thread", NULL});
    for (size_t i = 0; i < MOST_ASKED_VARIABLES && variables[i]; i++) {
        Variable variable;
        bool has_object = model_find_variable(model, variables[i], &variable) && value_object(variable.value);
        add_word(&probes, g_strconcat("value ", variables[i], NULL));
        if (has_object) add_word(&probes, g_strconcat("space ", variables[i], NULL));
        if (has_object) add_word(&probes, g_strconcat("size ", variables[i], NULL));
    }
    return probes;
}

/* ---- Rings ---- */

/* A highlight finds its place in a scene, so one is set up around the finished picture. */
static Scene scene_around(const Player *player, Subject *subject) {
    const Screen *screen = player_screen(player);
    Scene scene;
    *subject = (Subject){.model = player_model(player)};
    scene_init(&scene, (Picture *)player_picture(player), subject, &screen->view, screen_theme(screen),
               &screen->fonts->ruler);
    return scene;
}

static Rect place_of(Scene *scene, const char *text) {
    Highlight highlight;
    g_auto(Error) error = {0};
    return highlight_parse(text, &highlight, &error) ? highlight_place(scene, &highlight) : (Rect){0};
}

Rect capture_ring_place(const Player *player, const char *highlight) {
    Subject subject;
    Scene scene = scene_around(player, &subject);
    Rect rect = place_of(&scene, highlight);
    scene_clear(&scene);
    return rect;
}

static void G_GNUC_PRINTF(3, 4) try_target(GArray *targets, Scene *scene, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    g_autofree char *text = g_strdup_vprintf(pattern, arguments);
    va_end(arguments);
    Rect rect = place_of(scene, text);
    if (rect_is_empty(rect)) return;
    RingTarget target = {g_steal_pointer(&text), rect};
    g_array_append_val(targets, target);
}

static void try_numbers(GArray *targets, Scene *scene, const char *word, size_t count) {
    for (size_t number = 0; number < MIN(count, MOST_NUMBERS); number++)
        try_target(targets, scene, "%s %zu", word, number);
}

static void try_object(GArray *targets, Scene *scene, const ModelObject *object) {
    if (!object) return;
    try_target(targets, scene, "object #%u", object->id);
    for (guint i = 0; object->class->fields && i < object->class->fields->len; i++)
        try_target(targets, scene, "variable #%u.%s", object->id,
                   ((const ModelField *)object->class->fields->pdata[i])->name);
    for (int32_t i = 0; i < MIN(object->length, MOST_ELEMENTS); i++)
        try_target(targets, scene, "variable #%u[%d]", object->id, i);
}

/* An object or a line is known by what a click on it would do. */
static void try_zones(GArray *targets, Scene *scene, const GArray *zones) {
    for (guint i = 0; i < zones->len; i++) {
        Action action = g_array_index(zones, Zone, i).action;
        if (action.kind == ACTION_SELECT || action.kind == ACTION_OPEN_OBJECT ||
            (action.kind == ACTION_ASK && action.index == ASK_OBJECT))
            try_object(targets, scene, model_object(scene->model, (ObjectId)action.subject));
        if (action.kind == ACTION_COPY && action.subject == COPY_LINE)
            try_target(targets, scene, "line %d", (int)action.index);
    }
}

static void try_names(GArray *targets, Scene *scene) {
    const Model *model = scene->model;
    g_auto(GStrv) variables = variables_of(model);
    for (char **name = variables; *name; name++) try_target(targets, scene, "variable %s", *name);
    for (guint i = 0; i < model->metaspace.classes->len; i++) {
        const ModelClass *class = model->metaspace.classes->pdata[i];
        if (class && class->is_user) try_target(targets, scene, "class %s", class->name);
    }
    for (guint i = 0; i < model->metaspace.loaders->len; i++) {
        const ModelLoader *loader = model->metaspace.loaders->pdata[i];
        if (loader) try_target(targets, scene, "loader %s", keep(scene, model_loader_name(loader)));
    }
    for (guint i = 0; i < model->threads->len; i++)
        if (model_thread(model, i)) try_target(targets, scene, "thread %s", model_thread(model, i)->name);
}

static void clear_target(void *target) {
    g_free(((RingTarget *)target)->highlight);
}

GArray *capture_ring_targets(const Player *player) {
    GArray *targets = g_array_new(false, false, sizeof(RingTarget));
    g_array_set_clear_func(targets, clear_target);
    Subject subject;
    Scene scene = scene_around(player, &subject);
    g_autofree char *list = lone_panel_names();
    g_auto(GStrv) panels = g_strsplit(list, ", ", -1);
    for (char **panel = panels; *panel; panel++) try_target(targets, &scene, "%s", *panel);
    for (size_t i = 0; highlight_word(i); i++) try_target(targets, &scene, "%s", highlight_word(i));
    try_names(targets, &scene);
    try_zones(targets, &scene, scene.picture->zones);
    try_zones(targets, &scene, scene.picture->second_zones);
    try_numbers(targets, &scene, "frame", MOST_FRAMES);
    try_numbers(targets, &scene, "instruction", scene.code ? scene.code->bytes.size : 0);
    try_numbers(targets, &scene, "constant",
                scene.code ? scene.frame->method->owner->file->constant_count : 0);
    try_numbers(targets, &scene, "region",
                scene.model->heap.region_size ? scene.model->heap.regions->len : 0);
    scene_clear(&scene);
    return targets;
}

const RingTarget *ring_target_at(const GArray *targets, Position position) {
    const RingTarget *best = NULL;
    for (guint i = 0; i < targets->len; i++) {
        const RingTarget *target = &g_array_index(targets, RingTarget, i);
        if (rect_contains(target->rect, position) &&
            (!best || target->rect.width * target->rect.height < best->rect.width * best->rect.height))
            best = target;
    }
    return best;
}

char *capture_ring(const Player *player, const RingTarget *target) {
    const char *text = target->highlight, *number = strstr(text, " #");
    if (!number || g_str_has_prefix(text, "thread ")) return g_strdup(text);
    char *rest = NULL;
    g_autofree char *name =
        name_of_object(player_model(player), (ObjectId)g_ascii_strtoull(number + 2, &rest, 10));
    return g_strdup_printf("%.*s %s%s", (int)(number - text), text, name, rest);
}
