#include "classfile/source_map.h"

enum { LINE_LIMIT = UINT16_MAX + 1, INLINED = UINT16_MAX };

/* The stratum Kotlin tells where each line was written, and KotlinDebug where it was called from. */
typedef struct {
    const char *source_file;
    uint16_t *lines; /* by written line; 0 if nothing is said of it */
    bool is_of_calls;
    char section;
    uint64_t own_file, file; /* ids; a row without one is about that of the row before */
    uint64_t rows_left;      /* a real map names each line once in each stratum */
} SourceMap;

/* The number after `mark`, if the row goes on with that. */
static uint64_t take_number(char **row, char mark, uint64_t otherwise) {
    return **row == mark ? g_ascii_strtoull(*row + 1, row, 10) : otherwise;
}

/* "+ 1 Main.kt" */
static void read_file(SourceMap *map, char *row) {
    uint64_t id = g_ascii_strtoull(row + strspn(row, "+ "), &row, 10);
    if (!map->own_file && *row == ' ' && g_str_equal(row + 1, map->source_file)) map->own_file = id;
}

/* "input#file,repeats:output,increment" */
static void read_lines(SourceMap *map, char *row) {
    uint64_t input = g_ascii_strtoull(row, &row, 10);
    map->file = take_number(&row, '#', map->file);
    uint64_t repeats = take_number(&row, ',', 1), output = take_number(&row, ':', LINE_LIMIT);
    uint64_t increment = take_number(&row, ',', 1),
             count = MIN(repeats, LINE_LIMIT) * MIN(increment, LINE_LIMIT);
    for (uint64_t i = 0; i < count && output < LINE_LIMIT - i && map->rows_left; i++, map->rows_left--) {
        uint16_t *line = &map->lines[output + i];
        if (!map->is_of_calls)
            *line = map->file == map->own_file ? (uint16_t)(input + i / increment) : INLINED;
        else if (*line == INLINED && map->file == map->own_file)
            *line = (uint16_t)input;
    }
}

static void read_row(SourceMap *map, char *row) {
    if (*row == '*') map->section = row[1];
    if (g_str_has_prefix(row, "*S ")) {
        map->is_of_calls = g_str_equal(row, "*S KotlinDebug");
        map->own_file = 0;
    } else if (map->section == 'F') {
        read_file(map, row);
    } else if (map->section == 'L' && g_ascii_isdigit(*row)) {
        read_lines(map, row);
    }
}

/* Inlined code whose call is not known counts as part of the line before it. */
static void map_code(const SourceMap *map, Code *code) {
    uint16_t last = 1;
    for (LineNumber *entry = code->lines; entry < code->lines + code->line_count; entry++) {
        uint16_t line = map->lines[entry->written_line];
        last = entry->line = line == INLINED ? last : line ? line : entry->written_line;
    }
}

void source_map_apply(ClassFile *file) {
    Bytes attribute = classfile_attribute(file, file->attributes, "SourceDebugExtension");
    if (!attribute.data || !file->source_file) return;
    g_autofree char *text = g_strndup((const char *)attribute.data, attribute.size);
    if (!strstr(text, "*S Kotlin")) return;
    g_autofree uint16_t *lines = g_new0(uint16_t, LINE_LIMIT);
    SourceMap map = {file->source_file, lines, .rows_left = 2 * (uint64_t)LINE_LIMIT};
    g_auto(GStrv) rows = g_strsplit_set(text, "\r\n", -1);
    for (char **row = rows; *row; row++) read_row(&map, *row);
    for (uint32_t i = 0; i < file->method_count; i++)
        if (file->methods[i].code) map_code(&map, file->methods[i].code);
}
