#include "vm/outside/file_tree.h"

#include "platform/system.h"

#define FIRST_INODE ((ino_t)1 << (8 * sizeof(ino_t) - 2)) /* far above those of real files */

enum {
    PAGE_SIZE = 4096,
    NODE_COST = 1024, /* roughly, with its tables */
    ENTRY_COST = 256,
    MOST_LINKS_IN_PATH = 40,
    FOLDER_MODE = S_IFDIR | 0755,
};

typedef struct {
    int64_t index; /* first, as it is the key */
    uint8_t bytes[PAGE_SIZE];
} Page;

static bool refuse(int error) {
    errno = error;
    return false;
}

static bool has_room(FileTree *tree, uint64_t size) {
    tree->has_overflowed |= tree->size + size > tree->capacity;
    return !tree->has_overflowed || refuse(ENOSPC);
}

static struct timespec now(void) {
    int64_t time = g_get_real_time();
    return (struct timespec){time / G_USEC_PER_SEC, time % G_USEC_PER_SEC * 1000};
}

static mode_t type_of(const Node *node) {
    return node->status.stat.st_mode & S_IFMT;
}

/* ---- Nodes ---- */

static guint hash_inode(gconstpointer node) {
    return (guint)((const Node *)node)->status.stat.st_ino;
}

static gboolean is_same_inode(gconstpointer a, gconstpointer b) {
    const struct stat *first = &((const Node *)a)->status.stat, *second = &((const Node *)b)->status.stat;
    return first->st_ino == second->st_ino && first->st_dev == second->st_dev;
}

static Node *node_new(FileTree *tree, const FileStatus *status) {
    Node *node = g_new(Node, 1);
    *node = (Node){*status, .lower_file = -1};
    if (type_of(node) == S_IFDIR)
        node->entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (type_of(node) == S_IFREG)
        node->pages = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_hash_table_add(tree->nodes, node);
    tree->size += NODE_COST;
    return node;
}

static void node_free(gpointer pointer) {
    Node *node = pointer;
    g_clear_pointer(&node->entries, g_hash_table_unref);
    g_clear_pointer(&node->pages, g_hash_table_unref);
    g_clear_pointer(&node->attributes, g_hash_table_unref);
    g_free(node->lower_path);
    g_free(node->name);
    g_free(node->target);
    g_free(node);
}

static uint64_t cost_of_attribute(GBytes *value) {
    return value ? NODE_COST + g_bytes_get_size(value) : 0;
}

static void forget_inode(FileTree *tree, const Node *node) {
    if (g_hash_table_lookup(tree->lower_nodes, node) == node) g_hash_table_remove(tree->lower_nodes, node);
}

/* A lower file may have names that have not been looked up yet. */
static void free_if_unused(FileTree *tree, Node *node) {
    if (node->entry_count || node->open_count || node->status.stat.st_nlink) return;
    tree->size -= NODE_COST + (node->target ? strlen(node->target) : 0) +
                  (node->pages ? (uint64_t)g_hash_table_size(node->pages) * sizeof(Page) : 0);
    g_autoptr(GList) values = node->attributes ? g_hash_table_get_values(node->attributes) : NULL;
    for (const GList *value = values; value; value = value->next)
        tree->size -= cost_of_attribute(value->data);
    forget_inode(tree, node);
    g_hash_table_remove(tree->nodes, node);
}

static bool lower_status(const FileTree *tree, const char *path, bool follows_link, FileStatus *status) {
    if (FILE_SYSTEM_CALL(tree->lower, CALL_STATUS, .path = path,
                         .flags = follows_link ? 0 : AT_SYMLINK_NOFOLLOW, .answer = status,
                         .room = sizeof *status) < 0)
        return false;
    if (tree->is_confined) status->stat.st_uid = tree->user.user;
    return true;
}

static Node *known_node(const FileTree *tree, const FileStatus *status) {
    return g_hash_table_lookup(tree->lower_nodes, &(Node){.status = *status});
}

