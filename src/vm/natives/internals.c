/* The small natives of jdk.internal, and of the parts of HotSpot that this VM does without. */
#include "vm/natives/tables.h"

static bool nano_time_adjustment(NativeCall *call) {
    scheduler_note_clock_read(call->thread);
    int64_t now = os_date(call->vm), seconds = now / NANOSECONDS_PER_SECOND - call->args[0].l;
    bool is_near = seconds > -(INT64_C(1) << 32) && seconds < INT64_C(1) << 32;
    return return_long(call, is_near ? seconds * NANOSECONDS_PER_SECOND + now % NANOSECONDS_PER_SECOND : -1);
}

bool native_vm_arguments(NativeCall *call) {
    char **flags = call->vm->options.flags;
    return return_ref(call, string_array_from_outside(call->thread, (const char *const *)flags,
                                                      flags ? g_strv_length(flags) : 0));
}

const Native vm_natives[] = {
    {"initialize()V", native_nothing},
    {"getNanoTimeAdjustment(J)J", nano_time_adjustment},
    {"latestUserDefinedLoader0()Ljava/lang/ClassLoader;", native_latest_user_loader},
    {"getRuntimeArguments()[" STRING, native_vm_arguments},
    {0},
};

/* The order of Set.of and Map.of depends on this. If it were 0, the JDK would read the clock instead. */
static bool collection_order_seed(NativeCall *call) {
    return return_long(call, (int64_t)(call->vm->options.seed * 2 + 1));
}

/* There is no archive of shared classes. */
const Native class_sharing_natives[] = {
    {"isDumpingClassList0()Z", native_nothing},
    {"isDumpingArchive0()Z", native_nothing},
    {"isSharingEnabled0()Z", native_nothing},
    {"initializeFromArchive(" CLASS ")V", native_nothing},
    {"getCDSConfigStatus()I", native_nothing},
    {"getRandomSeedForDumping()J", collection_order_seed},
    {0},
};

/* By their numbers on Linux. */
static const char *const signal_names[SIGNAL_COUNT] = {
    NULL,   "HUP",  "INT",  "QUIT", "ILL",    "TRAP",   "ABRT",  "BUS",  "FPE",  "KILL", "USR1",
    "SEGV", "USR2", "PIPE", "ALRM", "TERM",   "STKFLT", "CHLD",  "CONT", "STOP", "TSTP", "TTIN",
    "TTOU", "URG",  "XCPU", "XFSZ", "VTALRM", "PROF",   "WINCH", "IO",   "PWR",  "SYS"};

static bool find_signal(NativeCall *call) {
    const char *name = string_text(call->thread, call->args[0].ref);
    for (int number = 1; number < SIGNAL_COUNT; number++) {
        if (g_str_equal(name, signal_names[number])) return return_int(call, number);
    }
    return return_int(call, -1);
}

/* Gives the former action, or -1 for a signal that HotSpot needs for itself or that cannot be caught. */
static bool set_signal_action(NativeCall *call) {
    static const char *const reserved[] = {"QUIT", "ILL", "FPE", "SEGV", "KILL", "STOP", NULL};
    uint32_t number = call->args[0].u;
    if (number == 0 || number >= SIGNAL_COUNT || g_strv_contains(reserved, signal_names[number]))
        return return_long(call, -1);
    SignalAction *action = &call->vm->signals.actions[number], former = *action;
    *action = (SignalAction)call->args[1].l;
    return return_long(call, former);
}

static bool raise_signal(NativeCall *call) {
    signal_deliver(call->vm, (int)(call->args[0].u % SIGNAL_COUNT));
    return true;
}

const Native signal_natives[] = {{"findSignal0(" STRING ")I", find_signal},
                                 {"handle0(IJ)J", set_signal_action},
                                 {"raise0(I)V", raise_signal},
                                 {0}};

const Native finalizer_natives[] = {
    {"isFinalizationEnabled()Z", native_true},
    {"reportComplete(" OBJECT ")V", native_nothing},
    {0},
};

static bool is_preview_enabled(NativeCall *call) {
    return return_int(call, call->vm->options.enables_preview);
}

const Native preview_natives[] = {{"isPreviewEnabled()Z", is_preview_enabled}, {0}};

/* These two can be initialised, so that only what really needs a process or the network fails. */
const Native process_natives[] = {{"init()V", native_nothing}, {0}};
const Native network_interface_natives[] = {
    {"init()V", native_nothing},
    {"getAll()[Ljava/net/NetworkInterface;", native_nothing},
    {0},
};

/* With no terminal, System.console() is null, as it is in an IDE. */
const Native console_natives[] = {
    {"ttyStatus()I", native_nothing},
    {"istty()Z", native_nothing},
    {"encoding()" STRING, native_nothing},
    {0},
};

/* A performance counter is a buffer that nobody else will read. */
static bool create_counter(NativeCall *call) {
    return call_static(call->thread, &call->result, "java/nio/ByteBuffer", "allocate",
                       "(I)Ljava/nio/ByteBuffer;", (int)sizeof(int64_t));
}

static bool read_counter(NativeCall *call) {
    return return_long(call, os_uptime(call->vm));
}

static bool get_frequency(NativeCall *call) {
    return return_long(call, NANOSECONDS_PER_SECOND);
}

const Native perf_natives[] = {
    {"createLong(" STRING "IIJ)Ljava/nio/ByteBuffer;", create_counter},
    {"highResCounter()J", read_counter},
    {"highResFrequency()J", get_frequency},
    {0},
};

/* The library reads the JDK's image too, for the modules that the bootstrap loader does not define. */
static bool map_image(NativeCall *call) {
    ConstantFile *file = jimage_file(call->vm->metaspace.image);
    Bytes image = constant_file_bytes(file);
    NativeAddress address = native_memory_add(
        call->vm, (MemoryBlock){(uint8_t *)image.data, image.size, .kind = MEMORY_OF_VM, .file = file});
    const char *descriptor = call->vm->jdk->direct_buffer_constructor;
    return return_ref(
        call,
        descriptor_parameter_slots(descriptor) == 3
            ? call_new(call->thread, "java/nio/DirectByteBuffer", descriptor, address, (int)image.size)
            : call_new(call->thread, "java/nio/DirectByteBuffer", descriptor, address, (int64_t)image.size));
}

const Native image_buffer_natives[] = {{"getNativeMap(" STRING ")Ljava/nio/ByteBuffer;", map_image}, {0}};
