#include "app/cli/commands.h"

#include "app/desktop/desktop.h"
#include "export/output_file.h"
#include "lessons/course.h"
#include "lessons/publish.h"
#include "model/json/json.h"
#include "model/tools/tools.h"
#include "platform/files.h"
#include "viewer/why.h"
#include "vm/memory_model/memory.h"
#include "vm/schedule/schedule.h"

int command_window(const Options *options, Error *error) {
    g_autoptr(RedirectedInput) input = redirected_input_new(STDIN_FILENO);
    RunOptions run = options->run;
    run.input = input;
    return !window_run(&run, &options->picture, &options->lesson,
                       options->command == COMMAND_CLASS ? &options->inspector : NULL, error);
}

int command_record(const Options *options, Error *error) {
    g_autoptr(RedirectedInput) input = options->run.versus ? redirected_input_new(STDIN_FILENO) : NULL;
    RunOptions run = options->run;
    run.input = input;
    return !record(&run, &options->picture, &options->record, error);
}

int command_exercises(const Options *options, Error *error) {
    return !worksheet_write(&options->run, &options->picture, &options->worksheet, options->record.output,
                            error);
}

/* ---- run ---- */

/* The VM alone, on this thread and with nothing traced. */

enum { MOST_NAMES = 8 };

static _Atomic int caught_signal;

static void note_signal(int number) {
    caught_signal = number;
}

static void report_deadlock(Vm *vm, Error *error) {
    g_auto(GStrv) names = vm_thread_names(vm);
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = 0; names[i] && i <= MOST_NAMES; i++)
        g_string_append_printf(list, i == MOST_NAMES ? ", …" : i ? ", \"%s\"" : "\"%s\"", names[i]);
    error_set(
        error,
        vm_has_only_idle_threads(vm)
            ? _("main has ended, but threads that are no daemons wait for tasks for ever (%s), so java would "
                "never "
                "exit. Call shutdown() on their pool, or cancel() on their Timer.")
            : _("The program can never go on: every thread waits for another (%s). 'jvmscope state' and the "
                "window's Threads view show what for."),
        list->str);
}

int command_run(const Options *options, Error *error) {
    g_auto(Program) program = {0};
    if (!program_prepare(&options->run, &program, error)) return 1;
    VmOptions vm_options = program_vm_options(&program, &options->run);
    vm_options.prints_output = vm_options.sleeps_for_real = true;
    vm_options.signal = &caught_signal;
    signals_catch_stop(note_signal); /* the first Ctrl+C runs the shutdown hooks */
    Vm *vm = vm_new(&vm_options, NULL, error);
    if (!vm) return 1;
    EndEvent end = vm_run(vm, error);
    if (end.reason == END_DEADLOCK) report_deadlock(vm, error);
    if (!error->message && end.reason != END_STEP_LIMIT && !caught_signal && !schedule_has_fitted(vm))
        error_set(error,
                  _("The schedule does not fit this program, so this was another run. 'jvmscope outcomes' "
                    "lists those that do."));
    g_autofree char *races = memory_report_races(vm);
    fputs(races, stderr);
    vm_free(vm);

    if (end.reason == END_STEP_LIMIT) {
        error_set(error, _("The program was stopped at the limit set by --max-steps. Raise it to let the "
                           "program finish."));
    }
    return end.exit_status;
}

/* ---- state and trace ---- */

/* What the program prints is part of their JSON, and goes nowhere else. */

/* Takes over `json`, which may be NULL. */
static void write_line(FILE *file, cJSON *json) {
    if (!json) return;
    g_autofree char *text = json_print(json);
    fprintf(file, "%s\n", text);
}

typedef struct {
    Session *session;
    Progress progress; /* without progress_start, so Ctrl+C simply ends the process */
    PointWatch *to;    /* NULL without --to */
    FILE *file;        /* NULL until --from is reached */
} Report;

static bool show_progress(void *context, G_GNUC_UNUSED Error *error) {
    Report *report = context;
    const Model *model = session_model(report->session);
    if (model->step > 0 && !report->file) progress_show_run(&report->progress, model);
    return true;
}