static Node *node_from_lower(FileTree *tree, const char *path, const FileStatus *status) {
    Node *node = node_new(tree, status);
    node->lower_path = g_strdup(path);
    if (type_of(node) == S_IFLNK) {
        char *target = file_system_ask(tree->lower, (SystemCall){CALL_READ_LINK, .path = path}, NULL);
        node->target = target ? target : g_strdup("");
        tree->size += strlen(node->target);
    }
    g_hash_table_add(tree->lower_nodes, node);
    return node;
}

bool node_refresh(const FileTree *tree, Node *node) {
    if (node->is_changed) return true;
    Node latest;
    if (!lower_status(tree, node->lower_path, node->is_trusted, &latest.status) ||
        !is_same_inode(node, &latest) || type_of(node) != type_of(&latest))
        return false;
    node->status = latest.status;
    return true;
}

static void detach_status(const FileTree *tree, Node *node) {
    if (node->is_changed) return;
    node_refresh(tree, node);
    node->lower_size = node->status.stat.st_size;
    node->is_changed = true;
}

void node_change(const FileTree *tree, Node *node) {
    detach_status(tree, node);
    node->status.stat.st_ctim = now();
}

static void modify(const FileTree *tree, Node *node) {
    node_change(tree, node);
    node->status.stat.st_mtim = node->status.stat.st_ctim;
}

bool node_permits(const FileTree *tree, const Node *node, int access) {
    if (!node->is_changed && !tree->is_confined)
        return FILE_SYSTEM_CALL(tree->lower, CALL_ACCESS, .path = node->lower_path, .mode = (mode_t)access) ==
               0;
    const struct stat *status = &node->status.stat;
    mode_t mode = status->st_mode;
    bool can_run = S_ISDIR(mode) || mode & (S_IXUSR | S_IXGRP | S_IXOTH);
    mode_t granted = tree->user.user == 0                ? R_OK | W_OK | (can_run ? X_OK : 0)
                     : status->st_uid == tree->user.user ? mode / S_IXUSR
                     : user_is_in_group(status->st_gid)  ? mode / S_IXGRP
                                                         : mode;
    return (granted & (mode_t)access) == (mode_t)access || refuse(EACCES);
}

/* ---- Contents ---- */

static bool open_lower(const FileTree *tree, Node *node) {
    if (node->lower_file >= 0 || !node->lower_path) return true;
    node->lower_file = (int)FILE_SYSTEM_CALL(tree->lower, CALL_OPEN, .path = node->lower_path,
                                             .flags = O_RDONLY | (node->is_trusted ? 0 : O_NOFOLLOW));
    return node->lower_file >= 0;
}

static void close_lower(const FileTree *tree, Node *node) {
    if (node->lower_file >= 0) FILE_SYSTEM_CALL(tree->lower, CALL_CLOSE, .file = node->lower_file);
    node->lower_file = -1;
}

bool node_open(FileTree *tree, Node *node, bool reads) {
    if (reads && !open_lower(tree, node)) return false;
    node->open_count++;
    return true;
}

void node_close(FileTree *tree, Node *node) {
    if (--node->open_count == 0) close_lower(tree, node);
    free_if_unused(tree, node);
}

static int64_t read_lower(const FileTree *tree, Node *node, int64_t offset, uint8_t *buffer, size_t size) {
    if (!open_lower(tree, node)) return -1;
    return FILE_SYSTEM_CALL(tree->lower, CALL_READ_AT, node->lower_file, .offset = offset, .answer = buffer,
                            .room = size);
}

/* For a part of a changed file that no page holds. */
static bool read_unwritten(const FileTree *tree, Node *node, int64_t offset, uint8_t *buffer, size_t size) {
    memset(buffer, 0, size);
    return offset >= node->lower_size ||
           read_lower(tree, node, offset, buffer, (size_t)MIN((int64_t)size, node->lower_size - offset)) >= 0;
}

static Page *page_at(const Node *node, int64_t offset) {
    return g_hash_table_lookup(node->pages, &(int64_t){offset / PAGE_SIZE});
}

static size_t part_in_page(int64_t offset, size_t size) {
    return MIN(size, (size_t)(PAGE_SIZE - offset % PAGE_SIZE));
}

