/* In the buffer a note is its path, its data and then the Note, since it is read backwards. */
#include "vm/outside/undo.h"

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

/* What a call or a note is about. */
typedef struct {
    FileSystem *system;
    const char *path;
    int file; /* the system's number for it, if there is no path */
} Subject;

#define CALL_ON(subject, kind, ...) \
    FILE_SYSTEM_CALL((subject).system, kind, (subject).file, .path = (subject).path, __VA_ARGS__)

static Subject at_path(Subject subject, const char *path) {
    return (Subject){subject.system, path, -1};
}

/* All zeros if there is no such file. */
static struct stat status_of(Subject subject, int flags) {
    struct stat status = {0};
    CALL_ON(subject, CALL_STATUS, .flags = flags, .answer = &status, .room = sizeof status);
    return status;
}

static bool exists(Subject subject) {
    return status_of(subject, AT_SYMLINK_NOFOLLOW).st_mode;
}

/* -1 for what is no regular file. */
static int64_t size_of(Subject subject) {
    struct stat status = status_of(subject, 0);
    return S_ISREG(status.st_mode) ? status.st_size : -1;
}

/* So a file can be read even if the program only writes it. */
static Subject open_anew(Subject subject, int flags) {
    int64_t file = CALL_ON(subject, subject.path ? CALL_OPEN : CALL_REOPEN, .flags = flags);
    return (Subject){subject.system, NULL, (int)file};
}

static void close_again(Subject opened) {
    if (opened.file >= 0) FILE_SYSTEM_CALL(opened.system, CALL_CLOSE, .file = opened.file);
}

/* ---- Making notes ---- */

typedef struct {
    SpillBuffer *buffer;
    const SystemCall *call;
    Subject subject;
} Notes;

static void add_note(const Notes *notes, Note note, const char *path, Bytes data) {
    note.path_size = path ? (uint32_t)strlen(path) : 0;
    note.data_size = data.size;
    spill_add(notes->buffer, path, note.path_size);
    spill_add(notes->buffer, data.data, data.size);
    spill_add(notes->buffer, &note, sizeof note);
}

static void add_plain_note(const Notes *notes, Note note) {
    note.file = notes->call->file;
    add_note(notes, note, notes->call->path, (Bytes){0});
}

static Bytes text_bytes(const char *text) {
    return (Bytes){(const uint8_t *)text, text ? strlen(text) : 0};
}

/* Adds the note with a part of the file as its data, if that can be read. */
static void add_note_with_part(const Notes *notes, Note note, Subject subject, size_t size) {
    g_autofree uint8_t *part = g_malloc(size);
    Subject reader = size ? open_anew(subject, O_RDONLY) : at_path(subject, NULL);
    note.file = notes->call->file;
    if (!size ||
        CALL_ON(reader, CALL_READ_AT, .offset = note.offset, .answer = part, .room = size) == (int64_t)size)
        add_note(notes, note, subject.path, (Bytes){part, size});
    close_again(reader);
}

/* The last piece comes first, so that the file grows again from its start. */
static void note_cut(const Notes *notes, Subject subject, int64_t start) {
    int64_t end = size_of(subject);
    if (end - start > (int64_t)UNDO_MOST_BYTES) return;
    for (int64_t offset; end > start; end = offset) {
        offset = MAX(start, end - (int64_t)PIECE_SIZE);
        add_note_with_part(notes, (Note){CUT_OFF, .offset = offset}, subject, (size_t)(end - offset));
    }
}

static int64_t position_of(Subject subject) {
    return CALL_ON(subject, CALL_SEEK, .flags = SEEK_CUR);
}

static int flags_of(Subject subject) {
    return (int)FILE_SYSTEM_CALL(subject.system, CALL_OPEN_FLAGS, .file = subject.file);
}

static int64_t note_position(const Notes *notes) {
    int64_t position = position_of(notes->subject);
    if (position >= 0) add_plain_note(notes, (Note){MOVED, .offset = position});
    return position;
}

