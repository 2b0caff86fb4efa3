/* The calls, with the checks and the errors of Linux. file_tree.c holds the files. */
#include "vm/outside/overlay.h"

#include "platform/memory.h"
#include "platform/system.h"
#include "vm/outside/file_tree.h"

#define CAPACITY (2 * GB)
#define CONFINED_CAPACITY (256 * MB)
#define LARGEST_ATTRIBUTE (64 * KB)

enum { MOST_OPEN_FILES = 1 << 16, STORE_BLOCK_SIZE = 4096 };

/* Duplicates share one. */
typedef struct {
    Node *node;
    int flags;
    int64_t position;
} OpenFile;

struct Overlay {
    FileSystem system;
    GMutex lock;
    FileTree tree;
    GPtrArray *open_files; /* by number; NULL where that is free */
    mode_t mask;
    TwinRuns *twins;
};

struct TwinRuns {
    GMutex lock; /* taken before the overlay's */
    Overlay *overlay;
};

/* A call, with what it is about. */
typedef struct {
    const SystemCall *call;
    Overlay *overlay;
    FileTree *tree;
    FolderEntry place; /* of its path */
    OpenFile *file;    /* if it has no path */
    Node *node;
} Request;

static int64_t outcome(bool has_worked) {
    return has_worked ? 0 : -1;
}

static struct stat *status_of(Node *node) {
    return &node->status.stat;
}

static bool is_special(const Node *node) {
    return !node->pages && !node->entries && !node->target;
}

static bool is_superuser(const FileTree *tree) {
    return tree->user.user == 0;
}

static bool owns(const FileTree *tree, Node *node) {
    errno = EPERM;
    return is_superuser(tree) || status_of(node)->st_uid == tree->user.user;
}

/* ---- Names ---- */

static bool may_add(const FileTree *tree, const FolderEntry *place) {
    errno = EEXIST;
    return !place->node && node_permits(tree, place->folder, W_OK | X_OK);
}

static bool may_remove(const FileTree *tree, const FolderEntry *place) {
    errno = EBUSY;
    return *place->name && node_permits(tree, place->folder, W_OK | X_OK) &&
           (!(status_of(place->folder)->st_mode & S_ISVTX) || owns(tree, place->folder) ||
            owns(tree, place->node));
}

static Node *create(const Request *request, mode_t type, const char *target) {
    mode_t permissions = target ? ACCESSPERMS : request->call->mode & ALLPERMS & ~request->overlay->mask;
    return may_add(request->tree, &request->place)
               ? tree_create(request->tree, &request->place, type | permissions, target)
               : NULL;
}

static int64_t make_folder(const Request *request) {
    return outcome(create(request, S_IFDIR, NULL));
}

static int64_t make_node(const Request *request) {
    mode_t type = request->call->mode & S_IFMT;
    return type == S_IFREG || type == S_IFIFO ? outcome(create(request, type, NULL)) : fail_with(EPERM);
}

static int64_t make_symbolic_link(const Request *request) {
    const char *target = request->call->target;
    if (strlen(target) >= PATH_MAX) return fail_with(ENAMETOOLONG);
    return *target ? outcome(create(request, S_IFLNK, target)) : fail_with(ENOENT);
}

static bool is_on_device_of(Node *node, Node *folder) {
    errno = EXDEV;
    return status_of(node)->st_dev == status_of(folder)->st_dev;
}

static int64_t make_link(const Request *request) {
    FolderEntry new;
    if (!tree_resolve(request->tree, request->call->path, false, &new) || !may_add(request->tree, &new) ||
        !is_on_device_of(request->place.folder, new.folder))
        return -1;
    return request->node->entries ? fail_with(EPERM) : outcome(tree_link(request->tree, &new, request->node));
}

/* Whether the entry can give way to a folder, or else to a file. */
static bool may_vacate(FileTree *tree, const FolderEntry *place, bool as_folder) {
    if (!may_remove(tree, place)) return false;
    errno = as_folder ? ENOTDIR : EISDIR;
    if (as_folder != (place->node->entries != NULL)) return false;
    if (!as_folder) return true;
    g_autoptr(GPtrArray) names = tree_list(tree, place->node);
    if (names) errno = ENOTEMPTY;
    return names && names->len == 0;
}

