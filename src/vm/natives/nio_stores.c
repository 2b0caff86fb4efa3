/* The table of mounted file systems and their sizes, which stand behind java.nio.file.FileStore. */
#include "vm/natives/files.h"
#include "vm/natives/nio_errors.h"
#include "vm/natives/tables.h"

#include <fcntl.h>
#include <mntent.h>
#include <stdio.h>
#include <stdlib.h>

#define LARGEST_TABLE (4 * MB)

static void close_table(gpointer table) {
    endmntent(table);
}

/* The C library parses a copy, so that the table itself is read like any other file. */
static bool open_mounts(NativeCall *call) {
    Thread *thread = call->thread;
    int file = file_open(thread, arg_pointer(call, 0), O_RDONLY, 0);
    if (file < 0) return throw_errno(call);
    char *text = scope_keep(thread, g_malloc(LARGEST_TABLE));
    size_t size = 0;
    for (ssize_t count; (count = file_read(thread, file, text + size, LARGEST_TABLE - size)) > 0;)
        size += (size_t)count;
    file_close(thread, file);
    FILE *table = fmemopen(NULL, size + 1, "w+");
    if (!table) return throw_errno(call);
    fwrite(text, 1, size, table);
    rewind(table);
    return return_resource(call, table, close_table);
}

static bool measure_line(NativeCall *call) {
    char *line = NULL;
    size_t capacity = 0;
    ssize_t length = getline(&line, &capacity, arg_pointer(call, 0));
    free(line);
    return return_int(call, (int32_t)length);
}

static bool rewind_mounts(NativeCall *call) {
    rewind(arg_pointer(call, 0));
    return true;
}

static bool read_mount(NativeCall *call) {
    struct mntent mount;
    if (!getmntent_r(arg_pointer(call, 0), &mount, arg_pointer(call, 3), call->args[5].i))
        return return_int(call, -1);
    const char *const fields[][2] = {{"name", mount.mnt_fsname},
                                     {"dir", mount.mnt_dir},
                                     {"fstype", mount.mnt_type},
                                     {"opts", mount.mnt_opts}};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        Ref bytes =
            byte_array_new(call->thread, (Bytes){(const uint8_t *)fields[i][1], strlen(fields[i][1])});
        if (!bytes) return false;
        field_set(call->vm, call->args[2].ref, fields[i][0], slot_ref(bytes));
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
