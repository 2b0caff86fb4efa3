#include "workbench/demos.h"

#include "base/data_path.h"
#include "ui/views/tables.h"

static const Demo demos[] = {
    {"Frames", VIEW_OVERVIEW, "heap", 56, N_("Frames, objects and static fields together.")},
    {"Operands", VIEW_OVERVIEW, "thread", 8, N_("An expression is worked out on the operand stack.")},
    {"Call", VIEW_OVERVIEW, "thread", 6, N_("Arguments go into a new frame, and a result comes back.")},
    {"Recursion", VIEW_OVERVIEW, "thread", 18, N_("Every call has a frame of its own.")},
    {"Unwinding", VIEW_OVERVIEW, "source", 9, N_("An exception pops frames in search of its handler.")},
    {"Delegation", VIEW_CLASSES, "loaders", 50, N_("A request goes up the loaders and down again.")},
    {"InitOrder", VIEW_CLASSES, "class", 30, N_("What is loaded and initialized when.")},
    {"Dispatch", VIEW_CLASSES, "object", 110, N_("The object's class decides which method runs.")},
    {"Race", VIEW_THREADS, "threads", 26, N_("Two threads add to one counter. Press N to lose an update.")},
    {"ProducerConsumer", VIEW_THREADS, "threads", 100,
     N_("Two threads take turns with wait() and notify().")},
    {"Deadlock", VIEW_THREADS, "deadlock", 64, N_("Two threads wait for each other for ever.")},
    {"StopFlag", VIEW_THREADS, "memory", 26, N_("A thread never sees the flag that another has set.")},
    {"Reordering", VIEW_THREADS, "memory", 21, N_("A read overtakes a write that waits in a store buffer.")},
    {"Publication", VIEW_THREADS, "memory", 35, N_("An object can arrive before its fields do.")},
    {"SharedList", VIEW_THREADS, "races", 46,
     N_("The result is right, and yet two threads race for a list.")},
    {"WarmUp", VIEW_COMPILER, "speed", 3000, N_("Counters rise, and a loop is compiled while it runs.")},
    {"Inlining", VIEW_COMPILER, "inlining", 147, N_("Five calls become one frame and a few instructions.")},
    {"Deoptimisation", VIEW_COMPILER, "compiled-frame", 206,
     N_("A bet is lost, and the frames are made again.")},
    {"MicroBenchmark", VIEW_COMPILER, "machine-code", 150,
     N_("The compiler removes what a benchmark means to time.")},
    {"SmallHeap", VIEW_HEAP, "heap", 275, N_("Most objects die young.")},
    {"Ageing", VIEW_HEAP, "heap", 632, N_("Survivors grow older, and are promoted at the threshold.")},
    {"DynamicThreshold", VIEW_HEAP, "ages", 84, N_("Many survivors lower the tenuring threshold.")},
    {"SurvivorOverflow", VIEW_HEAP, "heap", 15, N_("What does not fit into To is promoted at once.")},
    {"Pretenuring", VIEW_HEAP, "heap", 9, N_("Large objects are born in Old.")},
    {"BiggerThanEden", VIEW_HEAP, "heap", 6, N_("An array that has to start in Old.")},
    {"Tlabs", VIEW_HEAP, "heap", 55, N_("Each thread allocates in its own piece of Eden.")},
    {"CardTable", VIEW_HEAP, "heap", 67, N_("A dirty card keeps a young object alive.")},
    {"PromotionGuarantee", VIEW_HEAP, "heap", 60, N_("A young collection is called off.")},
    {"PromotionFailure", VIEW_HEAP, "heap", 18, N_("A survivor fits nowhere.")},
    {"FullCollection", VIEW_HEAP, "heap", 118, N_("Mark, compute new addresses, adjust pointers, slide.")},
    {"DeadSpace", VIEW_HEAP, "heap", 42, N_("Garbage that a full collection leaves in place.")},
    {"GrowAndShrink", VIEW_HEAP, "chart", 193, N_("The heap grows and shrinks between -Xms and -Xmx.")},
    {"LocalRoots", VIEW_HEAP, "heap", 10, N_("A slot is a root after its variable's scope has ended.")},
    {"WeakAndSoft", VIEW_HEAP, "heap", 33, N_("When weak and soft references are cleared.")},
    {"Finalizers", VIEW_HEAP, "heap", 34, N_("A finalizer delays freeing, and a phantom reference waits.")},
    {"ClassUnloading", VIEW_HEAP, "loaders", 116, N_("A class goes only with its loader.")},
    {"MetaspaceLimit", VIEW_HEAP, "metaspace", 400, N_("Loaders that are all kept use up metaspace.")},
    {"DirectMemory", VIEW_HEAP, "heap", 17, N_("Native blocks outlive their buffers.")},
    {"OutOfMemory", VIEW_HEAP, "chart", 155, N_("A leak, and the last collections before the error.")},
    {"StringPool", VIEW_HEAP, "heap", 45, N_("Literals, intern(), and a string that leaves the pool.")},
    {"ReferenceCounting", VIEW_HEAP, "heap", 74, N_("Counts free an object at once, and a cycle never.")},
    {"Reachability", VIEW_HEAP, "tracing", 97,
     N_("White, grey and black: how a collector finds what is alive.")},
    {"MarkSweep", VIEW_HEAP, "heap", 101, N_("A free list, and gaps that nothing fits.")},
    {"Copying", VIEW_HEAP, "heap", 170, N_("What is alive is copied to the empty half.")},
    {"MarkCompact", VIEW_HEAP, "heap", 148, N_("What is alive slides together.")},
    {"Algorithms", VIEW_HEAP, "heap", 105, N_("One program for all four textbook collectors.")},
};

size_t demo_count(void) {
    return G_N_ELEMENTS(demos);
}

const Demo *demo_at(size_t index) {
    return &demos[index];
}

const char *demo_topic(const Demo *demo) {
    switch (demo->view) {
    case VIEW_CLASSES: return _("Classes");
    case VIEW_THREADS: return _("Threads");
    case VIEW_HEAP: return _("The collector");
    case VIEW_COMPILER: return _("Mixed mode");
    default: return _("Frames and bytecode");
    }
}

static char *file_of(const Demo *demo, const char *ending) {
    g_autofree char *relative = g_strconcat("classes/", demo->name, ending, NULL);
    return data_path(relative);
}

char *demo_path(const Demo *demo) {
    return file_of(demo, ".java");
}

char **demo_arguments(const Demo *demo) {
    g_autofree char *source = demo_path(demo), *flags_path = file_of(demo, ".flags"), *flags = NULL;
    char **arguments = NULL;
    if (g_file_get_contents(flags_path, &flags, NULL, NULL))
        g_shell_parse_argv(flags, NULL, &arguments, NULL);
    option_list_add(&arguments, source);
    return arguments;
}

Picture *demo_thumbnail(const Demo *demo, const char *jdk, Screen *screen, Error *error) {
    g_auto(GStrv) arguments = demo_arguments(demo);
    g_auto(RunOptions) options = {0};
    if (!run_options_parse(&options, arguments, error)) return NULL;
    options.jdk = jdk;
    options.vm.file_access.writes_to_memory = true;
    g_autoptr(Session) session = session_new(&options, (SessionSetup){0});
    if (!session_finish(session, error)) return NULL;
    session_go_steps(session, demo->step);
    if (!session_finish(session, error)) return NULL;

    Screen own = *screen;
    own.view.kind = demo->view;
    own.view.lone_panel = lone_panel_key(lone_panel_named(demo->panel));
    return screen_picture(&own, session);
}