static int64_t remove_entry(const Request *request) {
    if (!may_vacate(request->tree, &request->place, request->call->flags & AT_REMOVEDIR)) return -1;
    tree_unlink(request->tree, &request->place);
    return 0;
}

static bool lies_in(const FileTree *tree, const Node *node, const Node *folder) {
    while (node != folder && node != tree->root && node->parent) node = node->parent;
    return node == folder;
}

static int64_t rename_entry(const Request *request) {
    FileTree *tree = request->tree;
    const FolderEntry *from = &request->place;
    FolderEntry to;
    if (!tree_resolve(tree, request->call->target, false, &to) || !is_on_device_of(from->folder, to.folder))
        return -1;
    if (!*from->name || !*to.name) return fail_with(EBUSY);
    if (!from->node) return fail_with(ENOENT);
    if (to.node == from->node) return 0;
    if (lies_in(tree, to.folder, from->node)) return fail_with(EINVAL);
    if (to.node && lies_in(tree, from->folder, to.node)) return fail_with(ENOTEMPTY);
    if (!may_remove(tree, from) ||
        !(to.node ? may_vacate(tree, &to, from->node->entries) : may_add(tree, &to)))
        return -1;
    if (to.node) tree_unlink(tree, &to);
    if (!tree_link(tree, &to, from->node)) return -1;
    tree_unlink(tree, from);
    return 0;
}

static int64_t list_folder(const Request *request) {
    if (!request->node->entries) return fail_with(ENOTDIR);
    if (!node_permits(request->tree, request->node, R_OK)) return -1;
    g_autoptr(GPtrArray) names = tree_list(request->tree, request->node);
    return names ? system_call_answer_names(request->call, names) : -1;
}

static int64_t find_real_path(const Request *request) {
    bool has_name = *request->place.name;
    g_autofree char *start = tree_path_of(request->tree, has_name ? request->place.folder : request->node);
    if (!start) return -1;
    g_autofree char *path = g_build_filename(start, request->place.name, NULL);
    return system_call_answer(request->call, path, strlen(path));
}

static int64_t read_link(const Request *request) {
    const char *target = request->node->target;
    return target ? system_call_answer(request->call, target, strlen(target)) : fail_with(EINVAL);
}

/* ---- Open files ---- */

static bool is_open_for_reading(int flags) {
    return (flags & O_ACCMODE) != O_WRONLY;
}

static bool is_open_for_writing(int flags) {
    return (flags & O_ACCMODE) != O_RDONLY;
}

/* It takes over the reference. */
static int64_t give_number(Overlay *overlay, OpenFile *file) {
    guint number;
    if (!g_ptr_array_find(overlay->open_files, NULL, &number)) {
        number = overlay->open_files->len;
        g_ptr_array_add(overlay->open_files, NULL);
    }
    overlay->open_files->pdata[number] = file;
    return number;
}

static int64_t open_node(const Request *request, Node *node) {
    int flags = request->call->flags;
    if (request->overlay->open_files->len >= MOST_OPEN_FILES &&
        !g_ptr_array_find(request->overlay->open_files, NULL, NULL))
        return fail_with(EMFILE);
    if (!node_open(request->tree, node, is_open_for_reading(flags))) return -1;
    if (flags & O_TRUNC && node->pages) node_truncate(request->tree, node, 0);
    OpenFile file = {node, .flags = flags};
    return give_number(request->overlay, g_rc_box_dup(sizeof file, &file));
}

static int64_t open_existing(const Request *request) {
    Node *node = request->node;
    int flags = request->call->flags;
    bool writes = is_open_for_writing(flags) || flags & O_TRUNC;
    if (node->target) return fail_with(ELOOP);
    if (node->entries && (writes || flags & O_CREAT)) return fail_with(EISDIR);
    if (!node->entries && flags & O_DIRECTORY) return fail_with(ENOTDIR);
    if (is_special(node) && request->tree->is_confined && !node->is_trusted) return fail_with(EACCES);
    return node_permits(request->tree, node, (is_open_for_reading(flags) ? R_OK : 0) | (writes ? W_OK : 0))
               ? open_node(request, node)
               : -1;
}

