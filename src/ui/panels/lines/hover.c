/* The value of what the pointer is on in the source. Nothing is run for it, and it is looked up only in a
 * frame of the method that the line belongs to. */
#include "model/debugger/frame_expression.h"
#include "model/lines/line_stops.h"
#include "model/lines/phrases.h"
#include "ui/panels/lines/lines.h"
#include "ui/widgets/syntax.h"

/* Bytes of a line, from the start up to the end. */
typedef struct {
    size_t start, end;
} TextRange;

/* ---- Finding the expression ---- */

static bool is_name_byte(char byte) {
    return g_ascii_isalnum(byte) || byte == '_' || byte == '$' || (byte & 0x80);
}

/* The index of the bracket that belongs to the one at `at`, or SIZE_MAX. */
static size_t partner_of(const char *text, size_t at) {
    bool opens = text[at] == '[' || text[at] == '(';
    for (int depth = 0; at != SIZE_MAX && text[at]; at = opens ? at + 1 : at - 1) {
        depth += (text[at] == '[' || text[at] == '(') - (text[at] == ']' || text[at] == ')');
        if (depth == 0) return at;
    }
    return SIZE_MAX;
}

/* Back over names, dots and brackets, as in a.b[i].c */
static size_t start_of_chain(const char *text, size_t start) {
    while (start > 0 && start != SIZE_MAX) {
        char before = text[start - 1];
        if (before == ']' || (before == ')' && text[start] == '.'))
            start = partner_of(text, start - 1);
        else if (before == '.' || is_name_byte(before))
            start--;
        else
            break;
    }
    return start;
}

/* A name stands for the chain that ends in it, and a square bracket for its element. Empty if it is neither.
 */
static TextRange expression_at(const char *text, size_t at) {
    size_t end = text[at] == '[' ? partner_of(text, at) : at;
    if (end == SIZE_MAX || !(is_name_byte(text[at]) || text[end] == ']')) return (TextRange){0};
    while (is_name_byte(text[at]) && is_name_byte(text[end + 1])) end++;
    if (is_name_byte(text[at]) && text[end + 1] == '(') end = partner_of(text, end + 1);
    size_t opening = end == SIZE_MAX || is_name_byte(text[end]) ? end : partner_of(text, end);
    size_t start = start_of_chain(text, opening);
    return start == SIZE_MAX ? (TextRange){0} : (TextRange){start, end + 1};
}

/* ---- Finding its value ---- */

static bool is_from_file(const ModelClass *class, const char *source_file) {
    return class && class->file && g_strcmp0(class->file->source_file, source_file) == 0;
}

/* An initializer's lines lie scattered among other methods. The header is just above the first line. */
static bool has_line(const ModelMethod *method, int line, const char *text) {
    const Code *code = model_method_code(method);
    bool is_initializer = *method->name == '<';
    int first = INT32_MAX, last = 0;
    for (uint32_t i = 0; i < code->line_count; i++) {
        if (code->lines[i].line == line) return true;
        first = MIN(first, code->lines[i].line);
        last = MAX(last, code->lines[i].line);
    }
    return !is_initializer && line <= last &&
           (line >= first || (line + 3 >= first && strstr(text, method->name)));
}

static const ModelFrame *frame_of_line(const Scene *scene, const char *source_file, int line,
                                       const char *text) {
    for (uint32_t depth = scene->thread ? scene->thread->depth : 0; depth > 0; depth--) {
        const ModelFrame *frame = &scene->thread->frames[depth - 1];
        if (frame_has_lines(frame) && is_from_file(model_original(frame->method)->owner, source_file) &&
            has_line(frame->method, line, text))
            return frame;
    }
    return NULL;
}

static const ModelField *static_named(const Model *model, const char *source_file, const char *name) {
    for (ClassId id = 0; id < model->metaspace.classes->len; id++) {
        const ModelClass *class = model_class(model, id);
        const ModelField *field = is_from_file(class, source_file) && class->state >= CLASS_INITIALIZING
                                      ? model_field_named(class, name)
                                      : NULL;
        if (field && field->access & ACC_STATIC) return field;
    }
    return NULL;
}

/* Where no frame is, a static field still has its value, and so has a field of the running method's object.
 */
static bool look_up(Scene *scene, const ModelFrame *frame, const char *source_file, const char **expression,
                    Value *value) {
    g_auto(Error) error = {0};
    if (frame) return frame_evaluate(scene->model, frame, *expression, value, &error);
    const ModelField *field = static_named(scene->model, source_file, *expression);
    if (field) {
        *expression = format(scene, "%s.%s", field->owner->short_name, field->name);
        *value = model_static(scene->model, field);
        return true;
    }
    *expression = format(scene, "this.%s", *expression);
    return scene->frame && is_from_file(scene->frame->method->owner, source_file) &&
           frame_evaluate(scene->model, scene->frame, *expression, value, &error);
}

/* ---- The pointer ---- */

static float width_of(const Scene *scene, Font font, const char *text, size_t start, size_t end) {
    g_autofree char *part = g_strndup(text + start, end - start);
    return measure(scene, font, part);
}

static bool is_code_at(const char *text, size_t at) {
    g_autofree uint8_t *kinds = g_malloc0(strlen(text) + 1);
    syntax_scan_line(text, SYNTAX_IN_CODE, kinds);
    return *text != '*' && (kinds[at] == TOKEN_PLAIN || kinds[at] == TOKEN_KEYWORD);
}

void offer_variable_value(Scene *scene, Rect row, Font font, const char *source_file, int line,
                          const char *text, size_t start, size_t end) {
    if (!scene_is_pointed_at(scene, row)) return;
    size_t at = start;
    for (size_t next; at < end; at = next) {
        next = (size_t)(g_utf8_next_char(text + at) - text);
        if (row.x + width_of(scene, font, text, start, next) > scene->view->pointer.position.x) break;
    }
    TextRange range = at < end && is_code_at(text, at) ? expression_at(text, at) : (TextRange){0};
    if (range.start == range.end) return;
    const char *expression = arena_copy(&scene->list->arena, text + range.start, range.end - range.start);
    const ModelFrame *frame = frame_of_line(scene, source_file, line, text);
    Value value;
    if (!look_up(scene, frame, source_file, &expression, &value)) return;

    range = (TextRange){MAX(range.start, start), MIN(range.end, end)};
    Rect underline = {row.x + width_of(scene, font, text, start, range.start), rect_bottom(row) - 2,
                      width_of(scene, font, text, range.start, range.end), 1.5F};
    draw_box(scene->list, rect_intersect(underline, row), filled(scene->theme->accent.ink, 0));
    scene->hovered = value_object(value);
    const char *where =
        frame ? format(scene, _("Now, in the frame of %s."), keep(scene, phrase_method(frame->method)))
              : _("Now.");
    scene_help(scene, row,
               format(scene, "%s = %s", expression, keep(scene, phrase_value(scene->model, value))),
               value_object(value)
                   ? format(scene, _("%s It is object %s."), where, format_id(scene, value_object(value)))
                   : where);
}