int64_t node_read(FileTree *tree, Node *node, int64_t offset, uint8_t *buffer, size_t size) {
    if (!node->is_changed) return read_lower(tree, node, offset, buffer, size);
    size = (size_t)CLAMP(node->status.stat.st_size - offset, 0, (int64_t)size);
    for (size_t done = 0, part; done < size; done += part) {
        int64_t at = offset + (int64_t)done;
        part = part_in_page(at, size - done);
        const Page *page = page_at(node, at);
        if (page)
            memcpy(buffer + done, page->bytes + at % PAGE_SIZE, part);
        else if (!read_unwritten(tree, node, at, buffer + done, part))
            return -1;
    }
    return (int64_t)size;
}

static Page *own_page_at(FileTree *tree, Node *node, int64_t offset) {
    Page *known = page_at(node, offset);
    if (known) return known;
    g_autofree Page *page = g_new(Page, 1);
    page->index = offset / PAGE_SIZE;
    if (!has_room(tree, sizeof *page) ||
        !read_unwritten(tree, node, page->index * PAGE_SIZE, page->bytes, PAGE_SIZE))
        return NULL;
    tree->size += sizeof *page;
    g_hash_table_add(node->pages, page);
    return g_steal_pointer(&page);
}

int64_t node_write(FileTree *tree, Node *node, int64_t offset, Bytes bytes) {
    if ((int64_t)bytes.size > INT64_MAX - offset) return fail_with(EINVAL);
    if (bytes.size) modify(tree, node);
    for (size_t done = 0, part; done < bytes.size; done += part) {
        int64_t at = offset + (int64_t)done;
        part = part_in_page(at, bytes.size - done);
        Page *page = own_page_at(tree, node, at);
        if (!page) return -1;
        memcpy(page->bytes + at % PAGE_SIZE, bytes.data + done, part);
        node->status.stat.st_size = MAX(node->status.stat.st_size, at + (int64_t)part);
    }
    return (int64_t)bytes.size;
}

static gboolean lies_beyond(gpointer page, G_GNUC_UNUSED gpointer value, gpointer size) {
    return ((const Page *)page)->index * PAGE_SIZE >= *(const int64_t *)size;
}

void node_truncate(FileTree *tree, Node *node, int64_t size) {
    modify(tree, node);
    if (size < node->status.stat.st_size)
        tree->size -= (uint64_t)g_hash_table_foreach_remove(node->pages, lies_beyond, &size) * sizeof(Page);
    Page *last = page_at(node, size);
    if (last) memset(last->bytes + size % PAGE_SIZE, 0, part_in_page(size, PAGE_SIZE));
    node->lower_size = MIN(node->lower_size, size);
    node->status.stat.st_size = size;
}

static void put_attribute(FileTree *tree, Node *node, const char *name, GBytes *value) {
    tree->size += cost_of_attribute(value) - cost_of_attribute(g_hash_table_lookup(node->attributes, name));
    if (value)
        g_hash_table_insert(node->attributes, g_strdup(name), value);
    else
        g_hash_table_remove(node->attributes, name);
}

GHashTable *node_attributes(FileTree *tree, Node *node) {
    if (node->attributes) return node->attributes;
    node->attributes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    if (!node->lower_path || !open_lower(tree, node)) return node->attributes;
    size_t list_size = 0, size;
    g_autofree char *names = file_system_ask(
        tree->lower, (SystemCall){CALL_LIST_ATTRIBUTES, .file = node->lower_file}, &list_size);
    for (size_t at = 0; at < list_size; at += strlen(names + at) + 1) {
        SystemCall get = {CALL_GET_ATTRIBUTE, node->lower_file, .target = names + at};
        g_autofree char *value = file_system_ask(tree->lower, get, &size);
        if (value) put_attribute(tree, node, names + at, g_bytes_new(value, size));
    }
    return node->attributes;
}

bool node_set_attribute(FileTree *tree, Node *node, const char *name, const Bytes *value) {
    bool is_there = g_hash_table_contains(node_attributes(tree, node), name);
    if (!value && !is_there) return refuse(ENODATA);
    if (value && !has_room(tree, NODE_COST + value->size)) return false;
    node_change(tree, node);
    put_attribute(tree, node, name, value ? g_bytes_new(value->data, value->size) : NULL);
    return true;
}

/* ---- Folders ---- */