static int64_t open_path(const Request *request) {
    int flags = request->call->flags;
    if (request->node) return flags & O_CREAT && flags & O_EXCL ? fail_with(EEXIST) : open_existing(request);
    if (!(flags & O_CREAT)) return fail_with(ENOENT);
    Node *node = create(request, S_IFREG, NULL);
    return node ? open_node(request, node) : -1;
}

static int64_t duplicate(const Request *request) {
    request->node->open_count++;
    return give_number(request->overlay, g_rc_box_acquire(request->file));
}

static int64_t close_file(const Request *request) {
    node_close(request->tree, request->node);
    g_clear_pointer(&request->overlay->open_files->pdata[request->call->file], g_rc_box_release);
    return 0;
}

static int64_t get_flags(const Request *request) {
    return request->file->flags;
}

/* There is nothing to flush, and no other process that could hold a lock. */
static int64_t succeed(G_GNUC_UNUSED const Request *request) {
    return 0;
}

/* ---- Contents ---- */

static int64_t ask_device(const Request *request) {
    SystemCall call = *request->call;
    call.file = request->node->lower_file;
    FileSystem *lower = request->tree->lower;
    return call.file < 0 ? 0 : lower->make(lower, &call);
}

static int64_t read_file(const Request *request) {
    const SystemCall *call = request->call;
    OpenFile *file = request->file;
    if (!is_open_for_reading(file->flags)) return fail_with(EBADF);
    if (file->node->entries) return fail_with(EISDIR);
    if (is_special(file->node)) return ask_device(request);
    int64_t offset = call->kind == CALL_READ ? file->position : call->offset;
    if (offset < 0) return fail_with(EINVAL);
    int64_t count = node_read(request->tree, file->node, offset, call->answer, call->room);
    if (count > 0 && call->kind == CALL_READ) file->position += count;
    return count;
}

static int64_t size_of(const Request *request) {
    node_refresh(request->tree, request->node);
    return status_of(request->node)->st_size;
}

static int64_t write_file(const Request *request) {
    const SystemCall *call = request->call;
    OpenFile *file = request->file;
    if (!is_open_for_writing(file->flags)) return fail_with(EBADF);
    if (is_special(file->node)) return (int64_t)call->data.size;
    int64_t offset = file->flags & O_APPEND     ? size_of(request)
                     : call->kind == CALL_WRITE ? file->position
                                                : call->offset;
    if (offset < 0) return fail_with(EINVAL);
    int64_t count = node_write(request->tree, file->node, offset, call->data);
    if (count > 0 && call->kind == CALL_WRITE) file->position = offset + count;
    return count;
}

static int64_t seek(const Request *request) {
    if (is_special(request->node)) return S_ISFIFO(status_of(request->node)->st_mode) ? fail_with(ESPIPE) : 0;
    int whence = request->call->flags;
    int64_t start = whence == SEEK_SET   ? 0
                    : whence == SEEK_CUR ? request->file->position
                                         : size_of(request),
            position;
    if (__builtin_add_overflow(start, request->call->offset, &position) || position < 0)
        return fail_with(EINVAL);
    return request->file->position = position;
}

static int64_t count_available(const Request *request) {
    return is_special(request->node) ? ask_device(request)
                                     : MAX(size_of(request) - request->file->position, 0);
}

static int64_t truncate_file(const Request *request) {
    if (!is_open_for_writing(request->file->flags) || !request->node->pages || request->call->length < 0)
        return fail_with(EINVAL);
    node_truncate(request->tree, request->node, request->call->length);
    return 0;
}

/* ---- Status ---- */

static int64_t get_status(const Request *request) {
    node_refresh(request->tree, request->node);
    return system_call_answer_status(request->call, &request->node->status);
}

