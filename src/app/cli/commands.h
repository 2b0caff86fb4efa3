/* The commands. Each returns the exit status; if it has set `error`, main prints that and picks one. */
#pragma once

#include "app/cli/options.h"

int command_window(const Options *options, Error *error);
int command_record(const Options *options, Error *error);
int command_run(const Options *options, Error *error);
int command_trace(const Options *options, Error *error);
int command_state(const Options *options, Error *error);
int command_check(const Options *options, Error *error);
int command_class(const Options *options, Error *error);
int command_outcomes(const Options *options, Error *error);
int command_exercises(const Options *options, Error *error);
int command_lesson(const Options *options, Error *error);
int command_help(const Options *options, Error *error);
int command_version(const Options *options, Error *error);
