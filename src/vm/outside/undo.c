/* On the tape a note is its path, its data and then the Note, since the tape is read backwards. */
#include "vm/outside/undo.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define PIECE_SIZE (1 * MB)

/* A CRC that starts from this stays at it for as long as the bytes are zeros. */
#define CHECKSUM_OF_ZEROS UINT32_MAX

typedef enum {
    OPENED,
    CLOSED,  /* it had `flags`, and stood at `offset` */
    MOVED,   /* from `offset` */
    LOCKED,  /* `length` bytes at `offset` */
    WRITTEN, /* `length` bytes with `checksum` at `offset`, over the data, in a file of `old_size` */
    CUT_OFF, /* the data, from `offset` on */
    CREATED,
    REMOVED,      /* it had `mode`; the data is a symbolic link's target */
    RENAMED,      /* the data is the new path */
    MODE_CHANGED, /* from `mode` */
} Change;

typedef struct {
    Change change;
    int file, flags; /* the file counts only if there is no path */
    mode_t mode;
    uint32_t checksum, path_size;
    int64_t offset, length, old_size;
    size_t data_size;
} Note;

/* Through this path a file can be opened again, to be read even if the program only writes it. */
static char *path_of_file(const Descriptors *descriptors, int file) {
    return g_strdup_printf("/proc/self/fd/%d", descriptors_get(descriptors, file));
}

/* ---- Making notes ---- */

typedef struct {
    Tape *tape;
    const SystemCall *call;
    int real;          /* the descriptor of the call's file */
    const char *reach; /* a path that leads to what the call is about */
} Notes;

static void add_note(const Notes *notes, Note note, const char *path, Bytes data) {
    note.path_size = path ? (uint32_t)strlen(path) : 0;
    note.data_size = data.size;
    tape_add(notes->tape, path, note.path_size);
    tape_add(notes->tape, data.data, data.size);
    tape_add(notes->tape, &note, sizeof note);
}

static void add_plain_note(const Notes *notes, Note note) {
    note.file = notes->call->file;
    add_note(notes, note, notes->call->path, (Bytes){0});
}

static Bytes text_bytes(const char *text) {
    return (Bytes){(const uint8_t *)text, text ? strlen(text) : 0};
}

/* -1 for what is no regular file. */
static int64_t size_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : -1;
}

/* Adds the note with a part of the file as its data, if that can be read. */
static void add_note_with_part(const Notes *notes, Note note, const char *path, size_t size) {
    g_autofree uint8_t *part = g_malloc(size);
    int reader = size ? open(path ? path : notes->reach, O_RDONLY | O_CLOEXEC) : -1;
    note.file = notes->call->file;
    if (!size || pread(reader, part, size, note.offset) == (ssize_t)size)
        add_note(notes, note, path, (Bytes){part, size});
    if (reader >= 0) close(reader);
}

/* The last piece comes first, so that the file grows again from its start. */
static void note_cut(const Notes *notes, const char *path, int64_t start) {
    int64_t end = size_of(path ? path : notes->reach);
    if (end - start > (int64_t)UNDO_MOST_BYTES) return;
    for (int64_t offset; end > start; end = offset) {
        offset = MAX(start, end - (int64_t)PIECE_SIZE);
        add_note_with_part(notes, (Note){CUT_OFF, .offset = offset}, path, (size_t)(end - offset));
    }
}

static void note_position(const Notes *notes) {
    off_t position = lseek(notes->real, 0, SEEK_CUR);
    if (position >= 0) add_plain_note(notes, (Note){MOVED, .offset = position});
}

