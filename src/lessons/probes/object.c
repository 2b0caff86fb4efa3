/* Probes of one object. */
#include "lessons/probes/probes.h"

#include "model/heap/colours.h"
#include "model/heap/hold.h"
#include "model/heap/object_layout.h"

static Finding found_absence(const Probed *probed) {
    return value_object(probed->variable.value) ? found_term(N_("freed")) : found_text(g_strdup("null"));
}

static Finding ask_object(const Probed *probed) {
    return found_text(name_object(probed->object));
}

static Finding ask_size(const Probed *probed) {
    return found_size(probed->object->size);
}

static Finding ask_keeps(const Probed *probed) {
    return found_size(model_hold(probed->model, probed->object->id)->kept_bytes);
}

static Finding ask_age(const Probed *probed) {
    return found_number(probed->object->age);
}

static Finding ask_references(const Probed *probed) {
    return found_number(probed->object->reference_count);
}

static Finding ask_address(const Probed *probed) {
    return found_number((int64_t)probed->object->offset);
}

static Finding ask_lock_bits(const Probed *probed) {
    LockBits bits = mark_word_of(probed->model, probed->object).lock;
    return found_text(g_strdup_printf("%u%u", bits >> 1, bits & 1));
}

static Finding ask_space(const Probed *probed) {
    return probed->object ? found_space(probed->model, probed->object->space) : found_absence(probed);
}

/* A static field lies in its class's Class object. */
static Finding ask_holder(const Probed *probed) {
    Location place = probed->variable.place;
    const ModelClass *class = model_class(probed->model, place.class_id);
    const ModelObject *holder = model_object(probed->model, class ? class->mirror : place.object);
    if (!holder) return found_term(N_("none"));
    return found_text(class ? g_strconcat(class->short_name, ".class", NULL) : name_object(holder));
}

static Finding ask_reach(const Probed *probed) {
    static const char *const names[] = {N_("garbage"), N_("weakly reachable"), N_("reachable")};
    return probed->object ? found_term(names[model_reach(probed->model, probed->object)])
                          : found_absence(probed);
}

static Finding ask_reason(const Probed *probed) {
    static const char *const reasons[] = {
        [PLACED_NEW] = N_("new"),
        [PLACED_SURVIVED] = N_("survived"),
        [PLACED_OLD_ENOUGH] = N_("old enough"),
        [PLACED_EARLY] = N_("promoted early"),
        [PLACED_OVERFLOW] = N_("promoted: no room in To"),
        [PLACED_COMPACTED] = N_("moved by a full GC"),
        [PLACED_PRETENURED] = N_("pretenured"),
        [PLACED_TOO_BIG] = N_("bigger than Eden"),
        [PLACED_EDEN_FULL] = N_("Eden was full"),
        [PLACED_STRANDED] = N_("fits nowhere"),
        [PLACED_COPIED] = N_("survived"),
        [PLACED_HUMONGOUS] = N_("humongous"),
        [PLACED_EVACUATED] = N_("moved by a mixed GC"),
        [PLACED_HALF_EDEN] = N_("half of Eden or more"),
    };
    return found_term(reasons[probed->object->placement]);
}

static Finding ask_colour(const Probed *probed) {
    static const char *const names[] = {N_("none"), N_("white"), N_("grey"), N_("black"), N_("new")};
    if (!probed->object) return found_absence(probed);
    MarkingColour colour = model_colour(probed->model, probed->object);
    if (colour == COLOUR_EXEMPT && model_pause_has_colours(probed->model))
        return found_term(N_("not collected"));
    return found_term(probed->object->is_queued ? N_("queued") : names[colour]);
}

const ProbeKind object_probes[] = {
    {"object", ABOUT_OBJECT, ask_object, N_("the object of %s")},
    {"size", ABOUT_OBJECT, ask_size, N_("the size of %s")},
    {"keeps", ABOUT_OBJECT, ask_keeps, N_("the retained size of %s")},
    {"age", ABOUT_OBJECT, ask_age, N_("the age of %s")},
    {"references", ABOUT_OBJECT, ask_references, N_("the reference count of %s")},
    {"address", ABOUT_OBJECT, ask_address, N_("the offset of %s")},
    {"lock-bits", ABOUT_OBJECT, ask_lock_bits, N_("the lock state of %s")},
    {"reason", ABOUT_OBJECT, ask_reason, N_("the reason for the place of %s")},
    {"space", ABOUT_VARIABLE, ask_space, N_("the space of %s")},
    {"reach", ABOUT_VARIABLE, ask_reach, N_("the reachability of %s")},
    {"holder", ABOUT_VARIABLE, ask_holder, N_("the holder of %s")},
    {"colour", ABOUT_VARIABLE, ask_colour, N_("the colour of %s")},
    {0},
};
