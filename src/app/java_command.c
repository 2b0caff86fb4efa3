#include "app/java_command.h"

#include "app/program/source_file.h"
#include "model/spelling.h"

#define OUTPUT_FOLDER "out"

static void add_size(GPtrArray *words, const char *flag, size_t bytes) {
    g_autofree char *size = spell_flag_size(bytes);
    g_ptr_array_add(words, g_strconcat(flag, size, NULL));
}

static void add_sizes(GPtrArray *words, const VmOptions *vm, bool with_heap) {
    HeapBounds bounds = vm_heap_bounds(&vm->heap);
    const struct {
        const char *flag;
        size_t bytes;
    } sizes[] = {
        {"-Xms", with_heap ? bounds.initial_size : 0},
        {"-Xmx", with_heap ? bounds.max_size : 0},
        {"-Xmn", with_heap ? vm->heap.young_size : 0},
        {"-Xss", vm->stack_size != vm_default_options().stack_size ? vm->stack_size : 0},
        {"-XX:PretenureSizeThreshold=", vm->heap.pretenure_size_threshold},
        {"-XX:MetaspaceSize=", vm->heap.metaspace_size},
        {"-XX:MaxMetaspaceSize=", vm->heap.max_metaspace_size},
        {"-XX:CompressedClassSpaceSize=", vm->heap.class_space_size},
        {"-XX:MaxDirectMemorySize=", vm->heap.max_direct_memory_size},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        if (sizes[i].bytes) add_size(words, sizes[i].flag, sizes[i].bytes);
    }
}

static void add_settings(GPtrArray *words, const HeapOptions *heap) {
    HeapOptions usual = vm_default_options().heap;
    const struct {
        const char *name;
        uint32_t value, usual;
    } numbers[] = {
        {"NewRatio", heap->new_ratio, usual.new_ratio},
        {"SurvivorRatio", heap->survivor_ratio, usual.survivor_ratio},
        {"MaxTenuringThreshold", heap->max_tenuring_threshold, usual.max_tenuring_threshold},
        {"TargetSurvivorRatio", heap->target_survivor_ratio, usual.target_survivor_ratio},
        {"SoftRefLRUPolicyMSPerMB", heap->soft_milliseconds_per_mb, usual.soft_milliseconds_per_mb},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        if (numbers[i].value != numbers[i].usual)
            g_ptr_array_add(words, g_strdup_printf("-XX:%s=%u", numbers[i].name, numbers[i].value));
    }
    if (!heap->use_tlab) g_ptr_array_add(words, g_strdup("-XX:-UseTLAB"));
    if (heap->disable_explicit_gc) g_ptr_array_add(words, g_strdup("-XX:+DisableExplicitGC"));
}

/* HotSpot's default is mixed mode, whose code allocates less and drops dead locals sooner. */
static void add_mode(GPtrArray *words, const CompilerOptions *compiler) {
    const Optimisations *on = &compiler->optimisations;
    const char *const flags[] = {"-XX:-TieredCompilation",
                                 "-Xbatch",
                                 on->inlines ? NULL : "-XX:-Inline",
                                 on->does_escape_analysis ? NULL : "-XX:-DoEscapeAnalysis",
                                 on->eliminates_allocations ? NULL : "-XX:-EliminateAllocations",
                                 on->eliminates_locks ? NULL : "-XX:-EliminateLocks"};
    for (size_t i = 0; compiler->is_mixed && i < G_N_ELEMENTS(flags); i++)
        if (flags[i]) g_ptr_array_add(words, g_strdup(flags[i]));
    g_ptr_array_add(words, compiler->is_mixed
                               ? g_strdup_printf("-XX:CompileThreshold=%u", compiler->threshold)
                               : g_strdup("-Xint"));
}

bool java_command_lacks_heap(const Options *options) {
    return vm_heap_bounds(&options->vm.heap).is_scale_model;
}

GPtrArray *java_command_options(const Options *options) {
    const VmOptions *vm = &options->vm;
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(words, g_strdup("-XX:+UseSerialGC"));
    add_mode(words, &vm->compiler);
    add_sizes(words, vm, !java_command_lacks_heap(options));
    add_settings(words, &vm->heap);
    for (char **flag = vm->assertions; flag && *flag; flag++) g_ptr_array_add(words, g_strdup(*flag));
    for (char **text = vm->opens; text && *text; text++)
        g_ptr_array_add(words, g_strconcat("--add-opens=", *text, NULL));
    for (char **text = vm->properties; text && *text; text++)
        g_ptr_array_add(words, g_strconcat("-D", *text, NULL));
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

static void append_javac(GString *line, const Options *options, const Program *program) {
    g_string_append(line, "javac -d " OUTPUT_FOLDER);
    append_class_path(line, options->class_path);
    for (guint i = 0; i < program->sources->len; i++)
        append_word(line, ((const SourceFile *)program->sources->pdata[i])->path);
    g_string_append(line, " && ");
}

char *java_command_line(const Options *options, const Program *program) {
    GString *line = g_string_new(NULL);
    bool compiles = program && program->sources;
    if (compiles) append_javac(line, options, program);
    g_string_append(line, "java");
    g_autoptr(GPtrArray) words = java_command_options(options);
    for (guint i = 0; i < words->len; i++) append_word(line, words->pdata[i]);
    append_word(line, "-Xlog:gc");
    bool has_class = program && program->main_class;
    g_autofree char *compiled = g_strjoin(":", OUTPUT_FOLDER, options->class_path, NULL);
    append_class_path(line, compiles ? compiled : has_class ? program->class_path : options->class_path);
    if (options->program_kind == PROGRAM_JAR) append_word(line, "-jar");
    append_word(line, has_class ? program->main_class : options->program);
    for (char **word = options->vm.arguments; word && *word; word++) append_word(line, *word);
    return g_string_free(line, false);
}
