#include "base/pages.h"

#include <sys/mman.h>

void *pages_reserve(size_t size) {
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

void *pages_reserve_densely(size_t size) {
    void *pages = pages_reserve(size);
#ifdef MADV_HUGEPAGE
    if (pages) madvise(pages, size, MADV_HUGEPAGE);
#endif
    return pages;
}

bool pages_have_room(size_t size) {
    void *pages = pages_reserve(size);
    pages_release(pages, size);
    return pages;
}

void pages_release(void *pages, size_t size) {
    if (pages) munmap(pages, size);
}
