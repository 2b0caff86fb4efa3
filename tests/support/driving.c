#include "support/driving.h"

#include "viewer/why.h"

static void require(bool has_worked, const Error *error) {
    if (!has_worked) g_error("%s", error->message);
}

static void finish(Drive *drive) {
    g_auto(Error) error = {0};
    require(session_finish(drive->session, &error), &error);
}

Drive *drive_new(const char *command_line, SessionSetup setup) {
    Drive *drive = g_new0(Drive, 1);
    g_auto(GStrv) words = g_strsplit(command_line, " ", 0);
    g_auto(Error) error = {0};
    require(options_parse(&drive->options, words, &error), &error);
    view_init(&drive->view);
    drive->session = session_new(&drive->options.run, setup);
    drive->model = session_model(drive->session);
    finish(drive);
    return drive;
}

void drive_free(Drive *drive) {
    session_free(drive->session);
    view_clear(&drive->view);
    options_clear(&drive->options);
    g_free(drive);
}

void drive_to(Drive *drive, uint64_t step) {
    session_seek(drive->session, step);
    finish(drive);
}

void drive_to_point(Drive *drive, const char *text) {
    g_auto(Point) point = {0};
    g_auto(Error) error = {0};
    require(point_parse(text, &point, &error) && session_run_to(drive->session, &point, &error), &error);
}

void drive_steps(Drive *drive, uint64_t count) {
    session_go_steps(drive->session, count);
    finish(drive);
}

void drive_ask(Drive *drive, Action action) {
    g_auto(Error) error = {0};
    view_apply(&drive->view, action);
    require(why_finish(drive->session, &drive->view, &error), &error);
}