static void add_entry(FileTree *tree, Node *folder, const char *name, Node *node) {
    g_hash_table_insert(folder->entries, g_strdup(name), node);
    tree->size += ENTRY_COST;
    node->entry_count++;
    node->parent = folder;
    g_free(node->name);
    node->name = g_strdup(name);
}

static void remove_entry(FileTree *tree, Node *folder, const char *name, Node *node) {
    if (node->parent == folder && g_str_equal(node->name, name)) node->parent = NULL;
    g_hash_table_remove(folder->entries, name);
    tree->size -= ENTRY_COST;
    node->entry_count--;
}

/* A lower file that is met again, under another name or after it was preserved, must be the same node. */
static Node *look_up_below(FileTree *tree, Node *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder->lower_path, name, NULL);
    FileStatus status;
    if (!lower_status(tree, path, folder->is_trusted, &status) || !has_room(tree, NODE_COST)) return NULL;
    Node *node = known_node(tree, &status);
    bool has_other_names = S_ISREG(status.stat.st_mode) && status.stat.st_nlink > 1;
    if (!node || !(has_other_names || (node->is_preserved && !node->entry_count))) {
        node = node_from_lower(tree, path, &status);
        node->is_trusted = folder->is_trusted;
    }
    add_entry(tree, folder, name, node);
    return node;
}

static Node *look_up(FileTree *tree, Node *folder, const char *name) {
    gpointer known;
    if (g_hash_table_lookup_extended(folder->entries, name, NULL, &known)) {
        Node *node = known;
        errno = ENOENT;
        if (!node || node->entries || node_refresh(tree, node)) return node;
        remove_entry(tree, folder, name, node);
        forget_inode(tree, node);
        node->status.stat.st_nlink = 0;
        free_if_unused(tree, node);
    }
    errno = ENOENT;
    return folder->lower_path ? look_up_below(tree, folder, name) : NULL;
}

static bool look_up_all(FileTree *tree, Node *folder) {
    if (!folder->lower_path) return true;
    size_t size;
    g_autofree char *names =
        file_system_ask(tree->lower, (SystemCall){CALL_LIST, .path = folder->lower_path}, &size);
    for (size_t at = 0; names && at < size; at += strlen(names + at) + 1) look_up(tree, folder, names + at);
    return names;
}

GPtrArray *tree_list(FileTree *tree, Node *folder) {
    if (!look_up_all(tree, folder)) return NULL;
    g_autofree gpointer *known = g_hash_table_get_keys_as_array(folder->entries, NULL);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (gpointer *key = known; *key; key++) {
        g_autofree char *name = g_strdup(*key); /* looking it up may drop the key */
        if (look_up(tree, folder, name)) g_ptr_array_add(names, g_steal_pointer(&name));
    }
    return names;
}

bool tree_link(FileTree *tree, const FolderEntry *place, Node *node) {
    if (!has_room(tree, ENTRY_COST)) return false;
    modify(tree, place->folder);
    node_change(tree, node);
    (node->entries ? place->folder : node)->status.stat.st_nlink++;
    add_entry(tree, place->folder, place->name, node);
    return true;
}

static bool is_below(const FileTree *tree, const Node *folder, const char *name) {
    g_autofree char *path = folder->lower_path ? g_build_filename(folder->lower_path, name, NULL) : NULL;
    FileStatus status;
    return path && lower_status(tree, path, false, &status);
}

void tree_unlink(FileTree *tree, const FolderEntry *place) {
    Node *folder = place->folder, *node = place->node;
    modify(tree, folder);
    node_change(tree, node);
    remove_entry(tree, folder, place->name, node);
    if (is_below(tree, folder, place->name))
        g_hash_table_insert(folder->entries, g_strdup(place->name), NULL);
    (node->entries ? folder : node)->status.stat.st_nlink--;
    if (node->entries && !node->entry_count) node->status.stat.st_nlink = 0;
    free_if_unused(tree, node);
}

