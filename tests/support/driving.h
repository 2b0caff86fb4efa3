/* A session without a window, for tests that ask it why. */
#pragma once

#include "app/cli/options.h"
#include "replay/session.h"
#include "ui/state/view.h"

typedef struct {
    Options options;
    Session *session;
    const Model *model;
    View view;
} Drive;

/* Stands before the first step. The command line is split at spaces. */
Drive *drive_new(const char *command_line, SessionSetup setup);
void drive_free(Drive *drive);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Drive, drive_free)

void drive_to(Drive *drive, uint64_t step);
void drive_to_point(Drive *drive, const char *text);
void drive_steps(Drive *drive, uint64_t count);

/* Carries out the action, and waits for the answers. */
void drive_ask(Drive *drive, Action action);
