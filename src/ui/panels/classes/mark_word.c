#include "ui/panels/classes/mark_word.h"

#define PADDING 10.0F

enum { BIT_COUNT = 64 };

/* A run of bits with one meaning, and the box that spells it out. */
typedef struct {
    uint32_t shift, width;
    const char *title, *value, *help;
    bool is_unknown;
    float share; /* of the row of boxes */
} BitField;

const char *mark_word_help(void) {
    return _(
        "The first 8 bytes of every object, shown as HotSpot lays them out. They hold the identity hash, the "
        "age and the state of the lock.");
}

const char *describe_lock(LockBits lock) {
    static const char *const names[] = {N_("locked"), N_("unlocked"), N_("inflated"), N_("marked")};
    return _(names[lock]);
}

static const char *help_on_lock(Scene *scene, MarkWord word) {
    const ModelThread *owner = model_thread(scene->model, word.owner);
    switch (word.lock) {
    case LOCK_THIN:
        return format(
            scene,
            _("00: the thread %s holds a thin lock, which is enough as long as no thread has to wait."),
            owner ? owner->name : "");
    case LOCK_NONE: return _("01: no thread is synchronized on the object.");
    case LOCK_INFLATED:
        return _("10: the object has a real monitor with queues, whether or not it is locked now. Contention "
                 "or wait() gives it one, and so can a hash that is taken while it is locked. HotSpot takes "
                 "an idle monitor away only some time later.");
    default:
        return _("11: the collector has reached the object, and borrows its mark word until it is done.");
    }
}

static const char *binary(Scene *scene, uint64_t bits, uint32_t width) {
    char *digits = ARENA_NEW(&scene->list->arena, char, width + 1);
    for (uint32_t i = 0; i < width; i++) digits[i] = bits >> (width - 1 - i) & 1 ? '1' : '0';
    return digits;
}

static BitField displaced_bits(MarkWord word) {
    static const char *const titles[] = {[LOCK_THIN] = N_("address of a lock record"),
                                         [LOCK_INFLATED] = N_("address of the monitor"),
                                         [LOCK_COLLECTOR] = N_("for the new address")};
    return (BitField){LOCK_BITS,
                      BIT_COUNT - LOCK_BITS,
                      _(titles[word.lock]),
                      word.lock == LOCK_THIN ? _("in the owner's frame") : _("no digits to show"),
                      _("HotSpot puts an address here, and keeps the hash and the age elsewhere meanwhile. "
                        "jvmscope has no HotSpot addresses, so it shows no bits."),
                      true,
                      0.73F};
}

/* From the highest bits to the lowest. Returns how many there are. */
static size_t list_fields(Scene *scene, const ModelObject *object, MarkWord word, BitField fields[3]) {
    size_t count = 0;
    if (word.is_displaced) {
        fields[count++] = displaced_bits(word);
    } else {
        fields[count++] = (BitField){
            word.hash_shift,
            HASH_BITS,
            _("identity hash"),
            object->hash ? format(scene, "0x%x", (unsigned)object->hash) : _("none yet"),
            format(
                scene,
                _("31 bits from bit %u. They stay zero until Object.hashCode() or System.identityHashCode() "
                  "first asks for them, and then never change, wherever the object moves."),
                word.hash_shift),
            .share = 0.52F};
        fields[count++] =
            (BitField){AGE_SHIFT,
                       AGE_BITS,
                       format(scene, _("age %u"), object->age),
                       binary(scene, object->age, AGE_BITS),
                       _("How many young collections have copied it to a survivor space. With 4 bits it "
                         "cannot count past 15, so no higher threshold is ever reached."),
                       .share = 0.21F};
    }
    fields[count++] = (BitField){0,
                                 LOCK_BITS,
                                 describe_lock(word.lock),
                                 binary(scene, word.lock, LOCK_BITS),
                                 help_on_lock(scene, word),
                                 .share = 0.27F};
    return count;
}