static Node *node_in_memory(FileTree *tree, dev_t device, mode_t mode) {
    struct timespec time = now();
    FileStatus status = {{.st_dev = device,
                          .st_ino = ++tree->last_inode,
                          .st_mode = mode,
                          .st_nlink = S_ISDIR(mode) ? 2 : 0,
                          .st_uid = tree->user.user,
                          .st_gid = tree->user.group,
                          .st_size = S_ISDIR(mode) ? PAGE_SIZE : 0,
                          .st_atim = time,
                          .st_mtim = time,
                          .st_ctim = time},
                         time};
    Node *node = node_new(tree, &status);
    node->is_changed = true;
    return node;
}

Node *tree_create(FileTree *tree, const FolderEntry *place, mode_t mode, const char *target) {
    size_t length = target ? strlen(target) : 0;
    if (!has_room(tree, NODE_COST + ENTRY_COST + length)) return NULL;
    Node *node = node_in_memory(tree, place->folder->status.stat.st_dev, mode);
    node->target = g_strdup(target);
    tree->size += length;
    node->status.stat.st_size += (off_t)length;
    return tree_link(tree, place, node) ? node : NULL;
}

/* ---- Paths ---- */

/* Moves the place on to a name in its node. */
static bool step_to(FileTree *tree, FolderEntry *place, const char *name, size_t length) {
    Node *folder = place->node;
    if (!folder) return refuse(ENOENT);
    if (!folder->entries) return refuse(ENOTDIR);
    if (folder->is_changed && !node_permits(tree, folder, X_OK)) return false;
    if (length > NAME_MAX) return refuse(ENAMETOOLONG);
    if (!folder->parent) return refuse(ENOENT);
    *place = (FolderEntry){.folder = folder};
    memcpy(place->name, name, length);
    bool is_parent = g_str_equal(place->name, "..");
    if (is_parent || g_str_equal(place->name, ".")) {
        *place = (FolderEntry){folder, "", is_parent ? folder->parent : folder};
        return true;
    }
    place->node = look_up(tree, folder, place->name);
    return place->node || errno == ENOENT;
}

bool tree_resolve(FileTree *tree, const char *path, bool follows_link, FolderEntry *place) {
    if (!path || !*path) return refuse(ENOENT);
    if (strlen(path) >= PATH_MAX) return refuse(ENAMETOOLONG);
    g_autoptr(GString) rest = g_string_new(path);
    *place = (FolderEntry){tree->root, "", *path == '/' ? tree->root : tree->working_folder};
    for (int links = 0; rest->str[strspn(rest->str, "/")];) {
        const char *name = rest->str + strspn(rest->str, "/");
        size_t length = strcspn(name, "/");
        if (!step_to(tree, place, name, length)) return false;
        g_string_erase(rest, 0, name + length - rest->str);
        const char *target = place->node ? place->node->target : NULL;
        if (!target || (!rest->len && !follows_link)) continue;
        if (++links > MOST_LINKS_IN_PATH) return refuse(ELOOP);
        g_string_prepend(rest, target);
        *place = (FolderEntry){place->folder, "", *target == '/' ? tree->root : place->folder};
    }
    return !rest->len || !place->node || place->node->entries || refuse(ENOTDIR);
}

char *tree_path_of(const FileTree *tree, const Node *node) {
    g_autoptr(GString) path = g_string_new(node == tree->root ? "/" : "");
    for (; node != tree->root; node = node->parent) {
        errno = node->parent ? ENAMETOOLONG : ENOENT;
        if (!node->parent || path->len >= PATH_MAX) return NULL;
        g_string_prepend_c(g_string_prepend(path, node->name), '/');
    }
    return g_strdup(path->str);
}

/* ---- The whole tree ---- */

/* The folder at an absolute path that has no "." or "..". What is in the way gives place to empty ones. */
static Node *make_way_to(FileTree *tree, const char *path) {
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    Node *folder = tree->root;
    for (char **name = names; *name; name++) {
        if (!**name) continue;
        Node *next = look_up(tree, folder, *name);
        if (!next || !next->entries) {
            next = node_in_memory(tree, tree->root->status.stat.st_dev, FOLDER_MODE);
            add_entry(tree, folder, *name, next);
        }
        folder = next;
    }
    return folder;
}

