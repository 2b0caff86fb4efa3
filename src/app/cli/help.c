/* jvmscope --help, the same after a command, and jvmscope --version. */
#include "app/cli/commands.h"
#include "vm/flags/ergonomics.h"

#define VERSION "0.2.0"

#define JAVA_FLAGS                                                                                       \
    "  -Dname=value  -ea  -da  --enable-preview  @argfile  -XX:+UseSerialGC  -XX:-UseCompressedOops\n"   \
    "  -verbose:gc  -verbose:class  -Xlog:gc*  -Xlog:safepoint  -XX:+PrintCommandLineFlags\n"            \
    "  -Xms16m  -Xmx1g  -XmnSIZE  -XssSIZE  -XX:NewSize=SIZE  -XX:MaxNewSize=SIZE  -XX:NewRatio=2\n"     \
    "  -XX:SurvivorRatio=8  -XX:MaxRAMPercentage=25  -XX:MinHeapFreeRatio=40  -XX:MaxHeapFreeRatio=70\n" \
    "  -XX:MaxTenuringThreshold=15  -XX:TargetSurvivorRatio=50  -XX:PretenureSizeThreshold=SIZE\n"       \
    "  -XX:MetaspaceSize=21m  -XX:MaxMetaspaceSize=SIZE  -XX:CompressedClassSpaceSize=1g\n"              \
    "  -XX:MaxDirectMemorySize=SIZE  -XX:SoftRefLRUPolicyMSPerMB=1000  -XX:-UseTLAB\n"                   \
    "  -XX:+DisableExplicitGC  -XX:+ExitOnOutOfMemoryError  -XX:AutoBoxCacheMax=128\n"                   \
    "  -Xint  -Xmixed  -XX:CompileThreshold=10000  -XX:+PrintCompilation  -XX:-Inline\n"                 \
    "  -XX:-DoEscapeAnalysis  -XX:-EliminateAllocations  -XX:-EliminateLocks  -XX:+PrintFlagsFinal\n"

enum { COLUMNS = 96, INDENT = 24 };

static float columns_of(G_GNUC_UNUSED void *context, G_GNUC_UNUSED Face face, gunichar character) {
    return g_unichar_iswide(character) ? 2 : 1;
}

static void print_paragraph(const char *text) {
    const Ruler terminal = {columns_of, NULL};
    for (putchar('\n'); *text; text += *text == ' ') {
        const char *end = text_line_end(&terminal, (Font){FACE_MONO, 1}, text, COLUMNS);
        printf("%.*s\n", (int)(end - text), text);
        text = end;
    }
}

static void print_usage(Command command) {
    const CommandInfo *info = &command_table[command];
    printf("  jvmscope %s%s%s\n%*s%s\n", info->name, *info->name ? " " : "", info->operands, INDENT, "",
           _(info->summary));
}

static void print_options(Command command) {
    print_paragraph(_("Options:"));
    for (const Option *const *table = option_tables; *table; table++) {
        for (const Option *option = *table; option->name; option++) {
            if (!option->help || !option_is_for(option, command)) continue;
            g_autofree char *usage = g_strjoin(" ", option->name, option->value, NULL);
            printf("  %-*s%s\n", INDENT - 2, usage, _(option->help));
        }
    }
}

static void print_operands(Command command) {
    print_paragraph(
        _("PROGRAM is Main.java, Main.class, -cp PATH Main or -jar app.jar. What follows it goes to main. "
          "All commands but run, check, outcomes and class also take a recording, such as run.jvms. The "
          "window, state and "
          "record also take a heap dump, such as java.hprof."));
    if (strstr(command_table[command].operands, " P]"))
        print_paragraph(
            _("A point P is a step (120), end, a line (Main.java:8), a method (Main.run, Main.run@9), a "
              "collection (gc:0, gc:0:end), exception or uncaught. Add #3 for the third time that it is "
              "reached."));
    if (command != COMMAND_RECORD) return;
    g_autofree char *names = lone_panel_names(), *sentence = g_strdup_printf(_("The panels are: %s."), names);
    print_paragraph(sentence);
}

int command_help(const Options *options, G_GNUC_UNUSED Error *error) {
    Command topic = options->help_topic;
    if (topic == COMMAND_WINDOW)
        printf("%s\n\n",
               _("jvmscope runs a Java program step by step, and shows the JVM's memory as it goes."));
    for (Command command = 0; command < COMMAND_HELP; command++)
        if (topic == COMMAND_WINDOW || topic == command) print_usage(command);
    print_paragraph(_(command_table[topic].details));
    if (topic != COMMAND_LESSON && topic != COMMAND_CLASS) print_operands(topic);
    print_options(topic);
    if (topic == COMMAND_LESSON || topic == COMMAND_CLASS) return 0;
    print_paragraph(_("As in java:"));
    fputs(JAVA_FLAGS, stdout);
    print_paragraph(_("Each of HotSpot's other flags is honoured, accepted because it changes nothing that "
                      "is shown, or refused with the reason."));
    if (topic == COMMAND_WINDOW)
        print_paragraph(_("'jvmscope COMMAND --help' lists the options of a command."));
    return 0;
}

/* As in `java -XX:+PrintFlagsFinal -version`. */
static bool print_flags(const RunOptions *options, Error *error) {
    Jdk jdk = {0};
    VmOptions vm = options->vm;
    g_autoptr(Flags) flags =
        jdk_find(options->jdk, &jdk, error) ? ergonomics_settle(&vm, jdk_feature(&jdk), error) : NULL;
    jdk_clear(&jdk);
    if (!flags) return false;
    fputs(flags->warnings->str, stderr);
    fputs(flags->report->str, stdout);
    return true;
}

int command_version(const Options *options, Error *error) {
    if (options->run.vm.flags && !print_flags(&options->run, error)) return 1;
    puts("jvmscope " VERSION);
    return 0;
}