static void add_tool_output(cJSON *members, const Model *model, JdkTool tool) {
    g_autoptr(GArray) lines = tool_output(model, tool);
    cJSON *texts = cJSON_AddArrayToObject(members, "tool");
    for (guint i = 0; i < lines->len; i++)
        cJSON_AddItemToArray(texts, cJSON_CreateString(g_array_index(lines, ToolLine, i).text));
}

/* The members of a state that need other steps of the run. NULL if it fails. */
static cJSON *describe_past(Session *session, const Options *options, Error *error) {
    const Model *model = session_model(session);
    g_autoptr(cJSON) members = cJSON_CreateObject();
    View view;
    view_init(&view);
    view.kind = options->picture.view;
    bool is_found = options->record.has_object
                        ? why_select(session, &view, options->record.object, error)
                        : !view_steps_by_lines(&view) || why_finish(session, &view, error);
    if (is_found && view.selected)
        cJSON_AddItemToObject(members, "object", json_of_life(model, view.selected, view.questions.story));
    if (is_found && view_line(&view, model))
        cJSON_AddItemToObject(members, "line",
                              json_of_line(model, view_line(&view, model), view_calls(&view, model)));
    if (is_found && options->picture.tool) add_tool_output(members, model, tool_named(options->picture.tool));
    view_clear(&view);
    return is_found ? g_steal_pointer(&members) : NULL;
}

int command_state(const Options *options, Error *error) {
    const Point end = {.kind = POINT_END, .occurrence = 1};
    Report report = {.progress.is_shown = is_terminal(STDERR_FILENO)};
    g_autoptr(Session) session = report.session =
        session_new(&options->run, (SessionSetup){.may_go_on = show_progress, .context = &report});
    bool is_there =
        session_run_to(session, options->record.at.kind == POINT_NONE ? &end : &options->record.at, error);
    cJSON *past = is_there ? describe_past(session, options, error) : NULL;
    progress_clear(&report.progress);
    if (!past) return 1;
    json_write_state(stdout, session_model(session), past);
    return 0;
}

static void write_effect(void *context, const Model *model, const Event *event) {
    const Report *report = context;
    if (report->file && !event_is_step(event->type)) write_line(report->file, json_of_event(model, event));
}

static bool write_steps(Report *report, Error *error) {
    const Model *model = session_model(report->session);
    while (!ferror(report->file) && !(report->to && point_watch_is_reached(report->to, model))) {
        if (model->phase == MODEL_ENDED)
            return !report->to || point_watch_report_missed(report->to, model, error);
        write_line(report->file, json_of_event(model, &model->current));
        session_go(report->session, GOAL_STEP);
        if (!session_finish(report->session, error)) return false;
    }
    return true;
}

static bool write_file(Report *report, OutputFile *output, Error *error) {
    report->file = fdopen((int)HOST_CALL(CALL_DUPLICATE, .file = output_file_sequential(output)), "w");
    if (!report->file) return output_file_report(output, errno, error);
    bool is_done = write_steps(report, error);
    if (is_done && ferror(report->file)) fputc('\n', report->file); /* to learn why */
    if (is_done && (fflush(report->file) != 0 || ferror(report->file)))
        is_done = output_file_report(output, errno, error);
    fclose(g_steal_pointer(&report->file));
    return is_done && output_file_finish(output, error);
}

int command_trace(const Options *options, Error *error) {
    g_auto(GStrv) inputs = output_file_inputs(&options->run);
    g_autoptr(OutputFile) output =
        options->record.output ? output_file_new(options->record.output, inputs, error) : NULL;
    if (options->record.output && !output) return 1;
    Report report = {.progress.is_shown = is_terminal(STDERR_FILENO)};
    g_autoptr(Session) session = report.session =
        session_new(&options->run,
                    (SessionSetup){.observer = write_effect, .may_go_on = show_progress, .context = &report});
    if (!session_finish(session, error)) return 1;
    g_autoptr(PointWatch) to =
        options->record.to.kind == POINT_NONE ? NULL : session_watch(session, &options->record.to);
    report.to = to;
    bool is_there = session_run_to_start(session, &options->record.from, &options->record.to, to, error);
    progress_clear(&report.progress);
    if (!is_there) return 1;

    if (output) return !write_file(&report, output, error);
    report.file = stdout;
    return !write_steps(&report, error);
}

