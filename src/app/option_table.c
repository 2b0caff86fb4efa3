#include "app/option_table.h"

static const CommandInfo commands[COMMAND_HELP] = {
    [COMMAND_WINDOW] = {"", "[options] [PROGRAM]", N_("open the window on a program, or on the gallery"),
                        N_("In the window, ? lists the keys.")},
    [COMMAND_RUN] = {"run", "[options] PROGRAM", N_("run at full speed with no window"),
                     N_("Input, output and the exit status are as with java.")},
    [COMMAND_TRACE] = {"trace", "[-o FILE] [--from P] [--to P] [options] PROGRAM",
                       N_("write each step as a line of JSON"),
                       N_("A step's line gives the state before it, and the lines of its effects follow.")},
    [COMMAND_STATE] = {"state", "[--at P] [options] PROGRAM",
                       N_("print the state as JSON, at the end by default"),
                       N_("It holds the threads, the heap, metaspace, and what the program has printed.")},
    [COMMAND_RECORD] = {"record", "-o FILE [--at P | --from P --to P] [options] PROGRAM",
                        N_("write a film, a still or a recording"),
                        N_("FILE ends in .gif, .mp4 or .webm for a film, in .png or .svg for a still, and in "
                           ".jvms for a recording, which opens without a JDK.")},
    [COMMAND_CHECK] = {"check", "[options] PROGRAM", N_("compare output and collections with the real java"),
                       N_("The program runs twice. The exit status is 1 if anything differs.")},
    [COMMAND_LESSON] = {"lesson", "[--list | --check | -o FILE] [options] [NAME | FILE.json]",
                        N_("present, list, check or export lessons"),
                        N_("FILE ends in .html for a page of slides, in .mp4, .gif or .webm for a film, and "
                           "in .png or .svg for a picture of each slide.")},
};

const CommandInfo *command_info(Command command) {
    return &commands[command];
}

#define FOR(command) (1U << COMMAND_##command)
#define FOR_ALL (~0U)
#define FOR_PROGRAMS (~FOR(LESSON))
#define FOR_PICTURES (FOR(WINDOW) | FOR(RECORD) | FOR(LESSON))
#define FOR_VIEWS (FOR(WINDOW) | FOR(RECORD))

static const Option options[] = {
    {"-o", OPTION_OUTPUT, FOR(TRACE) | FOR(RECORD) | FOR(LESSON), "FILE", N_("the file to write")},
    {"--at", OPTION_AT, FOR(STATE) | FOR(RECORD), "P", N_("the moment to show")},
    {"--from", OPTION_FROM, FOR(TRACE) | FOR(RECORD), "P", N_("where to begin")},
    {"--to", OPTION_TO, FOR(TRACE) | FOR(RECORD), "P", N_("where to stop")},
    {"--object", OPTION_OBJECT, FOR(STATE) | FOR(RECORD), "N",
     N_("tell that object's life story, and what keeps it alive")},
    {"--only", OPTION_ONLY, FOR(RECORD), "gc", N_("leave out the code between collections")},
    {"--panel", OPTION_PANEL, FOR(RECORD), "NAME",
     N_("one panel alone, with the explanation as its caption")},
    {"--list", OPTION_LIST, FOR(LESSON), NULL, N_("print the lessons' names, one a line")},
    {"--check", OPTION_CHECK, FOR(LESSON), NULL,
     N_("run lessons without a window, and check what they claim")},
    {"--stop", OPTION_STOP, FOR(LESSON), "N", N_("start at that stop, or export only it")},
    {"--versus", OPTION_VERSUS, FOR(WINDOW), "'FLAGS'",
     N_("show a second run beside the first, with these flags too")},

    {"--view", OPTION_VIEW, FOR_VIEWS, "NAME", N_("overview, bytecode, heap, classes or threads")},
    {"--statics", OPTION_STATICS, FOR_VIEWS, "PLACE",
     N_("where the Classes view has static fields: hotspot or specification")},
    {"--live", OPTION_LIVE, FOR_VIEWS, "class|site",
     N_("open the table of live objects, by class or by allocation site")},
    {"--theme", OPTION_THEME, FOR_PICTURES, "NAME", N_("light or dark")},
    {"--size", OPTION_SIZE, FOR_PICTURES, "1600x900", N_("the width and the height in pixels")},
    {"--zoom", OPTION_ZOOM, FOR_PICTURES, "1.5", N_("show everything larger or smaller")},
    {"--full-screen", OPTION_FULL_SCREEN, FOR(WINDOW) | FOR(LESSON), NULL, N_("fill the screen")},
    {"--speed", OPTION_SPEED, FOR_PICTURES, "N",
     N_("steps a second; without it, a film leaves time to read")},
    {"--fps", OPTION_FPS, FOR_PICTURES, "N", N_("frames a second in a film")},

    {"-cp", OPTION_CLASS_PATH, FOR_PROGRAMS, "PATH", N_("the class path")},
    {"-classpath", OPTION_CLASS_PATH, FOR_PROGRAMS, "PATH", NULL},
    {"--class-path", OPTION_CLASS_PATH, FOR_PROGRAMS, "PATH", NULL},
    {"-jar", OPTION_JAR, FOR_PROGRAMS, NULL, N_("the program is a jar")},
    {"--add-opens", OPTION_MODULES, FOR_PROGRAMS, "M/P=TO", N_("let reflection into a package of the JDK")},
    {"--add-exports", OPTION_MODULES, FOR_PROGRAMS, "M/P=TO", N_("let code use a package inside the JDK")},
    {"--add-modules", OPTION_MODULES, FOR_PROGRAMS, "M", N_("resolve more of the JDK's modules")},
    {"--add-reads", OPTION_MODULES, FOR_PROGRAMS, "M=TO", NULL},
    {"--enable-native-access", OPTION_MODULES, FOR_PROGRAMS, "M", NULL},
    {"--source", OPTION_SOURCE, FOR_PROGRAMS, "N", N_("the version of the language in source files")},
    {"--jdk", OPTION_JDK, FOR_ALL, "DIR",
     N_("a JDK 17, 21 or 25; otherwise JAVA_HOME, or that of java on PATH")},
    {"--encoding", OPTION_ENCODING, FOR_ALL, "GBK", N_("the encoding of source files, if it is not UTF-8")},
    {"--into-library", OPTION_INTO_LIBRARY, FOR_PROGRAMS, NULL, N_("step through the JDK's own code too")},
    {"--max-steps", OPTION_MAX_STEPS, FOR_PROGRAMS, "N", N_("stop after N steps")},
    {"--max-objects", OPTION_MAX_OBJECTS, FOR_ALL, "N",
     N_("copy at most N objects for the picture, and summarise the rest")},
    {"--seed", OPTION_SEED, FOR_PROGRAMS, "N", N_("pick another schedule for the threads")},
    {"--gc-stress", OPTION_GC_STRESS, FOR_PROGRAMS, NULL, N_("collect at every allocation")},
    {"--history", OPTION_HISTORY, FOR_ALL, "512m", N_("the memory for going back in time")},
    {"--lang", OPTION_LANGUAGE, FOR_ALL, "en|zh", N_("English or Chinese; otherwise as the locale says")},
    {"--help", OPTION_HELP, FOR_ALL, NULL, N_("print this help")},
    {"-h", OPTION_HELP, FOR_ALL, NULL, NULL},
    {"--version", OPTION_VERSION, FOR_ALL, NULL, N_("print the version")},
    {"-version", OPTION_VERSION, FOR_ALL, NULL, NULL},
    {0},
};

const Option *option_table(void) {
    return options;
}
