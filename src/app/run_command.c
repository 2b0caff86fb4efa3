/* jvmscope run: the VM alone, on this thread and with nothing traced. */
#include "app/commands.h"
#include "app/program/program.h"

#include <glib/gi18n.h>

int command_run(const Options *options, Error *error) {
    g_auto(Program) program = {0};
    if (!program_prepare(options, &program, error)) return 1;
    VmOptions vm_options = program_vm_options(&program, options);
    vm_options.prints_output = vm_options.sleeps_for_real = true;
    Vm *vm = vm_new(&vm_options, NULL, error);
    if (!vm) return 1;
    EndEvent end = vm_run(vm, error);
    vm_free(vm);

    if (end.reason == END_STEP_LIMIT) {
        error_set(error, _("The program was stopped at the limit set by --max-steps. Raise it to let the "
                           "program finish."));
    } else if (end.reason == END_DEADLOCK) {
        error_set(
            error,
            _("The program can never go on: every thread waits for another. 'jvmscope state' shows where."));
    }
    return end.exit_status;
}
