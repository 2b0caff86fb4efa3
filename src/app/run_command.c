/* jvmscope run: the VM alone, on this thread and with nothing traced. */
#include "app/commands.h"
#include "app/program/program.h"

#include <glib/gi18n.h>

enum { MOST_NAMES = 8 };

static volatile sig_atomic_t caught_signal;

static void note_signal(int number) {
    caught_signal = number;
}

/* The first Ctrl+C runs the shutdown hooks, and a second one ends the process. What nohup ignores stays
 * ignored. */
static void catch_signals(void) {
    static const int numbers[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction old, action = {.sa_handler = note_signal, .sa_flags = SA_RESTART | SA_RESETHAND};
        if (sigaction(numbers[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
}

static void report_deadlock(Vm *vm, Error *error) {
    g_auto(GStrv) names = vm_thread_names(vm);
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = 0; names[i] && i <= MOST_NAMES; i++)
        g_string_append_printf(list, i == MOST_NAMES ? ", …" : i ? ", \"%s\"" : "\"%s\"", names[i]);
    error_set(error,
              _("The program can never go on: every thread waits for another (%s). 'jvmscope state' and the "
                "window's Threads view show what for."),
              list->str);
}

int command_run(const Options *options, Error *error) {
    g_auto(Program) program = {0};
    if (!program_prepare(options, &program, error)) return 1;
    VmOptions vm_options = program_vm_options(&program, options);
    vm_options.prints_output = vm_options.sleeps_for_real = true;
    vm_options.signal = &caught_signal;
    catch_signals();
    Vm *vm = vm_new(&vm_options, NULL, error);
    if (!vm) return 1;
    EndEvent end = vm_run(vm, error);
    if (end.reason == END_DEADLOCK) report_deadlock(vm, error);
    vm_free(vm);

    if (end.reason == END_STEP_LIMIT) {
        error_set(error, _("The program was stopped at the limit set by --max-steps. Raise it to let the "
                           "program finish."));
    }
    return end.exit_status;
}