static void note_write(const Notes *notes, int64_t offset) {
    int64_t size = size_of(notes->subject);
    if (size < 0 || offset < 0) return;
    Bytes data = notes->call->data;
    Note note = {WRITTEN, .checksum = (uint32_t)crc32_z(CHECKSUM_OF_ZEROS, data.data, data.size),
                 .offset = flags_of(notes->subject) & O_APPEND ? size : offset, .length = (int64_t)data.size,
                 .old_size = size};
    add_note_with_part(notes, note, notes->subject, (size_t)CLAMP(size - note.offset, 0, note.length));
}

static void note_truncation(const Notes *notes) {
    int64_t size = size_of(notes->subject), length = MAX(notes->call->length, 0);
    note_cut(notes, notes->subject, length);
    if (size >= 0 && length > size)
        add_plain_note(notes, (Note){WRITTEN, .checksum = CHECKSUM_OF_ZEROS, .offset = size,
                                     .length = length - size, .old_size = size});
}

static void note_open(const Notes *notes, int file) {
    int flags = notes->call->flags;
    if (flags & O_CREAT && !exists(notes->subject)) add_plain_note(notes, (Note){.change = CREATED});
    if (flags & O_TRUNC) note_cut(notes, notes->subject, 0);
    add_note(notes, (Note){OPENED, .file = file}, NULL, (Bytes){0});
}

static void note_close(const Notes *notes) {
    Subject subject = notes->subject;
    g_autofree char *path =
        file_system_ask(subject.system, (SystemCall){CALL_REAL_PATH, .file = subject.file}, NULL);
    Note note = {CLOSED, notes->call->file, flags_of(subject), .offset = position_of(subject)};
    if (path && note.offset >= 0) add_note(notes, note, path, (Bytes){0});
}

static void note_removal(const Notes *notes, const char *path) {
    Subject subject = at_path(notes->subject, path);
    struct stat status = status_of(subject, AT_SYMLINK_NOFOLLOW);
    if (!status.st_mode || status.st_size > (off_t)UNDO_MOST_BYTES) return;
    if (S_ISREG(status.st_mode)) {
        add_note(notes, (Note){MODE_CHANGED, .mode = status.st_mode}, path, (Bytes){0});
        note_cut(notes, subject, 0);
    }
    g_autofree char *target =
        file_system_ask(subject.system, (SystemCall){CALL_READ_LINK, .path = path}, NULL);
    add_note(notes, (Note){REMOVED, .mode = status.st_mode}, path, text_bytes(target));
}

static void note_mode(const Notes *notes) {
    mode_t mode = status_of(notes->subject, 0).st_mode;
    if (mode) add_plain_note(notes, (Note){MODE_CHANGED, .mode = mode});
}

void undo_prepare(SpillBuffer *buffer, const SystemCall *call, const Descriptors *descriptors) {
    const Notes *notes =
        &(Notes){buffer, call, {descriptors->system, call->path, descriptors_get(descriptors, call->file)}};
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
    case CALL_WRITE: note_write(notes, note_position(notes)); break;
    case CALL_WRITE_AT: note_write(notes, call->offset); break;
    case CALL_TRUNCATE: note_truncation(notes); break;
    case CALL_MAKE_FOLDER:
    case CALL_MAKE_NODE:
    case CALL_LINK:
    case CALL_SYMBOLIC_LINK: add_plain_note(notes, (Note){.change = CREATED}); break;
    case CALL_REMOVE: note_removal(notes, call->path); break;
    case CALL_RENAME:
        note_removal(notes, call->target);
        add_note(notes, (Note){.change = RENAMED}, call->path, text_bytes(call->target));
        break;
    case CALL_CHANGE_MODE: note_mode(notes); break;
    default: break;
    }
}

/* ---- Acting on them. What fails stays as it is. ---- */

static uint32_t checksum_of_part(Subject file, int64_t offset, int64_t length) {
    size_t room = (size_t)MIN(length, (int64_t)PIECE_SIZE);
    g_autofree uint8_t *piece = g_malloc(room);
    uLong checksum = CHECKSUM_OF_ZEROS;
    for (int64_t count = 1; length > 0 && count > 0; offset += count, length -= count) {
        count = CALL_ON(file, CALL_READ_AT, .offset = offset, .answer = piece,
                        .room = (size_t)MIN(length, (int64_t)room));
        if (count > 0) checksum = crc32_z(checksum, piece, (size_t)count);
    }
    return (uint32_t)checksum;
}