Node *tree_expose(FileTree *tree, const char *path, bool is_trusted) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *real =
        file_system_ask(tree->lower, (SystemCall){CALL_REAL_PATH, .path = absolute}, NULL);
    FileStatus status;
    if (!real || !lower_status(tree, real, false, &status)) return NULL;
    Node *node;
    if (S_ISDIR(status.stat.st_mode)) {
        node = make_way_to(tree, absolute);
        g_free(node->lower_path);
        node->lower_path = g_steal_pointer(&real);
    } else {
        g_autofree char *folder = g_path_get_dirname(absolute), *name = g_path_get_basename(absolute);
        node = node_from_lower(tree, real, &status);
        add_entry(tree, make_way_to(tree, folder), name, node);
    }
    node->is_trusted = is_trusted;
    return node;
}

void tree_init(FileTree *tree, FileSystem *lower, const char *folder, uint64_t capacity) {
    *tree = (FileTree){lower,
                       .is_confined = folder,
                       .user = user_effective(),
                       .nodes = g_hash_table_new_full(NULL, NULL, node_free, NULL),
                       .lower_nodes = g_hash_table_new(hash_inode, is_same_inode),
                       .last_inode = FIRST_INODE,
                       .capacity = capacity};
    FileStatus status = {.stat.st_mode = FOLDER_MODE};
    lower_status(tree, folder ? folder : "/", true, &status);
    tree->root =
        folder ? node_in_memory(tree, status.stat.st_dev, FOLDER_MODE) : node_from_lower(tree, "/", &status);
    tree->root->parent = tree->root;
    tree->root->entry_count = 1;
    if (folder) {
        tree->working_folder = tree_expose(tree, folder, false);
        make_way_to(tree, P_tmpdir);
        make_way_to(tree, g_get_home_dir());
    } else {
        g_autofree char *path = file_system_ask(lower, (SystemCall){CALL_REAL_PATH, .path = "."}, NULL);
        FolderEntry place;
        if (tree_resolve(tree, path, true, &place)) tree->working_folder = place.node;
    }
    if (tree->working_folder) tree->working_folder->open_count++;
}

void tree_clear(FileTree *tree) {
    g_hash_table_unref(tree->lower_nodes);
    g_hash_table_unref(tree->nodes);
}

/* ---- Preserving ---- */

static void preserve_node(FileTree *tree, Node *node) {
    if (node->is_preserved) return;
    node->is_preserved = true;
    if (!node->pages && !node->entries && !node->target) return; /* a device or a pipe holds nothing */
    detach_status(tree, node);
    bool is_whole = !node->entries || look_up_all(tree, node);
    for (int64_t at = 0; node->pages && is_whole && at < node->lower_size; at += PAGE_SIZE)
        is_whole = own_page_at(tree, node, at);
    if (!node->target) node_attributes(tree, node);
    close_lower(tree, node);
    if (is_whole) g_clear_pointer(&node->lower_path, g_free);
}

/* Gives whether it is a folder. What is not known though its folder is preserved has been made since. */
static bool preserve_path(FileTree *tree, const char *path, bool must_be_known) {
    FileStatus status;
    if (!lower_status(tree, path, false, &status)) return false;
    Node *node = known_node(tree, &status);
    if (node || !must_be_known) preserve_node(tree, node ? node : node_from_lower(tree, path, &status));
    return S_ISDIR(status.stat.st_mode);
}

void tree_preserve(FileTree *tree, const char *path, bool with_descendants) {
    g_autofree char *given = g_path_get_dirname(path), *name = g_path_get_basename(path);
    g_autofree char *folder = file_system_ask(tree->lower, (SystemCall){CALL_REAL_PATH, .path = given}, NULL);
    if (!folder) return;
    preserve_path(tree, folder, false);
    GQueue paths = G_QUEUE_INIT;
    g_queue_push_tail(&paths, g_build_filename(folder, name, NULL));
    while (paths.head) {
        g_autofree char *next = g_queue_pop_head(&paths);
        if (!preserve_path(tree, next, true) || !with_descendants) continue;
        size_t size = 0;
        g_autofree char *names = file_system_ask(tree->lower, (SystemCall){CALL_LIST, .path = next}, &size);
        for (size_t at = 0; at < size; at += strlen(names + at) + 1)
            g_queue_push_tail(&paths, g_build_filename(next, names + at, NULL));
    }
}