static void note_write(const Notes *notes, int64_t offset) {
    struct stat status;
    if (fstat(notes->real, &status) != 0 || !S_ISREG(status.st_mode)) return;
    Bytes data = notes->call->data;
    Note note = {WRITTEN, .checksum = (uint32_t)crc32_z(CHECKSUM_OF_ZEROS, data.data, data.size),
                 .offset = fcntl(notes->real, F_GETFL) & O_APPEND ? status.st_size : offset,
                 .length = (int64_t)data.size, .old_size = status.st_size};
    add_note_with_part(notes, note, NULL, (size_t)CLAMP(note.old_size - note.offset, 0, note.length));
}

static void note_truncation(const Notes *notes) {
    int64_t size = size_of(notes->reach), growth = notes->call->length - size;
    note_cut(notes, NULL, MAX(notes->call->length, 0));
    if (size >= 0 && growth > 0)
        add_plain_note(notes, (Note){WRITTEN, .checksum = CHECKSUM_OF_ZEROS, .offset = size, .length = growth,
                                     .old_size = size});
}

static void note_open(const Notes *notes, int file) {
    const SystemCall *call = notes->call;
    struct stat status;
    if (call->flags & O_CREAT && lstat(notes->reach, &status) != 0)
        add_plain_note(notes, (Note){.change = CREATED});
    if (call->flags & O_TRUNC) note_cut(notes, call->path, 0);
    add_note(notes, (Note){OPENED, .file = file}, NULL, (Bytes){0});
}

static void note_close(const Notes *notes) {
    if (notes->call->file <= STDERR_FILENO) return;
    g_autofree char *path = g_file_read_link(notes->reach, NULL);
    Note note = {CLOSED, notes->call->file, fcntl(notes->real, F_GETFL),
                 .offset = lseek(notes->real, 0, SEEK_CUR)};
    if (path && note.offset >= 0) add_note(notes, note, path, (Bytes){0});
}

static void note_removal(const Notes *notes, const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0 || status.st_size > (off_t)UNDO_MOST_BYTES) return;
    if (S_ISREG(status.st_mode)) {
        add_note(notes, (Note){MODE_CHANGED, .mode = status.st_mode}, path, (Bytes){0});
        note_cut(notes, path, 0);
    }
    g_autofree char *target = g_file_read_link(path, NULL);
    add_note(notes, (Note){REMOVED, .mode = status.st_mode}, path, text_bytes(target));
}

static void note_mode(const Notes *notes) {
    struct stat status;
    if (stat(notes->reach, &status) == 0) add_plain_note(notes, (Note){MODE_CHANGED, .mode = status.st_mode});
}

void undo_prepare(Tape *tape, const SystemCall *call, const Descriptors *descriptors) {
    g_autofree char *reach = call->path ? g_strdup(call->path) : path_of_file(descriptors, call->file);
    const Notes *notes = &(Notes){tape, call, descriptors_get(descriptors, call->file), reach};
    switch (call->kind) {
    case CALL_OPEN:
    case CALL_DUPLICATE: note_open(notes, descriptors_first_free(descriptors)); break;
    case CALL_CLOSE: note_close(notes); break;
    case CALL_READ:
    case CALL_SEEK: note_position(notes); break;
    case CALL_LOCK:
        if (call->flags != F_UNLCK)
            add_plain_note(notes, (Note){LOCKED, .offset = call->offset, .length = call->length});
        break;
    case CALL_WRITE:
        note_position(notes);
        note_write(notes, lseek(notes->real, 0, SEEK_CUR));
        break;
    case CALL_WRITE_AT: note_write(notes, call->offset); break;
    case CALL_TRUNCATE: note_truncation(notes); break;
    case CALL_MAKE_FOLDER:
    case CALL_LINK:
    case CALL_SYMBOLIC_LINK: add_plain_note(notes, (Note){.change = CREATED}); break;
    case CALL_REMOVE: note_removal(notes, reach); break;
    case CALL_RENAME:
        note_removal(notes, call->target);
        add_note(notes, (Note){.change = RENAMED}, call->path, text_bytes(call->target));
        break;
    case CALL_CHANGE_MODE: note_mode(notes); break;
    default: break;
    }
}