/* That of the lower store, if the run may know of it. */
static int64_t get_store_status(const Request *request) {
    const FileTree *tree = request->tree;
    const Node *node = request->node;
    while (!node->lower_path && node != tree->root && node->parent) node = node->parent;
    if (!tree->is_confined) {
        SystemCall call = *request->call;
        call.path = node->lower_path ? node->lower_path : "/";
        return tree->lower->make(tree->lower, &call);
    }
    fsblkcnt_t unused = (tree->capacity - MIN(tree->size, tree->capacity)) / STORE_BLOCK_SIZE;
    struct statvfs store = {.f_bsize = STORE_BLOCK_SIZE,
                            .f_frsize = STORE_BLOCK_SIZE,
                            .f_blocks = tree->capacity / STORE_BLOCK_SIZE,
                            .f_bfree = unused,
                            .f_bavail = unused,
                            .f_namemax = NAME_MAX};
    return system_call_answer(request->call, &store, sizeof store);
}

static int64_t check_access(const Request *request) {
    return outcome(node_permits(request->tree, request->node, (int)request->call->mode));
}

/* NULL if the user may not. */
static struct stat *status_to_change(const Request *request) {
    if (!owns(request->tree, request->node)) return NULL;
    node_change(request->tree, request->node);
    return status_of(request->node);
}

static int64_t change_mode(const Request *request) {
    if (request->node->target) return fail_with(ENOTSUP);
    struct stat *status = status_to_change(request);
    if (status) status->st_mode = (status->st_mode & S_IFMT) | (request->call->mode & ALLPERMS);
    return outcome(status);
}

static int64_t change_owner(const Request *request) {
    const Owner *wanted = (const Owner *)request->call->data.data;
    struct stat *status = status_to_change(request);
    if (!status) return -1;
    uid_t user = wanted->user == (uid_t)-1 ? status->st_uid : wanted->user;
    gid_t group = wanted->group == (gid_t)-1 ? status->st_gid : wanted->group;
    bool gives_away = user != status->st_uid || (group != status->st_gid && !user_is_in_group(group));
    if (gives_away && !is_superuser(request->tree)) return fail_with(EPERM);
    status->st_uid = user;
    status->st_gid = group;
    return 0;
}

static int64_t change_times(const Request *request) {
    const struct timespec *times = (const struct timespec *)request->call->data.data;
    if (times[0].tv_nsec < 0 || times[1].tv_nsec < 0) return fail_with(EINVAL);
    struct stat *status = status_to_change(request);
    if (status && times[0].tv_nsec != UTIME_OMIT) status->st_atim = times[0];
    if (status && times[1].tv_nsec != UTIME_OMIT) status->st_mtim = times[1];
    return outcome(status);
}

static int64_t get_attribute(const Request *request) {
    GBytes *value = g_hash_table_lookup(node_attributes(request->tree, request->node), request->call->target);
    return value ? system_call_answer(request->call, g_bytes_get_data(value, NULL), g_bytes_get_size(value))
                 : fail_with(ENODATA);
}

static int64_t list_attributes(const Request *request) {
    g_autoptr(GList) keys = g_hash_table_get_keys(node_attributes(request->tree, request->node));
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const GList *key = keys; key; key = key->next) g_ptr_array_add(names, key->data);
    return system_call_answer_names(request->call, names);
}

static int64_t change_attribute(const Request *request) {
    const SystemCall *call = request->call;
    if (call->data.size > LARGEST_ATTRIBUTE) return fail_with(E2BIG);
    return outcome(node_permits(request->tree, request->node, W_OK) &&
                   node_set_attribute(request->tree, request->node, call->target,
                                      call->kind == CALL_SET_ATTRIBUTE ? &call->data : NULL));
}

/* ---- Serving a call ---- */

/* What a call is about. */
typedef enum {
    OPEN_FILE,
    NODE,     /* an open file, or what a path leads to */
    ENTRY,    /* which may be a link */
    NEW_NAME, /* which need not exist */
} Operand;

