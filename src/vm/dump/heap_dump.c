#include "vm/dump/heap_dump.h"

#include "platform/system.h"
#include "vm/natives/files.h"

#include <zlib.h>

enum { OWNER_ONLY = 0600, GZIP_WINDOW_BITS = 15 + 16, MEMORY_LEVEL = 8, BYTES_PER_INSTRUCTION = 2 };

typedef struct {
    Thread *thread;
    int file, gzip_level;
    uint64_t size;
} DumpFile;

/* Each piece becomes a gzip member of its own, as HotSpot's blocks do. */
static Bytes compress_piece(Bytes piece, int level) {
    z_stream stream = {.next_in = (uint8_t *)piece.data, .avail_in = (uInt)piece.size};
    deflateInit2(&stream, level, Z_DEFLATED, GZIP_WINDOW_BITS, MEMORY_LEVEL, Z_DEFAULT_STRATEGY);
    stream.avail_out = (uInt)deflateBound(&stream, piece.size);
    uint8_t *member = stream.next_out = g_malloc(stream.avail_out);
    deflate(&stream, Z_FINISH);
    deflateEnd(&stream);
    return (Bytes){member, stream.total_out};
}

/* Unlike file_write_all it never halts the VM, which would lose the writer's memory. */
static bool write_piece(void *context, Bytes piece) {
    DumpFile *dump = context;
    if (dump->gzip_level) piece = compress_piece(piece, dump->gzip_level);
    dump->size += piece.size;
    bool is_written =
        outside_call_for(dump->thread, (SystemCall){CALL_WRITE, dump->file, .data = piece}) >= 0;
    if (dump->gzip_level) g_free((void *)piece.data);
    return is_written;
}

static bool create(DumpFile *dump, const char *path) {
    dump->file = file_open(dump->thread, path, O_WRONLY | O_CREAT | O_EXCL, OWNER_ONLY);
    return dump->file >= 0;
}

static bool fill(DumpFile *dump) {
    bool is_whole = vm_dump_heap(dump->thread->vm, write_piece, dump);
    int cause = errno;
    scheduler_charge(&dump->thread->vm->scheduler, false, dump->size / BYTES_PER_INSTRUCTION);
    file_close(dump->thread, dump->file);
    errno = cause;
    return is_whole;
}

bool heap_dump_to_file(Thread *thread, const char *path) {
    DumpFile dump = {.thread = thread};
    return create(&dump, path) && fill(&dump);
}

/* HeapDumpPath names the file, unless it names a folder. The result lasts as long as the scope. */
static const char *path_by_flags(Thread *thread, bool is_compressed) {
    const char *given = flags_value(thread->vm->flags, "HeapDumpPath")->text;
    const char *process = scope_keep(
        thread, g_strdup_printf("%d", (int)outside_figure(thread->vm, "process", process_own_id())));
    GString *expanded = g_string_new(given);
    if (thread->vm->jdk->version >= 25) g_string_replace(expanded, "%p", process, 0);
    const char *path = scope_keep(thread, g_string_free(expanded, false));
    struct stat status;
    if (*path && !(path_status(thread, path, 0, &status) && S_ISDIR(status.st_mode))) return path;
    return scope_keep(thread, g_strconcat(path, !*path || g_str_has_suffix(path, "/") ? "" : "/", "java_pid",
                                          process, is_compressed ? ".hprof.gz" : ".hprof", NULL));
}

G_GNUC_PRINTF(2, 3)
static void say(Thread *thread, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *line = scope_keep(thread, g_strdup_vprintf(format, values));
    va_end(values);
    os_write_console(thread->vm, STREAM_OUT, (Bytes){(const uint8_t *)line, strlen(line)});
}

void heap_dump_on_out_of_memory(Thread *thread, const char *message) {
    Vm *vm = thread->vm;
    bool is_first = !vm->heap.has_run_out;
    vm->heap.has_run_out = true;
    if (!is_first || !flags_is_on(vm->flags, "HeapDumpOnOutOfMemoryError")) return;
    OPEN_SCOPE(thread);
    DumpFile dump = {thread, .gzip_level = (int)flags_number(vm->flags, "HeapDumpGzipLevel")};
    const char *path = path_by_flags(thread, dump.gzip_level);
    say(thread, "java.lang.OutOfMemoryError: %s\nDumping heap to %s ...\n", message, path);
    int64_t start = os_uptime(vm);
    if (!create(&dump, path))
        say(thread, "Unable to create %s: %s\n", path, g_strerror(errno));
    else if (!fill(&dump))
        say(thread, "Dump file is incomplete: %s\n", g_strerror(errno));
    else
        say(thread, "Heap dump file created [%" PRIu64 " bytes in %.3f secs]\n", dump.size,
            (double)(os_uptime(vm) - start) / NANOSECONDS_PER_SECOND);
}
