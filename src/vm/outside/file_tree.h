/* The files of an overlay: a tree of nodes in memory, which is filled from the lower file system as far as it
 * is looked at. A node that has not been changed stands for the lower file as that is now. One that has keeps
 * its own status, and the pages that were written.
 *
 * Paths are resolved here, name by name, and the lower system is asked only about a name in a folder that has
 * a node. So neither ".." nor a link leads to anything that is not in the tree. */
#pragma once

#include "platform/files.h"

typedef struct Node Node;
struct Node {
    FileStatus status;
    char *lower_path; /* NULL once it needs nothing from there */
    bool is_changed;
    bool is_trusted;   /* lower links in it count as what they lead to, and devices can be opened */
    bool is_preserved; /* see tree_preserve */
    Node *parent;      /* with `name`, one of its places; NULL if it has been removed from there */
    char *name;
    unsigned entry_count, open_count;
    int lower_file; /* while it is open, or -1 */

    GHashTable *entries; /* a folder's nodes by name; NULL for a lower one that has been removed */
    char *target;        /* a symbolic link's */
    GHashTable *pages;   /* a regular file's; the rest is the lower file up to `lower_size`, and then zeros */
    int64_t lower_size;
    GHashTable *attributes; /* of GBytes by name; NULL until they are asked for */
};

typedef struct {
    FileSystem *lower;
    bool is_confined; /* it has only what has been exposed, and all of that is the user's */
    Owner user;
    Node *root, *working_folder;
    GHashTable *nodes;       /* the set of all */
    GHashTable *lower_nodes; /* those that came from below, by device and inode */
    ino_t last_inode;
    uint64_t size, capacity; /* in bytes of memory */
    bool has_overflowed;
} FileTree;

/* With a `folder` it is confined, and works in that folder. */
void tree_init(FileTree *tree, FileSystem *lower, const char *folder, uint64_t capacity);
void tree_clear(FileTree *tree);

/* Puts a lower file or folder into a confined tree, under the same path, with empty folders leading to it. */
Node *tree_expose(FileTree *tree, const char *path, bool is_trusted);

/* Copies what is at this lower path into the tree, since it is about to change there. */
void tree_preserve(FileTree *tree, const char *path, bool with_descendants);

/* All that follows gives false, NULL or -1 for a failure, with errno. */

/* ---- Names ---- */

typedef struct {
    Node *folder;
    char name[NAME_MAX + 1]; /* empty if the path ends in "." or "..", or is the root */
    Node *node;              /* NULL if the folder has no such entry */
} FolderEntry;

MUST_CHECK bool tree_resolve(FileTree *tree, const char *path, bool follows_link, FolderEntry *place);
char *tree_path_of(const FileTree *tree, const Node *node);

/* The names in a folder. */
GPtrArray *tree_list(FileTree *tree, Node *folder);

Node *tree_create(FileTree *tree, const FolderEntry *place, mode_t mode, const char *target);
MUST_CHECK bool tree_link(FileTree *tree, const FolderEntry *place, Node *node);
void tree_unlink(FileTree *tree, const FolderEntry *place);

/* ---- Nodes ---- */

/* Whether the user has these of R_OK, W_OK and X_OK. */
bool node_permits(const FileTree *tree, const Node *node, int access);

/* Reads its status anew. False if someone has removed or replaced the lower file. */
bool node_refresh(const FileTree *tree, Node *node);

/* Before any change to its status or its contents. */
void node_change(const FileTree *tree, Node *node);

MUST_CHECK bool node_open(FileTree *tree, Node *node, bool reads);
void node_close(FileTree *tree, Node *node);

/* These need it open. */
int64_t node_read(FileTree *tree, Node *node, int64_t offset, uint8_t *buffer, size_t size);
int64_t node_write(FileTree *tree, Node *node, int64_t offset, Bytes bytes);
void node_truncate(FileTree *tree, Node *node, int64_t size);
GHashTable *node_attributes(FileTree *tree, Node *node);

/* A NULL value removes it. */
MUST_CHECK bool node_set_attribute(FileTree *tree, Node *node, const char *name, const Bytes *value);