static const struct {
    int64_t (*serve)(const Request *request);
    Operand operand;
} operations[] = {
    [CALL_OPEN] = {open_path, NEW_NAME},
    [CALL_DUPLICATE] = {duplicate, OPEN_FILE},
    [CALL_REOPEN] = {open_existing, OPEN_FILE},
    [CALL_OPEN_FLAGS] = {get_flags, OPEN_FILE},
    [CALL_CLOSE] = {close_file, OPEN_FILE},
    [CALL_READ] = {read_file, OPEN_FILE},
    [CALL_READ_AT] = {read_file, OPEN_FILE},
    [CALL_SEEK] = {seek, OPEN_FILE},
    [CALL_AVAILABLE] = {count_available, OPEN_FILE},
    [CALL_SYNC] = {succeed, OPEN_FILE},
    [CALL_LOCK] = {succeed, OPEN_FILE},
    [CALL_STATUS] = {get_status, NODE},
    [CALL_STORE_STATUS] = {get_store_status, NODE},
    [CALL_ACCESS] = {check_access, NODE},
    [CALL_REAL_PATH] = {find_real_path, NODE},
    [CALL_READ_LINK] = {read_link, ENTRY},
    [CALL_LIST] = {list_folder, NODE},
    [CALL_GET_ATTRIBUTE] = {get_attribute, OPEN_FILE},
    [CALL_LIST_ATTRIBUTES] = {list_attributes, OPEN_FILE},
    [CALL_WRITE] = {write_file, OPEN_FILE},
    [CALL_WRITE_AT] = {write_file, OPEN_FILE},
    [CALL_TRUNCATE] = {truncate_file, OPEN_FILE},
    [CALL_MAKE_FOLDER] = {make_folder, NEW_NAME},
    [CALL_MAKE_NODE] = {make_node, NEW_NAME},
    [CALL_REMOVE] = {remove_entry, ENTRY},
    [CALL_RENAME] = {rename_entry, NEW_NAME},
    [CALL_LINK] = {make_link, ENTRY},
    [CALL_SYMBOLIC_LINK] = {make_symbolic_link, NEW_NAME},
    [CALL_CHANGE_MODE] = {change_mode, NODE},
    [CALL_CHANGE_OWNER] = {change_owner, NODE},
    [CALL_CHANGE_TIMES] = {change_times, NODE},
    [CALL_SET_ATTRIBUTE] = {change_attribute, OPEN_FILE},
    [CALL_REMOVE_ATTRIBUTE] = {change_attribute, OPEN_FILE},
};

static bool follows_link(const SystemCall *call) {
    if (call->kind == CALL_OPEN)
        return !(call->flags & O_NOFOLLOW || (call->flags & O_CREAT && call->flags & O_EXCL));
    return operations[call->kind].operand == NODE && !(call->flags & AT_SYMLINK_NOFOLLOW);
}

static int64_t serve(Overlay *overlay, const SystemCall *call) {
    if (overlay->tree.has_overflowed && call->kind != CALL_CLOSE) return fail_with(ENOSPC);
    Request request = {call, overlay, .tree = &overlay->tree};
    Operand operand = operations[call->kind].operand;
    if (operand == OPEN_FILE || (operand == NODE && !call->path)) {
        const GPtrArray *files = overlay->open_files;
        request.file = (guint)call->file < files->len ? files->pdata[call->file] : NULL;
        if (!request.file) return fail_with(EBADF);
        request.node = request.file->node;
    } else {
        const char *path = call->kind == CALL_LINK ? call->target : call->path;
        if (!tree_resolve(request.tree, path, follows_link(call), &request.place)) return -1;
        request.node = request.place.node;
        if (!request.node && operand != NEW_NAME) return fail_with(ENOENT);
    }
    return operations[call->kind].serve(&request);
}

static int64_t make(FileSystem *system, const SystemCall *call) {
    Overlay *overlay = (Overlay *)system;
    g_mutex_lock(&overlay->lock);
    int64_t result = serve(overlay, call);
    int error = errno;
    g_mutex_unlock(&overlay->lock);
    return result < 0 ? fail_with(error) : result;
}

/* ---- The overlay ---- */