/* ---- Acting on them. What fails stays as it is. ---- */

static uint32_t checksum_of_part(int file, int64_t offset, int64_t length) {
    g_autofree uint8_t *piece = g_malloc(MIN((size_t)length, PIECE_SIZE));
    uLong checksum = CHECKSUM_OF_ZEROS;
    for (ssize_t count = 1; length > 0 && count > 0; offset += count, length -= count) {
        count = pread(file, piece, MIN((size_t)length, PIECE_SIZE), offset);
        if (count > 0) checksum = crc32_z(checksum, piece, (size_t)count);
    }
    return (uint32_t)checksum;
}

static bool restore_contents(const Note *note, const char *path, const char *data) {
    bool is_write = note->change == WRITTEN;
    if (size_of(path) != (is_write ? MAX(note->old_size, note->offset + note->length) : note->offset))
        return false;
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0) return false;
    bool has_worked = (!is_write || (checksum_of_part(file, note->offset, note->length) == note->checksum &&
                                     ftruncate(file, note->old_size) == 0)) &&
                      pwrite(file, data, note->data_size, note->offset) >= 0;
    close(file);
    return has_worked;
}

static bool reopen(const Note *note, const char *path, Descriptors *descriptors) {
    int real = open(path, note->flags | O_CLOEXEC);
    descriptors_set(descriptors, note->file, real);
    return real >= 0 && lseek(real, note->offset, SEEK_SET) >= 0;
}

/* What the program has put in has been taken out by now. A folder that is not empty cannot be removed. */
static bool remove_if_empty(const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0) return false;
    bool holds_data = S_ISREG(status.st_mode) && status.st_size > 0 && status.st_nlink == 1;
    return !holds_data && remove(path) == 0;
}

/* A file gets its mode back only after its contents. */
static bool create_again(const Note *note, const char *path, const char *target) {
    if (S_ISDIR(note->mode)) return mkdir(path, note->mode & ALLPERMS) == 0;
    if (S_ISLNK(note->mode)) return symlink(target, path) == 0;
    return mknod(path, (note->mode & S_IFMT) | S_IRUSR | S_IWUSR, 0) == 0;
}

static bool act_on(const Note *note, const char *path, const char *data, Descriptors *descriptors) {
    SystemCall call = {.file = note->file, .offset = note->offset, .length = note->length};
    switch (note->change) {
    case OPENED: call.kind = CALL_CLOSE; break;
    case MOVED:
        call.kind = CALL_SEEK;
        call.flags = SEEK_SET;
        break;
    case LOCKED:
        call.kind = CALL_LOCK;
        call.flags = F_UNLCK;
        break;
    case CLOSED: return reopen(note, path, descriptors);
    case WRITTEN:
    case CUT_OFF: return restore_contents(note, path, data);
    case CREATED: return remove_if_empty(path);
    case REMOVED: return create_again(note, path, data);
    case RENAMED: return renameat2(AT_FDCWD, data, AT_FDCWD, path, RENAME_NOREPLACE) == 0;
    case MODE_CHANGED: return chmod(path, note->mode & ALLPERMS) == 0;
    }
    return system_call_make(&call, descriptors) >= 0;
}

/* The bytes are followed by a NUL. */
static void *take_off(Tape *tape, size_t size) {
    void *bytes = g_malloc0(size + 1);
    tape_read(tape, tape_size(tape) - size, bytes, size);
    tape_cut(tape, tape_size(tape) - size);
    return bytes;
}

void undo_back_to(Tape *tape, uint64_t size, Descriptors *descriptors) {
    while (tape_size(tape) > size) {
        g_autofree Note *note = take_off(tape, sizeof *note);
        g_autofree char *data = take_off(tape, note->data_size);
        g_autofree char *path =
            note->path_size ? take_off(tape, note->path_size) : path_of_file(descriptors, note->file);
        act_on(note, path, data, descriptors);
    }
}
