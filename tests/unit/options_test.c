#include "app/cli/options.h"
#include "support/check.h"
#include "workbench/workbench.h"

static bool parse(const char *line, Options *options, Error *error) {
    g_auto(GStrv) words = g_strsplit(line, " ", 0);
    return options_parse(options, words, error);
}

static Options parsed(const char *line) {
    Options options;
    g_auto(Error) error = {0};
    if (!parse(line, &options, &error)) fail_msg("%s: %s", line, error.message);
    return options;
}

TEST(flags_of_java_reach_the_vm) {
    g_auto(Options) options =
        parsed("run -Xms1M -Xmx2g -Xmn1280 -Xss256k -XX:NewRatio=3 -XX:SurvivorRatio=4 -Xint "
               "-XX:MaxTenuringThreshold=0 -XX:+UseSerialGC -XX:+DisableExplicitGC -Xlog:gc "
               "-enableassertions:a... -da -Dkey=a=b -Dbare -cp lib Main");
    const VmOptions *vm = &options.run.vm;
    assert_int_equal(vm->heap.initial_size, MB);
    assert_int_equal(vm->heap.max_size, 2 * GB);
    assert_int_equal(vm->heap.young_size, 1280);
    assert_int_equal(vm->stack_size, 256 * KB);
    assert_int_equal(vm->heap.new_ratio, 3);
    assert_int_equal(vm->heap.survivor_ratio, 4);
    assert_int_equal(vm->heap.max_tenuring_threshold, 0);
    assert_true(vm->heap.disable_explicit_gc);
    assert_text(g_strjoinv(" ", vm->assertions), "-ea:a... -da");
    assert_true(g_strv_contains((const char *const *)vm->flags, "-Dkey=a=b"));
    assert_string_equal(options.run.class_path, "lib");
    assert_int_equal(options.run.program_kind, PROGRAM_CLASS_NAME);
}

TEST(words_after_the_program_are_its_own) {
    g_auto(Options) options = parsed("--theme=dark --size 1024x768 Main.java --help -Xmx1k run");
    assert_int_equal(options.command, COMMAND_WINDOW);
    assert_int_equal(options.run.program_kind, PROGRAM_SOURCE);
    assert_string_equal(options.picture.theme, "dark");
    assert_int_equal(options.picture.height, 768);
    assert_text(g_strjoinv(" ", options.run.vm.arguments), "--help -Xmx1k run");
    assert_int_equal(options.run.vm.heap.max_size, 0);
}

TEST(what_is_opened_from_the_gallery_keeps_the_flags_of_the_command_line) {
    g_auto(Options) first = parsed("--jdk /opt/jdk --seed 7 -Xmx1m");
    g_auto(RunOptions) next = {0};
    g_auto(Error) error = {0};
    assert_null(first.run.program);
    assert_true(run_options_parse_after(&next, (char *[]){"-Xmx4k", "A.java", NULL}, &first.run, &error));
    assert_string_equal(next.jdk, "/opt/jdk");
    assert_int_equal(next.vm.seed, 7);
    assert_int_equal(next.vm.heap.max_size, MB);
}

TEST(a_second_run_has_its_flags_after_those_of_the_first) {
    g_auto(Options) first = parsed("-Xmx8k -Xmn2k --versus -Xmn4k A.java x");
    g_auto(RunOptions) second = {0};
    g_auto(Error) error = {0};
    assert_true(run_options_vary(&second, &first.run, first.run.versus, &error));
    assert_int_equal(first.run.vm.heap.young_size, 2 * KB);
    options_clear(&first);
    assert_int_equal(second.vm.heap.young_size, 4 * KB);
    assert_int_equal(second.vm.heap.max_size, 8 * KB);
    assert_string_equal(second.program, "A.java");
    assert_string_equal(second.vm.arguments[0], "x");
}