static void replace_overlay(TwinRuns *twins, const Overlay *old, Overlay *new) {
    g_mutex_lock(&twins->lock);
    if (new || twins->overlay == old) twins->overlay = new;
    g_mutex_unlock(&twins->lock);
}

/* Its files have been closed. */
static void free_overlay(FileSystem *system) {
    Overlay *overlay = (Overlay *)system;
    if (overlay->twins) replace_overlay(overlay->twins, overlay, NULL);
    g_ptr_array_unref(overlay->open_files);
    tree_clear(&overlay->tree);
    g_mutex_clear(&overlay->lock);
    g_free(overlay);
}

Overlay *overlay_new(FileSystem *lower, const FileAccess *access) {
    static const char *const harmless_devices[] = {"/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"};
    Overlay *overlay = g_new(Overlay, 1);
    *overlay = (Overlay){{make, free_overlay},
                         .open_files = g_ptr_array_new(),
                         .mask = user_file_mask(),
                         .twins = access->twins};
    g_mutex_init(&overlay->lock);
    tree_init(&overlay->tree, lower, access->folder,
              access->folder ? CONFINED_CAPACITY : memory_budget(CAPACITY));
    for (size_t i = 0; access->folder && i < G_N_ELEMENTS(harmless_devices); i++)
        tree_expose(&overlay->tree, harmless_devices[i], true);
    if (overlay->twins) replace_overlay(overlay->twins, NULL, overlay);
    return overlay;
}

FileSystem *overlay_files(Overlay *overlay) {
    return &overlay->system;
}

void overlay_expose(Overlay *overlay, const char *path, bool is_trusted) {
    g_mutex_lock(&overlay->lock);
    tree_expose(&overlay->tree, path, is_trusted);
    g_mutex_unlock(&overlay->lock);
}

bool overlay_has_overflowed(Overlay *overlay) {
    g_mutex_lock(&overlay->lock);
    bool has_overflowed = overlay->tree.has_overflowed;
    g_mutex_unlock(&overlay->lock);
    return has_overflowed;
}

/* ---- Two runs ---- */

typedef struct {
    FileSystem system;
    FileSystem *lower;
    TwinRuns *twins;
} RealFiles;

TwinRuns *twin_runs_new(void) {
    TwinRuns *twins = g_new0(TwinRuns, 1);
    g_mutex_init(&twins->lock);
    return twins;
}

void twin_runs_free(TwinRuns *twins) {
    g_mutex_clear(&twins->lock);
    g_free(twins);
}

static void preserve_for(Overlay *overlay, const SystemCall *call) {
    FileTree *tree = &overlay->tree;
    bool renames = call->kind == CALL_RENAME;
    g_mutex_lock(&overlay->lock);
    if (call->path) tree_preserve(tree, call->path, renames);
    if (renames || call->kind == CALL_LINK) tree_preserve(tree, call->target, false);
    if (!call->path || follows_link(call)) {
        g_autofree char *real =
            file_system_ask(tree->lower, (SystemCall){CALL_REAL_PATH, call->file, .path = call->path}, NULL);
        if (real) tree_preserve(tree, real, false);
    }
    g_mutex_unlock(&overlay->lock);
}

/* A file's contents are preserved when it is opened for writing, and not at each write. */
static int64_t make_for_real(FileSystem *system, const SystemCall *call) {
    const RealFiles *files = (const RealFiles *)system;
    bool writes_contents = call->kind == CALL_WRITE || call->kind == CALL_WRITE_AT;
    if ((system_call_changes(call) && !writes_contents) ||
        (call->kind == CALL_OPEN && is_open_for_writing(call->flags))) {
        g_mutex_lock(&files->twins->lock);
        if (files->twins->overlay) preserve_for(files->twins->overlay, call);
        g_mutex_unlock(&files->twins->lock);
    }
    return files->lower->make(files->lower, call);
}

FileSystem *twin_runs_real_files(TwinRuns *twins, FileSystem *lower) {
    RealFiles files = {{make_for_real, (void (*)(FileSystem *))g_free}, lower, twins};
    return g_memdup2(&files, sizeof files);
}
