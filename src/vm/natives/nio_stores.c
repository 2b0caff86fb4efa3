/* The table of mounted file systems and their sizes, which stand behind java.nio.file.FileStore. */
#include "vm/natives/nio_errors.h"
#include "vm/natives/tables.h"

#include <mntent.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/statvfs.h>

static void close_table(gpointer table) {
    endmntent(table);
}

static bool open_mounts(NativeCall *call) {
    FILE *table = setmntent(arg_pointer(call, 0), "re");
    if (!table) return throw_errno(call);
    world_own(call->vm, table, close_table);
    return return_pointer(call, table);
}

static bool close_mounts(NativeCall *call) {
    world_release(call->vm, arg_pointer(call, 0));
    return true;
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
    if (statvfs(arg_pointer(call, 0), &store) != 0) return throw_errno(call);
    Ref attributes = call->args[2].ref;
    field_set(call->vm, attributes, "f_frsize", slot_long((int64_t)store.f_frsize));
    field_set(call->vm, attributes, "f_blocks", slot_long((int64_t)store.f_blocks));
    field_set(call->vm, attributes, "f_bfree", slot_long((int64_t)store.f_bfree));
    field_set(call->vm, attributes, "f_bavail", slot_long((int64_t)store.f_bavail));
    return true;
}

const Native file_store_natives[] = {
    {"setmntent0", open_mounts},
    {"endmntent", close_mounts},
    {"getlinelen", measure_line},
    {"rewind", rewind_mounts},
    {"getmntent0", read_mount},
    {"statvfs0", measure_store},
    {0},
};
