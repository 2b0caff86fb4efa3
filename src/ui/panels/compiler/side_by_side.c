/* The running method before and after the optimiser. */
#include "ui/panels/bytecode.h"
#include "ui/panels/compiler/compiler.h"
#include "ui/panels/compiler/heat.h"
#include "ui/panels/compiler/marks.h"
#include "ui/panels/landmarks.h"

const char *optimised_code_help(void) {
    return _("What the optimiser has made of a hot method. It is bytecode too, with calls inlined, and with "
             "local slots in place of the objects that do not escape.");
}

/* The one that runs, or else the latest; NULL if there is none. */
static const ModelMethod *version_on_show(const Scene *scene) {
    if (!scene->code) return NULL;
    const ModelMethod *method = scene->frame->method;
    return method->compiled ? method : model_newest_version(scene->model, method);
}

void original_panel(Scene *scene, Rect area) {
    Rect title;
    Rect inside =
        panel_begin(scene, area, _("Original"),
                    _("The instructions that javac made of this method. Tags say what the optimiser "
                      "has done with them; rest on one for the reason."),
                    &title);
    name_panel(scene, "original");
    if (scene->code) {
        const ModelFrame *frame = scene->frame;
        const char *name = keep(scene, spell_method(frame->method));
        put_note(scene, title, sans(13), scene->theme->muted,
                 method_name_within(scene, name, sans(13), title.width));
        if (!frame->method->compiled) name_part(scene, "bytecode", area);
        draw_bytecode_listing(scene, inside,
                              (BytecodeListing){model_original(frame->method),
                                                frame->method->compiled
                                                    ? version_original_pc(frame->method, frame->pc)
                                                    : frame->pc,
                                                .version = version_on_show(scene)});
    } else {
        put_hint(scene, inside, _("The instructions of the running method appear here."));
    }
    draw_end(scene->list);
}

static void draw_warming(Scene *scene, Rect area, const ModelMethod *method) {
    Rect rest = rect_around(rect_center(area), MIN(area.width - 16, 260), MIN(area.height, 110));
    offer_heat_help(scene, rest, method);
    draw_begin(scene->list, (Group){.key = key_of("warming", method->id), .rect = rest});
    Rect row = cut_top(&rest, 24);
    take_right(scene, &row, mono_bold(15), scene->theme->touch.ink, format_heat(scene, method));
    put_text(scene, row, ALIGN_LEFT, medium(14), scene->theme->text, _("Heat"));
    draw_heat_bar(scene, rect_inset(cut_top(&rest, 18), 0, 4), method);
    put_hint(scene, rest, _("Optimised code appears here once calls or loops have made the method hot."));
    draw_end(scene->list);
}

static const char *describe_version(Scene *scene, const ModelMethod *version) {
    int32_t loop_pc = version_provenance(version)->loop_pc;
    if (version != scene->frame->method && loop_pc < 0) return _("for later calls");
    return loop_pc < 0 ? _("running") : format(scene, _("from the loop at pc %d"), loop_pc);
}

void optimised_panel(Scene *scene, Rect area) {
    const ModelMethod *version = version_on_show(scene);
    Rect inside = panel_begin_noted(scene, area, _("Optimised"), optimised_code_help(),
                                    version ? describe_version(scene, version) : "");
    name_panel(scene, "optimised");
    if (version) {
        bool is_running = version == scene->frame->method;
        if (is_running) name_part(scene, "bytecode", area);
        draw_bytecode_listing(scene, inside,
                              (BytecodeListing){version, .pc = is_running ? scene->frame->pc : -1});
    } else if (!scene->model->compiler.is_on) {
        put_hint(scene, inside, _("Nothing is optimised without -Xmixed."));
    } else if (scene->code) {
        draw_warming(scene, inside, scene->frame->method);
    }
    draw_end(scene->list);
}
