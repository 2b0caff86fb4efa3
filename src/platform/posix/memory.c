#include "platform/memory.h"

#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

void *pages_reserve(uint64_t size) {
    if (size > PTRDIFF_MAX) return NULL; /* pointers into it could not be subtracted */
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

void *pages_reserve_densely(uint64_t size) {
    void *pages = pages_reserve(size);
#ifdef MADV_HUGEPAGE
    if (pages) madvise(pages, size, MADV_HUGEPAGE);
#endif
    return pages;
}

bool pages_have_room(uint64_t size) {
    void *pages = pages_reserve(size);
    pages_release(pages, size);
    return pages;
}

void pages_release(void *pages, size_t size) {
    if (pages) munmap(pages, size);
}

size_t page_size(void) {
    return (size_t)getpagesize();
}

bool pages_write_code(void *address, Bytes code) {
    char *start = address, *first_page = start - (uintptr_t)address % page_size();
    size_t size = (size_t)(start - first_page) + code.size;
    if (mprotect(first_page, size, PROT_READ | PROT_WRITE) != 0) return false;
    memcpy(start, code.data, code.size);
    __builtin___clear_cache(start, start + code.size);
    return mprotect(first_page, size, PROT_READ | PROT_EXEC) == 0;
}

size_t memory_limit(void) {
    struct rlimit addresses, data;
    getrlimit(RLIMIT_AS, &addresses);
    getrlimit(RLIMIT_DATA, &data);
    return (size_t)MIN(MIN(addresses.rlim_cur, data.rlim_cur), SIZE_MAX);
}

uint64_t physical_memory(bool in_container) {
    static const char *const limits[] = {"/sys/fs/cgroup/memory.max",
                                         "/sys/fs/cgroup/memory/memory.limit_in_bytes"};
    guint64 memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * page_size(), limit;
    for (size_t i = 0; in_container && i < G_N_ELEMENTS(limits); i++) {
        g_autofree char *text = NULL;
        if (g_file_get_contents(limits[i], &text, NULL, NULL) &&
            g_ascii_string_to_unsigned(g_strchomp(text), 10, 0, memory, &limit, NULL))
            memory = limit;
    }
    return memory;
}

uint64_t memory_budget(uint64_t on_desktop) {
    return on_desktop;
}

/* ---- Constant files. The system loads their pages by itself. ---- */

ConstantFile *constant_file_open(const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return NULL;
    GMappedFile *mapped = g_mapped_file_new_from_fd(descriptor, false, NULL);
    close(descriptor);
    return (ConstantFile *)mapped;
}

void constant_file_close(ConstantFile *file) {
    g_mapped_file_unref((GMappedFile *)file);
}

Bytes constant_file_bytes(const ConstantFile *file) {
    GMappedFile *mapped = (GMappedFile *)file;
    return (Bytes){(const uint8_t *)g_mapped_file_get_contents(mapped), g_mapped_file_get_length(mapped)};
}

void constant_file_load(G_GNUC_UNUSED ConstantFile *file, G_GNUC_UNUSED Bytes part) {}

/* ---- Mapped files. Touching a page that lies beyond the end of its file raises SIGBUS. ---- */

static _Thread_local sigjmp_buf *volatile probe;
static GHashTable *all_mapped;
G_LOCK_DEFINE_STATIC(all_mapped); /* nobody touches a mapping while holding it, so the handler may take it */
static struct sigaction former_action;

/* Another process has been quicker than the access. That goes on over zeros, and the next one fails. */
static gboolean replace_with_zeros(gpointer key, G_GNUC_UNUSED gpointer value, gpointer address) {
    MappedPages *pages = key;
    size_t at = (uintptr_t)address - (uintptr_t)pages->start;
    if (at >= pages->size) return false;
    pages->has_lost_pages = true;
    at -= at % page_size();
    return mmap(pages->start + at, pages->size - at, PROT_READ | PROT_WRITE,
                MAP_FIXED | MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0) != MAP_FAILED;
}

static void on_fault(int number, siginfo_t *fault, G_GNUC_UNUSED void *context) {
    if (probe) siglongjmp(*probe, 1);
    G_LOCK(all_mapped);
    bool is_mended = g_hash_table_find(all_mapped, replace_with_zeros, fault->si_addr);
    G_UNLOCK(all_mapped);
    if (is_mended) return;
    sigaction(number, &former_action, NULL);
    raise(number);
}

static void *catch_faults(G_GNUC_UNUSED void *unused) {
    all_mapped = g_hash_table_new(NULL, NULL);
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_NODEFER};
    sigaction(SIGBUS, &action, &former_action);
    return NULL;
}

static bool can_touch(const volatile uint8_t *byte) {
    sigjmp_buf fault;
    if (sigsetjmp(fault, false)) {
        probe = NULL;
        return false;
    }
    probe = &fault;
    (void)*byte;
    probe = NULL;
    return true;
}

bool pages_are_backed(const MappedPages *pages, size_t at, size_t size) {
    return size == 0 || (!pages->has_lost_pages && can_touch(pages->start + at + size - 1));
}

MappedPages *pages_map(int descriptor, int64_t offset, size_t size, MappingMode mode) {
    static GOnce once = G_ONCE_INIT;
    g_once(&once, catch_faults, NULL);
    uint8_t *start = mmap(NULL, size, mode == MAPPING_READ_ONLY ? PROT_READ : PROT_READ | PROT_WRITE,
                          mode == MAPPING_PRIVATE ? MAP_PRIVATE : MAP_SHARED, descriptor, offset);
    if (start == MAP_FAILED) return NULL;
    MappedPages *pages = g_memdup2(&(MappedPages){.start = start, .size = size}, sizeof *pages);
    G_LOCK(all_mapped);
    g_hash_table_add(all_mapped, pages);
    G_UNLOCK(all_mapped);
    return pages;
}

void pages_unmap(MappedPages *pages) {
    G_LOCK(all_mapped);
    g_hash_table_remove(all_mapped, pages);
    G_UNLOCK(all_mapped);
    munmap(pages->start, pages->size);
    g_free(pages);
}

bool pages_sync(const MappedPages *pages, size_t at, size_t size) {
    return msync(pages->start + at, size, MS_SYNC) == 0;
}
