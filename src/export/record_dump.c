#include "export/record_dump.h"

typedef struct {
    OutputFile *file;
    Error *error;
} Destination;

static bool write_piece(void *context, Bytes piece) {
    const Destination *to = context;
    g_autoptr(GBytes) bytes = g_bytes_new_static(piece.data, piece.size);
    return output_file_write(to->file, bytes, to->error);
}

/* The session's VM is ahead of it, and its model may be a summary. So another VM repeats the run this far. */
bool record_dump(Session *session, OutputFile *file, Error *error) {
    const Model *model = session_model(session);
    VmOptions options = program_vm_options(session_program(session), session_options(session));
    options.journal = session_journal(session);
    if (model->phase != MODEL_ENDED) options.max_steps = model->step;
    Vm *vm = vm_new(&options, NULL, error);
    bool is_written = vm && vm_run(vm, error).reason != END_FAILED &&
                      vm_dump_heap(vm, write_piece, &(Destination){file, error});
    vm_free(vm);
    return is_written && output_file_finish(file, error);
}