static void restore_contents(const Note *note, Subject subject, const char *data) {
    bool is_write = note->change == WRITTEN;
    if (size_of(subject) != (is_write ? MAX(note->old_size, note->offset + note->length) : note->offset))
        return;
    Subject file = open_anew(subject, O_RDWR);
    if (!is_write || (checksum_of_part(file, note->offset, note->length) == note->checksum &&
                      CALL_ON(file, CALL_TRUNCATE, .length = note->old_size) == 0))
        CALL_ON(file, CALL_WRITE_AT, .offset = note->offset,
                .data = {(const uint8_t *)data, note->data_size});
    close_again(file);
}

static void reopen(const Note *note, Subject subject, Descriptors *descriptors) {
    Subject file = open_anew(subject, note->flags & ~(O_CREAT | O_TRUNC));
    descriptors_set(descriptors, note->file, file.file);
    CALL_ON(file, CALL_SEEK, .offset = note->offset, .flags = SEEK_SET);
}

/* What the program has put in has been taken out by now. A folder that is not empty cannot be removed. */
static void remove_if_empty(Subject subject) {
    struct stat status = status_of(subject, AT_SYMLINK_NOFOLLOW);
    bool holds_data = S_ISREG(status.st_mode) && status.st_size > 0 && status.st_nlink == 1;
    if (!holds_data) CALL_ON(subject, CALL_REMOVE, .flags = S_ISDIR(status.st_mode) ? AT_REMOVEDIR : 0);
}

/* A file gets its mode back only after its contents. */
static void create_again(const Note *note, Subject subject, const char *target) {
    if (S_ISDIR(note->mode))
        CALL_ON(subject, CALL_MAKE_FOLDER, .mode = note->mode & ALLPERMS);
    else if (S_ISLNK(note->mode))
        CALL_ON(subject, CALL_SYMBOLIC_LINK, .target = target);
    else
        CALL_ON(subject, CALL_MAKE_NODE, .mode = (note->mode & S_IFMT) | S_IRUSR | S_IWUSR);
}

static void act_on(const Note *note, Subject subject, const char *data, Descriptors *descriptors) {
    switch (note->change) {
    case OPENED: system_call_make(&(SystemCall){CALL_CLOSE, .file = note->file}, descriptors); break;
    case MOVED: CALL_ON(subject, CALL_SEEK, .offset = note->offset, .flags = SEEK_SET); break;
    case LOCKED:
        CALL_ON(subject, CALL_LOCK, .offset = note->offset, .length = note->length, .flags = F_UNLCK);
        break;
    case CLOSED: reopen(note, subject, descriptors); break;
    case WRITTEN:
    case CUT_OFF: restore_contents(note, subject, data); break;
    case CREATED: remove_if_empty(subject); break;
    case REMOVED: create_again(note, subject, data); break;
    case RENAMED:
        if (!exists(subject)) CALL_ON(at_path(subject, data), CALL_RENAME, .target = subject.path);
        break;
    case MODE_CHANGED: CALL_ON(subject, CALL_CHANGE_MODE, .mode = note->mode & ALLPERMS); break;
    }
}

/* The bytes are followed by a NUL. */
static void *take_off(SpillBuffer *buffer, size_t size) {
    void *bytes = g_malloc0(size + 1);
    spill_read(buffer, spill_size(buffer) - size, bytes, size);
    spill_cut(buffer, spill_size(buffer) - size);
    return bytes;
}

void undo_back_to(SpillBuffer *buffer, uint64_t size, Descriptors *descriptors) {
    while (spill_size(buffer) > size) {
        g_autofree Note *note = take_off(buffer, sizeof *note);
        g_autofree char *data = take_off(buffer, note->data_size);
        g_autofree char *path = note->path_size ? take_off(buffer, note->path_size) : NULL;
        act_on(note, (Subject){descriptors->system, path, descriptors_get(descriptors, note->file)}, data,
               descriptors);
    }
}