static Rect bits_within(Rect strip, uint32_t shift, uint32_t width) {
    float pitch = strip.width / BIT_COUNT;
    return (Rect){strip.x + (float)(BIT_COUNT - shift - width) * pitch, strip.y, (float)width * pitch,
                  strip.height};
}

static void draw_bits(Scene *scene, Rect strip, MarkWord word) {
    const Theme *theme = scene->theme;
    scene_help(scene, strip, _("64 bits, the highest on the left"),
               _("A strong mark is a 1. Bits that lead to no box are not in use."));
    for (uint32_t bit = 0; bit < (word.is_displaced ? LOCK_BITS : BIT_COUNT); bit++) {
        Rect cell = bits_within(strip, bit, 1);
        draw_begin(scene->list, (Group){.key = key_of("bit", bit), .rect = cell});
        draw_box(scene->list, rect_inset(cell, 0.5F, 0),
                 filled(word.bits >> bit & 1 ? theme->text : theme->border, 1));
        draw_end(scene->list);
    }
    if (word.is_displaced)
        draw_box(scene->list, rect_inset(bits_within(strip, LOCK_BITS, BIT_COUNT - LOCK_BITS), 1, 0),
                 bordered(theme->panel, theme->border, 2));
}

static void draw_bit_field(Scene *scene, Rect box, Rect strip, const BitField *field) {
    const Theme *theme = scene->theme;
    Rect bits = rect_inset(bits_within(strip, field->shift, field->width), 0.5F, 0);
    float y = rect_bottom(strip) + 1;
    Position band[] = {
        {bits.x, y}, {rect_right(bits), y}, {rect_right(box) - 4, box.y + 1}, {box.x + 4, box.y + 1}};
    draw_begin(scene->list, (Group){.key = key_of("bit field", field->shift), .rect = box});
    draw_polygon(scene->list, band, G_N_ELEMENTS(band),
                 color_fade(theme->muted, field->shift == AGE_SHIFT ? 0.3F : 0.17F));
    draw_box(scene->list, box, bordered(theme->panel, theme->border, 6));
    scene_help(scene, box, field->title, field->help);
    Rect inside = rect_inset(box, 2, 2);
    put_text(scene, cut_top(&inside, 16), ALIGN_CENTER,
             fitting(scene, sans(12), 10, field->title, inside.width), theme->muted, field->title);
    put_text(scene, inside, ALIGN_CENTER,
             fitting(scene, field->is_unknown ? sans(12.5F) : mono_bold(13), 10, field->value, inside.width),
             theme->text, field->value);
    draw_end(scene->list);
}

void draw_mark_word(Scene *scene, Rect area, const ModelObject *object) {
    const Theme *theme = scene->theme;
    MarkWord word = mark_word_of(scene->model, object);
    draw_begin(scene->list, (Group){.key = key_of("mark word", 0), .rect = area});
    draw_box(scene->list, area, filled(theme->inset, 8));
    Rect rest = rect_inset(area, PADDING, 0), heading = cut_top(&rest, 26);
    scene_help(scene, heading, _("Mark word"), mark_word_help());
    take_left(scene, &heading, bold(13), theme->text, _("Mark word"));
    if (!word.is_displaced)
        put_note(scene, heading, mono(12), theme->muted,
                 format(scene, "0x%016" G_GINT64_MODIFIER "x", word.bits));

    Rect strip = cut_top(&rest, 12);
    draw_bits(scene, strip, word);
    cut_top(&rest, 22);
    Rect boxes = cut_top(&rest, 38);
    BitField fields[3];
    size_t count = list_fields(scene, object, word, fields);
    for (size_t i = 0; i < count; i++) {
        Rect box = cut_left(&boxes, strip.width * fields[i].share);
        cut_right(&box, i + 1 < count ? 5 : 0);
        draw_bit_field(scene, box, strip, &fields[i]);
    }
    draw_end(scene->list);
}