TEST(a_flag_of_the_compiler_turns_it_on) {
    static const struct {
        const char *line, *title;
        bool is_mixed;
    } cases[] = {
        {"-XX:-DoEscapeAnalysis A.java", "-Xmixed -XX:-DoEscapeAnalysis", true},
        {"-XX:+PrintCompilation A.java", "-Xmixed", true},
        {"-Xcomp A.java", "-Xcomp", true},
        {"-Xint -XX:-Inline A.java", "-Xint -XX:-Inline", false},
        {"-Xmixed -XX:TieredStopAtLevel=0 A.java", "-Xmixed -XX:TieredStopAtLevel=0", false},
        {"-XX:-TieredCompilation -Xbatch -XX:+UseSerialGC -verbose:gc A.java", "", false},
        {"--versus -XX:-DoEscapeAnalysis A.java", "-Xmixed", true},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Options) options = parsed(cases[i].line);
        assert_int_equal(options.run.vm.compiler.is_mixed, cases[i].is_mixed);
        assert_string_equal(options.run.vm_flags->str, cases[i].title);
    }
}

TEST(each_mistake_is_named) {
    static const char *const mistakes[][2] = {
        {"run", "No program"},
        {"run -cp", "-cp needs a value"},
        {"--frobnicate A.java", "Unknown option --frobnicate"},
        {"-Xmx A.java", "-Xmx has no valid size"},
        {"-Xmx1.5g A.java", "-Xmx1.5g has no valid size"},
        {"-Xmx64mb A.java", "no valid size"},
        {"-Xmx99999999999999999999t A.java", "no valid size"},
        {"-XX:MaxTenuringThreshold=17 A.java", "from 0 to 16"},
        {"-XX:SurvivorRatio=0 A.java", "from 1 to"},
        {"-XX:+UseShenandoahGC A.java", "-XX:+UseShenandoahGC asks for another collector"},
        {"-XX:+UseG1GC -XX:+UseSerialGC A.java", "Multiple garbage collectors"},
        {"-XX:+UseZGC A.java", "another collector"},
        {"-XX:+UseConcMarkSweepGC A.java", "another collector"},
        {"-XX:-UseSerialGC A.java", "another collector"},
        {"-XX:+HeapDumpAfterFullGC A.java", "writes no heap dumps"},
        {"-XX:ObjectAlignmentInBytes=16 A.java", "changes objects or their headers"},
        {"-XX:MaxInlineSize=70 A.java", "compiled or inlined"},
        {"-javaagent:a.jar A.java", "need the real HotSpot"},
        {"--module-path mods -m a/b", "from a class path"},
        {"-XX:SurviorRatio=6 A.java", "Did you mean -XX:SurvivorRatio=6?"},
        {"-XX:-usetlab A.java", "Did you mean -XX:-UseTLAB?"},
        {"-XX:+Frobnicate A.java", "Unrecognized VM option -XX:+Frobnicate."},
        {"-XX:+PrintTenuringDistribution A.java", "Use -Xlog:gc+age=trace"},
        {"-XX:+PrintEscapeAnalysis A.java", "debug build"},
        {"-XX:UseTLAB=false A.java", "is a switch"},
        {"-XX:+NewRatio A.java", "is no switch"},
        {"-XX:MaxRAMPercentage=101 A.java", "from 0 to 100"},
        {"-XX:ParallelGCThreads=-1 A.java", "from 0 to 4294967295"},
        {"-XX:G1NewSizePercent=9 -XX:+UnlockExperimentalVMOptions A.java", "Put -XX:+UnlockExperimental"},
        {"-XX:+IgnoreUnrecognizedVMOptions -XX:+UseZGC A.java", "another collector"},
        {"-Xmx0 A.java", "-Xmx0 has no valid size"},
        {"--sede 3 A.java", "Did you mean --seed?"},
        {"recrod -o a.png A.java", "no command 'recrod'. Did you mean 'record'?"},
        {"Run A.java", "Did you mean 'run'?"},
        {"play A.java", "neither a command nor a class"},
        {"-XX:MaxPermSize=64m A.java", "metaspace has replaced"},
        {"--add-opens java.util A.java", "java.base/java.util=ALL-UNNAMED"},
        {"--lang fr A.java", "can be en or zh"},
        {"--view stack A.java", "overview, bytecode, heap"},
        {"--size 10x10 A.java", "--size needs"},
        {"--zoom nan A.java", "--zoom needs"},
        {"--max-steps -1 A.java", "--max-steps needs"},
        {"--encoding klingon A.java", "'klingon' is not known"},
        {"--gc-stress=no A.java", "takes no value"},
        {"run --at 3 A.java", "--at does not apply to 'jvmscope run'"},
        {"record A.java", "needs a file"},
        {"record -o a.avi A.java", "does not tell a format"},
        {"record -o a.gif --at 3 A.java", "--at is for a still"},
        {"record -o a.svg --to 3 A.java", "--to is for a film"},
        {"record -o a.gif --fps 60 A.java", "50 frames a second at most"},
        {"record -o a.mp4 --fps 0 A.java", "--fps needs"},
        {"record -o a.mp4 --only code A.java", "can only be gc"},
        {"record -o a.png --panel eden A.java", "heap, metaspace"},
        {"lesson -Xmx1m a", "Leave out -Xmx1m"},
        {"state --object x A.java", "--object needs"},
        {"--history 1.5g A.java", "--history 1.5g has no valid size"},
        {"-Xmx1m run A.java", "must come before"},
        {"run -cp lib -jar a.jar", "its own class path"},
        {"--versus -Xmx A.java", "-Xmx has no valid size"},
        {"--versus -Xmx1m", "No program"},
        {"--versus -Xmx1m a.jvms", "A recording cannot"},
        {"run a.jvms", "is a recording"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        g_auto(Options) options = {0};
        g_auto(Error) error = {0};
        if (parse(mistakes[i][0], &options, &error)) fail_msg("'%s' was accepted", mistakes[i][0]);
        assert_true(error.is_usage);
        assert_contains(error.message, mistakes[i][1]);
    }
}

TEST(points_are_read) {
    static const struct {
        const char *text;
        Point point;
    } cases[] = {
        {"120", {.kind = POINT_STEP, .number = 120, .occurrence = 1}},
        {"end", {.kind = POINT_END, .occurrence = 1}},
        {"学生.java:8#3", {.kind = POINT_LINE, .name = "学生.java", .number = 8, .occurrence = 3}},
        {"a.b.C$D.<init>", {.kind = POINT_METHOD, .name = "a.b.C$D", .method = "<init>", .occurrence = 1}},
        {"A.run@9#2", {.kind = POINT_METHOD, .name = "A", .method = "run", .number = 9, .occurrence = 2}},
        {"gc:4", {.kind = POINT_COLLECTION, .number = 4, .occurrence = 1}},
        {"gc:0:end", {.kind = POINT_COLLECTION_END, .occurrence = 1}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Point) point = {0};
        g_auto(Error) error = {0};
        const Point *expected = &cases[i].point;
        assert_true(point_parse(cases[i].text, &point, &error));
        assert_int_equal(point.kind, expected->kind);
        assert_int_equal(point.number, expected->number);
        assert_int_equal(point.occurrence, expected->occurrence);
        assert_int_equal(g_strcmp0(point.name, expected->name) || g_strcmp0(point.method, expected->method),
                         0);
    }
}

TEST(what_is_no_point_is_refused) {
    static const char *const texts[] = {
        "",       "-1",  "main", "gc",   "gc:x", "gc:1:start", "A.java:",
        "A.run@", "5#0", "#2",   "\xff", "1.5",  "Main.java",  "99999999999999999999999"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_auto(Point) point = {0};
        g_auto(Error) error = {0};
        if (point_parse(texts[i], &point, &error)) fail_msg("'%s' was accepted", texts[i]);
        assert_contains(error.message, "is not a point");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flags_of_java_reach_the_vm),
        cmocka_unit_test(words_after_the_program_are_its_own),
        cmocka_unit_test(what_is_opened_from_the_gallery_keeps_the_flags_of_the_command_line),
        cmocka_unit_test(a_second_run_has_its_flags_after_those_of_the_first),
        cmocka_unit_test(a_flag_of_the_compiler_turns_it_on),
        cmocka_unit_test(each_mistake_is_named),
        cmocka_unit_test(points_are_read),
        cmocka_unit_test(what_is_no_point_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