/* ---- lesson ---- */

/* It lists, checks, exports or presents. Only the last needs a display. */

static bool judge_call(const Options *options, Error *error) {
    const LessonOptions *asked = &options->lesson;
    size_t count = asked->names ? g_strv_length(asked->names) : 0;
    if (options->lists + options->checks + (options->record.output != NULL) > 1)
        return error_set_usage(error, _("--list, --check and -o do different things. Give one of them."));
    if (options->lists && count)
        return error_set_usage(error, _("--list takes no name. Leave out '%s'."), asked->names[0]);
    if (asked->stop && (options->checks || !count))
        return error_set_usage(
            error, _("--stop is for presenting or exporting a lesson. Name one, or leave it out."));
    if (options->record.output && !count)
        return error_set_usage(error, _("Name the lesson to export. 'jvmscope lesson --list' lists them."));
    return options->checks || count <= 1 ||
           error_set_usage(error, _("Name one lesson only. '%s' is one too many."), asked->names[1]);
}

/* A terminal also gets the chapters and the titles. */
static bool list_lessons(Course course, Error *error) {
    g_auto(GStrv) names = course_names(course, error);
    g_autofree char *chapter = NULL;
    for (char **name = names; name && *name; name++) {
        if (!is_terminal(STDOUT_FILENO)) {
            puts(*name);
            continue;
        }
        g_autoptr(Lesson) lesson = course_open(*name, error);
        if (!lesson) return false;
        if (g_strcmp0(chapter, phrase_text(lesson->chapter)) != 0) {
            g_free(chapter);
            chapter = g_strdup(phrase_text(lesson->chapter));
            printf("%s%s\n", name > names ? "\n" : "", chapter ? chapter : "");
        }
        printf("  %-24s %s\n", *name, phrase_text(lesson->title));
    }
    return names;
}

static bool check_lessons(const Options *options, Error *error) {
    g_auto(GStrv) names = options->lesson.names ? g_strdupv(options->lesson.names)
                                                : course_names(options->lesson.course, error);
    g_autoptr(Screen) screen = names ? screen_new(&options->picture, error) : NULL;
    if (!screen) return false;
    for (char **name = names; *name; name++) {
        g_autoptr(Lesson) lesson = course_open(*name, error);
        if (name > names && lesson) putchar('\n');
        if (!lesson || !lesson_check(lesson, options->run.jdk, screen, stdout, error)) return false;
    }
    return true;
}

/* The lesson is read before the window opens, so that a mistake in it is told on the terminal. */
int command_lesson(const Options *options, Error *error) {
    if (!judge_call(options, error)) return 1;
    if (options->lists) return !list_lessons(options->lesson.course, error);
    if (options->checks) return !check_lessons(options, error);
    if (!options->lesson.names) return command_window(options, error);
    size_t slide = 0;
    g_autoptr(Lesson) lesson = lesson_options_open(&options->lesson, &slide, error);
    if (!lesson) return 1;
    if (!options->record.output) return command_window(options, error);
    return !lesson_publish(lesson, options->lesson.course, options->run.jdk, options->picture,
                           options->record.output, slide, error);
}

/* ---- class ---- */

int command_class(const Options *options, Error *error) {
    const char *output = options->record.output;
    if (options->prints_json && output)
        return !error_set_usage(error, _("--json prints to stdout. Leave out -o."));
    if (options->run.vm.arguments[0])
        return !error_set_usage(
            error,
            _("Nothing runs, so '%s' has no use. Options come before the file, and --class picks a class."),
            options->run.vm.arguments[0]);
    if (!options->prints_json && !output) return command_window(options, error);
    g_autoptr(ClassSet) classes = class_set_open(&options->run, error);
    return !classes ||
           !(output ? inspector_write(classes, &options->inspector, &options->picture, output, error)
                    : inspector_print(classes, &options->inspector, stdout, error));
}
