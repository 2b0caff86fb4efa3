/* Finding the dirty cards, through which a collection learns what the old objects keep alive. */
#include "vm/gc/shared.h"

#include "vm/loading/mirror.h"

/* Most cards are clean, so it reads many at a time. */
bool cards_find_dirty_run(const CardTable *cards, size_t lowest, CardRun *run) {
    static const bool clean[256];
    size_t end = run->first;
    while (end - lowest >= sizeof clean && !memcmp(cards->is_dirty + end - sizeof clean, clean, sizeof clean))
        end -= sizeof clean;
    while (end > lowest && !cards->is_dirty[end - 1]) end--;
    *run = (CardRun){end, end};
    while (run->first > lowest && cards->is_dirty[run->first - 1]) run->first--;
    return run->first < end;
}

/* The static fields of the program's classes are its own affair, though a runtime object holds them. */
bool cards_concern_program(const Vm *vm, const uint8_t *first, const uint8_t *end) {
    for (const uint8_t *at = first; at < end; at += object_size(vm, (const Object *)at)) {
        const Object *object = (const Object *)at;
        bool is_mirror = class_by_id(vm, object->class_id) == vm->known.class_class;
        const Class *mirrored = is_mirror ? mirror_class(vm, object_ref(vm, object)) : NULL;
        if (!object_is_runtime(object) || (mirrored && mirrored->is_user)) return true;
    }
    return false;
}
