#include "replay/program/java_command.h"

#include "model/state/spelling.h"
#include "replay/program/source_file.h"
#include "vm/flags/flag_table.h"

#define OUTPUT_FOLDER "out"

static void add_size(GPtrArray *words, const char *flag, uint64_t bytes) {
    g_autofree char *size = spell_flag_size(bytes);
    g_ptr_array_add(words, g_strconcat(flag, size, NULL));
}

static bool sets_one_of(const char *word, const char *const *names) {
    const Flag *flag = flag_set_by(word);
    return flag && g_strv_contains(names, flag->name);
}

/* HotSpot's default is mixed mode, whose code allocates less and drops dead locals sooner. Ours is most like
 * C2 alone, unless a flag asks for the lower tiers. */
static void add_mode(GPtrArray *words, const VmOptions *vm) {
    bool is_tiered = false;
    for (char **word = vm->flags; word && *word; word++)
        is_tiered |= g_str_has_prefix(*word, "-XX:TieredStopAtLevel");
    if (vm->compiler.is_mixed && !is_tiered) g_ptr_array_add(words, g_strdup("-XX:-TieredCompilation"));
    g_ptr_array_add(words, g_strdup(vm->compiler.is_mixed ? "-Xbatch" : "-Xint"));
}

/* False for what only prints, and for what the command says in its own way. */
static bool is_passed_on(const RunOptions *options, const char *word) {
    static const char *const spelt_out[] = {"InitialHeapSize", "MaxHeapSize", "BackgroundCompilation", NULL};
    static const char *const to_scale[] = {
        "NewSize",           "MaxNewSize",       "OldSize",       "MinHeapSize", "MaxRAM",
        "ErgoHeapSizeLimit", "G1HeapRegionSize", "YoungPLABSize", "OldPLABSize", NULL};
    if (g_str_equal(word, "-Xint") || g_str_equal(word, "-Xmixed")) return false;
    if (g_str_equal(word, "-Xcomp"))
        return options->vm.compiler.is_mixed && options->vm.compiler.threshold == 0;
    return treatment_of(word) != PRINTS && treatment_of(word) != CHOOSES_COLLECTOR &&
           !sets_one_of(word, spelt_out) &&
           !(java_command_lacks_heap(options) && sets_one_of(word, to_scale));
}

bool java_command_lacks_heap(const RunOptions *options) {
    return vm_heap_bounds(&options->vm.heap).is_scale_model;
}

GPtrArray *java_command_options(const RunOptions *options) {
    const VmOptions *vm = &options->vm;
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    vm_add_java_options(vm->heap.collector, words);
    add_mode(words, vm);
    HeapBounds bounds = vm_heap_bounds(&vm->heap);
    if (!bounds.is_scale_model) {
        add_size(words, "-Xms", bounds.initial_size);
        add_size(words, "-Xmx", bounds.max_size);
    }
    for (char **word = vm->flags; word && *word; word++)
        if (is_passed_on(options, *word)) g_ptr_array_add(words, g_strdup(*word));
    return words;
}

static void append_word(GString *line, const char *word) {
    g_autofree char *valid = g_utf8_make_valid(word, -1), *quoted = g_shell_quote(valid);
    bool is_plain = *valid && !valid[strspn(valid, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_+=:,./-")];
    g_string_append_printf(line, " %s", is_plain ? valid : quoted);
}

static void append_class_path(GString *line, const char *path) {
    if (path) append_word(line, "-cp");
    if (path) append_word(line, path);
}

static void append_javac(GString *line, const RunOptions *options, const Program *program) {
    g_string_append(line, "javac -d " OUTPUT_FOLDER);
    g_auto(GStrv) more = program_javac_options(program, options);
    for (char **word = more; word && *word; word++) append_word(line, *word);
    append_class_path(line, program->libraries);
    for (guint i = 0; i < program->sources->len; i++)
        append_word(line, ((const SourceFile *)program->sources->pdata[i])->path);
    g_string_append(line, " && ");
}

/* The shell passes these on by itself, and a line that others may see must not tell a proxy's password. */
static bool is_inherited_setting(const VmOptions *vm, const char *word) {
    return vm->environment_flags && g_strv_contains((const char *const *)vm->environment_flags, word) &&
           (g_str_has_prefix(word, "-D") || treatment_of(word) == NO_EFFECT);
}

/* The runner of tests comes last. */
static char *compiled_class_path(const Program *program) {
    g_autofree char *rest = class_path_join(program->resources, program->libraries);
    const char *runner =
        program->test_class ? strrchr(program->class_path, G_SEARCHPATH_SEPARATOR) + 1 : NULL;
    return g_strjoin(G_SEARCHPATH_SEPARATOR_S, OUTPUT_FOLDER, rest, runner, NULL);
}

char *java_command_line(const RunOptions *options, const Program *program) {
    GString *line = g_string_new(NULL);
    bool compiles = program && program->sources;
    if (compiles) append_javac(line, options, program);
    g_string_append(line, "java");
    g_autoptr(GPtrArray) words = java_command_options(options);
    for (guint i = 0; i < words->len; i++)
        if (!is_inherited_setting(&options->vm, words->pdata[i])) append_word(line, words->pdata[i]);
    append_word(line, "-Xlog:gc");
    bool has_class = program && program->main_class;
    g_autofree char *compiled = compiles ? compiled_class_path(program) : NULL;
    append_class_path(line, compiles ? compiled : has_class ? program->class_path : options->class_path);
    if (options->program_kind == PROGRAM_JAR) append_word(line, "-jar");
    append_word(line, has_class ? program->main_class : options->program);
    for (char **word = has_class ? program->arguments : options->vm.arguments; word && *word; word++)
        append_word(line, *word);
    return g_string_free(line, false);
}
