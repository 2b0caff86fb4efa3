#include "vm/heap/sites.h"

#include "vm/heap/access.h"
#include "vm/interpreter/frame.h"

/* Stands for every site after the first half million, and has no method. */
enum { LAST_SITE = (1 << SITE_BITS) - 1 };

void sites_init(Sites *sites) {
    sites->list = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Site)), NO_SITE + 1);
    sites->displaced = g_array_new(FALSE, FALSE, sizeof(SiteIndex));
}

void sites_clear(Sites *sites) {
    g_clear_pointer(&sites->list, g_array_unref);
    g_clear_pointer(&sites->displaced, g_array_unref);
}

/* Library code that is inlined counts as its call. */
static Site source_site(const Frame *frame) {
    const Compiled *compiled = frame->method->compiled;
    if (!compiled) return (Site){frame->method->id, frame->ip->pc};
    SourceSpot spot = compiled->provenance->instructions[frame->ip->pc];
    while (spot.scope && compiled->scopes[spot.scope]->modes[MODE_STEPPED] != MODE_STEPPED)
        spot = compiled->provenance->scopes[spot.scope].call;
    return (Site){compiled->scopes[spot.scope]->id, spot.at};
}

SiteIndex site_of_frame(Vm *vm, const Frame *frame) {
    if (!frame->is_stepped) return frame->site;
    Instruction *instruction = frame->ip;
    GArray *list = vm->heap.sites.list;
    if (instruction->site == NO_SITE) {
        instruction->site = list->len;
        if (list->len < LAST_SITE) g_array_append_vals(list, (Site[]){source_site(frame)}, 1);
    }
    return instruction->site;
}

Site object_site(const Vm *vm, Ref ref) {
    const Sites *sites = &vm->heap.sites;
    const Object *object = object_at(vm, ref);
    SiteIndex index =
        object->has_monitor ? g_array_index(sites->displaced, SiteIndex, object->site) : object->site;
    if (index == LAST_SITE) return (Site){0};
    Site site = g_array_index(sites->list, Site, index);
    return vm->metaspace.methods->pdata[site.method] ? site : (Site){0};
}

void object_set_monitor(Vm *vm, Ref ref, uint32_t index) {
    GArray *displaced = vm->heap.sites.displaced;
    Object *object = object_at(vm, ref);
    if (index >= displaced->len) g_array_set_size(displaced, index + 1);
    if (index) g_array_index(displaced, SiteIndex, index) = object->site;
    object->site = index ? index : g_array_index(displaced, SiteIndex, object->site);
    object->has_monitor = index != 0;
}
