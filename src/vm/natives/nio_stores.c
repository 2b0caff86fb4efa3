/* The table of mounted file systems and their sizes, which stand behind java.nio.file.FileStore. */
#include "vm/natives/files.h"
#include "vm/natives/tables.h"

#define LARGEST_TABLE (4 * MB)

/* A copy of the table, in the format of fstab. */
typedef struct {
    size_t position;
    char text[];
} MountTable;

static bool open_mounts(NativeCall *call) {
    Thread *thread = call->thread;
    int file = file_open(thread, arg_pointer(call, 0), O_RDONLY, 0);
    if (file < 0) return throw_errno(call);
    char *text = scope_keep(thread, g_malloc(LARGEST_TABLE));
    size_t size = 0;
    for (ssize_t count; (count = file_read(thread, file, text + size, LARGEST_TABLE - size)) > 0;)
        size += (size_t)count;
    file_close(thread, file);
    MountTable *table = g_malloc0(sizeof *table + size + 1);
    memcpy(table->text, text, size);
    return return_resource(call, table, g_free);
}

/* With its line feed. NULL at the end. */
static char *next_line(const NativeCall *call) {
    MountTable *table = arg_pointer(call, 0);
    const char *line = table->text + table->position;
    size_t length = strcspn(line, "\n");
    length += line[length] == '\n';
    table->position += length;
    return length ? scope_keep(call->thread, g_strndup(line, length)) : NULL;
}

static bool measure_line(NativeCall *call) {
    const char *line = next_line(call);
    return return_int(call, line ? (int32_t)strlen(line) : -1);
}

static bool rewind_mounts(NativeCall *call) {
    ((MountTable *)arg_pointer(call, 0))->position = 0;
    return true;
}

static bool read_mount(NativeCall *call) {
    static const char *const fields[] = {"name", "dir", "fstype", "opts"};
    char *line = next_line(call);
    while (line && strchr("#", *g_strstrip(line))) line = next_line(call); /* a comment, or empty */
    if (!line) return return_int(call, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        size_t length = strcspn(line, " \t");
        char *word =
            scope_keep(call->thread, g_strcompress(scope_keep(call->thread, g_strndup(line, length))));
        line += length + strspn(line + length, " \t");
        Ref bytes = byte_array_new(call->thread, (Bytes){(const uint8_t *)word, strlen(word)});
        if (!bytes) return false;
        field_set(call->vm, call->args[2].ref, fields[i], slot_ref(bytes));
    }
    return true;
}

static bool measure_store(NativeCall *call) {
    struct statvfs store;
    if (!store_status(call->thread, arg_pointer(call, 0), &store)) return throw_errno(call);
    Ref attributes = call->args[2].ref;
    field_set(call->vm, attributes, "f_frsize", slot_long((int64_t)store.f_frsize));
    field_set(call->vm, attributes, "f_blocks", slot_long((int64_t)store.f_blocks));
    field_set(call->vm, attributes, "f_bfree", slot_long((int64_t)store.f_bfree));
    field_set(call->vm, attributes, "f_bavail", slot_long((int64_t)store.f_bavail));
    return true;
}

const Native file_store_natives[] = {
    {"setmntent0(JJ)J", open_mounts},
    {"endmntent(J)V", native_release_resource},
    {"getlinelen(J)I", measure_line},
    {"rewind(J)V", rewind_mounts},
    {"getmntent0(JLsun/nio/fs/UnixMountEntry;JI)I", read_mount},
    {"statvfs0(JLsun/nio/fs/UnixFileStoreAttributes;)V", measure_store},
    {0},
};
