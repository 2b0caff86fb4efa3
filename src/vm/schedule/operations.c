/* Which of a thread's operations are scheduling points, and what each touches.
 *
 * The fewer points there are, the fewer runs a search needs. These have none:
 * - What is done to an object that the same transition has made. No other thread can have it yet.
 * - The JDK's housekeeping, and its plain accesses to its own objects.
 * - Unlocking, which never has to wait and can make nobody wait.
 * - All but the first operation of a call into java.util.concurrent, up to where it waits or calls the
 * program. These classes promise that a call takes effect at one instant, and the search takes their word for
 * it. */
#include "vm/interpreter/frame.h"
#include "vm/loading/dispatch.h"
#include "vm/loading/mirror.h"
#include "vm/memory_model/synchronization.h"
#include "vm/runtime/fields.h"
#include "vm/schedule/strategy.h"
#include "vm/threads/monitor.h"

enum { MOST_OPERATIONS = 100 * 1000 }; /* in one transition */

/* ---- Places ---- */

/* A place is an object's number and an offset. These stand for what an object has besides its fields. */
typedef enum { PART_MONITOR = 1, PART_WAIT_SET, PART_PERMIT, PART_LIFE, PART_INITIALIZATION } Part;

/* These belong to no object. Each thread has one more for its start, and one for its end. */
enum { PLACE_CONSOLE = 1, PLACE_FENCES, PLACE_THREAD_NUMBERS, PLACES_OF_THREADS };

static uint64_t place_of(ObjectId object, size_t offset) {
    return (uint64_t)object << 32 | (uint32_t)offset;
}

static uint64_t place_in(const Thread *thread, size_t offset) {
    return place_of(object_number(thread->vm, thread->object), offset);
}

static uint64_t place_of_start(const Participant *participant) {
    return PLACES_OF_THREADS + 2 * (uint64_t)participant->number;
}

static uint64_t place_of_end(const Participant *participant) {
    return place_of_start(participant) + 1;
}

/* Unsafe changes a byte by way of the word around it, so the fields in one word are one place. */
static size_t word_of(size_t offset) {
    return (size_t)align_down(offset, sizeof(uint32_t));
}

static size_t word_of_field(const Class *class, const char *name) {
    const Field *field = NULL;
    for (uint32_t depth = 0; !field; depth++)
        field = class_declared_field(class->ancestors[depth], name, NULL);
    return word_of(field->offset);
}

static Control *control_of(const Participant *participant) {
    return participant->thread->vm->scheduler.control;
}

static void touch(Participant *participant, uint64_t place, TouchKind kind) {
    Strategy *strategy = control_of(participant)->strategy;
    participant->has_only_read &= kind == TOUCH_READ;
    if (strategy->touch) strategy->touch(strategy, (Touch){place, kind});
}

static void touch_field(Participant *participant, Ref object, const char *name, TouchKind kind) {
    const Vm *vm = participant->thread->vm;
    touch(participant, place_of(object_number(vm, object), word_of_field(class_of(vm, object), name)), kind);
}

uint64_t participant_awaited_lock(const Participant *participant) {
    const Thread *thread = participant->thread;
    if (!thread || !thread->contested || !monitor_owner(thread->vm, thread->contested)) return 0;
    return place_of(object_number(thread->vm, thread->contested), PART_MONITOR);
}

/* ---- Whose operation it is ---- */

typedef enum {
    CODE_UNKNOWN,
    CODE_OF_PROGRAM,
    CODE_OF_LAMBDA, /* between the library and whatever it has been given to call */
    CODE_OF_LIBRARY,
    CODE_ATOMIC,
    CODE_ATOMIC_APART, /* begins with a point, even in an atomic caller */
    CODE_OF_JOIN,
    CODE_OF_STRING, /* reads only what never changes */
    CODE_OF_TEXT,   /* works on the array of a String or a StringBuilder */
} CodeKind;

/* The first row that fits counts. */
static const struct {
    const char *class_prefix, *method_prefix;
    CodeKind kind;
} library_code[] = {
    {"java/util/concurrent/ThreadPoolExecutor", "getTask", CODE_ATOMIC_APART},
    {"java/util/concurrent/ForkJoinWorkerThread", "run", CODE_OF_LIBRARY},
    {"java/util/concurrent/ForkJoinPool", "runWorker", CODE_OF_LIBRARY},
    {"java/util/concurrent/", "", CODE_ATOMIC},
    {"java/lang/System", "arraycopy", CODE_ATOMIC},
    {"java/util/Formatter", "", CODE_ATOMIC},
    {"java/util/Scanner", "", CODE_ATOMIC},
    {"java/util/Random", "", CODE_ATOMIC},
    {"java/io/PrintStream", "printf", CODE_ATOMIC},
    {"java/io/PrintStream", "print", CODE_OF_LIBRARY},
    {"java/io/PrintStream", "", CODE_ATOMIC},
    {"java/lang/StringBu", "", CODE_OF_LIBRARY},
    {"java/lang/StringLatin1", "", CODE_OF_TEXT},
    {"java/lang/StringUTF16", "", CODE_OF_TEXT},
    {"java/lang/String", "", CODE_OF_STRING},
};

static CodeKind find_kind(const Method *method) {
    const Class *class = method->holder;
    if (class->is_user) return CODE_OF_PROGRAM;
    if (class->is_hidden && strstr(class->name, "$$Lambda")) return CODE_OF_LAMBDA;
    if (g_str_equal(class->name, "java/lang/Thread") && g_str_equal(method->name, "join"))
        return g_str_equal(method->descriptor, "()V") ? CODE_OF_JOIN : CODE_OF_LIBRARY;
    for (size_t i = 0; i < G_N_ELEMENTS(library_code); i++)
        if (g_str_has_prefix(class->name, library_code[i].class_prefix) &&
            g_str_has_prefix(method->name, library_code[i].method_prefix))
            return library_code[i].kind;
    return CODE_OF_LIBRARY;
}

/* What the VM itself does for a thread, as at its end, counts as the program's. */
static CodeKind kind_of(Control *control, const Frame *frame) {
    const Method *method = frame->method;
    if (!method) return CODE_OF_PROGRAM;
    GByteArray *kinds = control->method_kinds;
    if (method->id >= kinds->len) {
        guint known = kinds->len;
        g_byte_array_set_size(kinds, control->vm->metaspace.methods->len);
        memset(kinds->data + known, CODE_UNKNOWN, kinds->len - known);
    }
    if (kinds->data[method->id] == CODE_UNKNOWN) kinds->data[method->id] = (uint8_t)find_kind(method);
    return kinds->data[method->id];
}

/* The outermost atomic call that has not called the program in turn; or NULL. */
static Frame *atomic_call(Participant *participant) {
    Control *control = control_of(participant);
    Frame *call = NULL;
    CodeKind kind;
    for (Frame *frame = participant->thread->frame; (kind = kind_of(control, frame)) > CODE_OF_LAMBDA;
         frame = frame->caller) {
        if (kind >= CODE_ATOMIC && kind <= CODE_OF_JOIN) call = frame;
        if (kind == CODE_ATOMIC_APART ? !frame->has_had_point : frame->has_had_point) break;
    }
    return call;
}

bool operations_are_atomic(Participant *participant) {
    return atomic_call(participant);
}

/* NULL if nobody is to know what the thread does now. */
static Participant *observed(const Thread *thread) {
    return thread->frame->mode != MODE_HOUSEKEEPING ? thread->participant : NULL;
}

static bool is_new(const Participant *participant, Ref object) {
    return !participant->has_arrived &&
           object_is_newer(participant->thread->vm, object, participant->newest_object);
}

static void touch_interrupted(Participant *participant, const Thread *thread, TouchKind kind) {
    Control *control = control_of(participant);
    if (!control->interrupted_offset)
        control->interrupted_offset =
            (uint32_t)word_of_field(class_of(thread->vm, thread->object), "interrupted");
    touch(participant, place_in(thread, control->interrupted_offset), kind);
}

static bool is_interrupted(const Thread *thread) {
    return field_get(thread->vm, thread->object, "interrupted").i;
}

/* Whether join() has to wait makes no difference, unless an interrupt would end that wait. So its monitor and
 * its loop are left out. */
static bool stands_for_join(Participant *participant, const Frame *call) {
    if (!call || kind_of(control_of(participant), call) != CODE_OF_JOIN) return false;
    const Thread *thread = participant->thread;
    touch(participant, place_of(object_number(thread->vm, call->locals[0].ref), PART_LIFE),
          is_interrupted(thread) ? TOUCH_READ : TOUCH_AWAIT);
    touch_interrupted(participant, thread, TOUCH_READ);
    return true;
}

/* Takes a point, unless the operation belongs to the one before. False if it is not to touch anything. */
static bool begin_operation(Participant *participant, bool is_plain) {
    Control *control = control_of(participant);
    Frame *call = atomic_call(participant);
    bool is_endless = ++participant->operation_count > MOST_OPERATIONS;
    if (is_endless) control_end_turn_soon(control);
    if (!call || call != participant->call || !call->has_had_point || is_endless) {

        bool is_programs = kind_of(control, participant->thread->frame) == CODE_OF_PROGRAM;
        control_take_point(participant, is_programs         ? POINT_OF_PROGRAM
                                        : is_plain && !call ? POINT_IN_PASSING
                                                            : POINT_OF_LIBRARY);
    }
    if (call) call->has_had_point = true;
    participant->call = call && kind_of(control, call) == CODE_ATOMIC_APART ? atomic_call(participant) : call;
    return !stands_for_join(participant, call);
}

/* ---- Fields and elements ---- */

/* The class whose static field it is, or NULL. */
static const Class *holder_of_static(const Vm *vm, Ref object, size_t offset) {
    const Class *class = class_of(vm, object);
    return class == vm->known.class_class && offset >= class->instance_size ? mirror_class(vm, object) : NULL;
}

static void touch_range(Participant *participant, Ref object, size_t offset, size_t size, TouchKind kind) {
    const Vm *vm = participant->thread->vm;
    const Class *class = class_of(vm, object);
    size_t stride = class->element ? class->element_size : sizeof(uint32_t);
    size_t end = offset + (class->element || size > sizeof(uint64_t) ? size : 1);
    for (size_t at = (size_t)align_down(offset, stride); at < end; at += stride)
        touch(participant, place_of(object_number(vm, object), at), kind);
}

static void before_fence(Participant *participant) {
    if (begin_operation(participant, false)) touch(participant, PLACE_FENCES, TOUCH_WRITE);
}

static void before_access(Thread *thread, Ref object, size_t offset, size_t size, SyncKind what,
                          AccessOrder order) {
    Participant *participant = observed(thread);
    if (participant && !object) before_fence(participant);
    if (!participant || !object || is_new(participant, object)) return;
    bool writes = what != SYNC_READ, is_volatile = order != ORDER_PLAIN;
    Vm *vm = thread->vm;
    const Frame *frame = thread->frame->ip || !thread->frame->method ? thread->frame : thread->frame->caller;
    CodeKind kind = kind_of(vm->scheduler.control, frame);
    const Class *holder = holder_of_static(vm, object, offset);
    if (kind != CODE_OF_PROGRAM && !is_volatile) {
        if (class_of(vm, object) == vm->known.string || (kind == CODE_OF_STRING && !writes)) return;
        if (holder ? !holder->is_user : object_is_runtime(object_at(vm, object))) {
            if (writes) spin_note_access(&participant->spin, vm, object, offset, size, true);
            return;
        }
    }
    OPEN_SCOPE(thread);
    Handle handle = handle_new(thread, object);
    if (kind < CODE_OF_STRING && !begin_operation(participant, !is_volatile)) return;
    if (holder && memory_watches_class(vm, holder)) control_note_class_use(thread, holder);
    spin_note_access(&participant->spin, vm, *handle, offset, size, writes);
    touch_range(participant, *handle, offset, size, writes ? TOUCH_WRITE : TOUCH_READ);
}

/* It may be a field or an element. */
static void note_drain(Thread *thread, ObjectId object, size_t offset, G_GNUC_UNUSED size_t size) {
    if (!thread->participant) return;
    touch(thread->participant, place_of(object, offset), TOUCH_WRITE);
    if (word_of(offset) != offset) touch(thread->participant, place_of(object, word_of(offset)), TOUCH_WRITE);
}

void control_watch_memory(Vm *vm) {
    static const MemoryControl hooks = {before_access, control_choose, note_drain};
    memory_start(vm, &hooks);
}

/* ---- Monitors ---- */

void control_before_lock(Thread *thread) {
    Participant *participant = observed(thread);
    if (participant && !is_new(participant, thread->contested)) begin_operation(participant, false);
}

static void touch_monitor(Thread *thread, ObjectId object, Part part, TouchKind kind) {
    Participant *participant = observed(thread);
    if (participant && !stands_for_join(participant, atomic_call(participant)))
        touch(participant, place_of(object, part), kind);
}

void control_note_lock(Thread *thread, ObjectId object) {
    touch_monitor(thread, object, PART_MONITOR, TOUCH_ACQUIRE);
}

void control_note_unlock(Thread *thread, ObjectId object) {
    touch_monitor(thread, object, PART_MONITOR, TOUCH_WRITE);
}

/* ---- Waking ---- */

static void note_waking(Participant *participant, const Thread *target) {
    spin_forget(&participant->spin);
    if (target->participant) spin_forget(&target->participant->spin);
}

Thread *control_pick_waiter(Thread *thread, ObjectId object, GQueue *waiting, bool wakes_all) {
    Participant *participant = observed(thread);
    if (!participant) return g_queue_peek_head(waiting);
    touch(participant, place_of(object, PART_WAIT_SET), TOUCH_WRITE);
    Thread *waiter = g_queue_peek_nth(waiting, wakes_all ? 0 : control_choose(thread, waiting->length));
    if (waiter) {
        touch_interrupted(participant, waiter, TOUCH_READ);
        note_waking(participant, waiter);
    }
    return waiter;
}

void control_before_permit(Thread *thread) {
    if (observed(thread)) begin_operation(thread->participant, false);
}

void control_note_permit(Thread *thread, Thread *owner) {
    Participant *participant = thread->participant;
    if (!participant) return;
    touch(participant, place_in(owner, PART_PERMIT), TOUCH_WRITE);
    if (owner == thread) touch_interrupted(participant, thread, TOUCH_READ);
    if (owner != thread || thread->has_permit) note_waking(participant, owner);
}

void control_note_interrupt(Thread *thread, Thread *target) {
    if (!thread->participant) return;
    control_note_permit(thread, target);
    if (target->awaited.kind == AWAITS_NOTIFY)
        touch(thread->participant, place_of(target->awaited.object, PART_WAIT_SET), TOUCH_WRITE);
}

void control_note_interrupt_check(Thread *thread) {
    Participant *participant = thread->participant;
    if (!participant) return;
    touch_interrupted(participant, thread, is_interrupted(thread) ? TOUCH_WRITE : TOUCH_READ);
    if (is_interrupted(thread)) spin_forget(&participant->spin);
}

/* ---- A thread's life ---- */

/* The thread that shuts the VM down is started by whichever ends last, and comes after all of them. */
void operations_note_start(Participant *starter, const Participant *started) {
    if (!starter->thread || started->thread->is_system) return;
    touch(starter, PLACE_THREAD_NUMBERS, TOUCH_WRITE);
    touch(starter, place_of_start(started), TOUCH_WRITE);
    spin_forget(&starter->spin);
}

void operations_note_first(Participant *participant) {
    touch(participant, place_of_start(participant), TOUCH_AWAIT);
    for (uint32_t i = 0; participant->thread->is_system && i < participant->number; i++) {
        const Participant *other = control_participant(control_of(participant), i);
        if (!other->is_daemon) touch(participant, place_of_end(other), TOUCH_AWAIT);
    }
}

void operations_note_state(Participant *participant) {
    const Thread *thread = participant->thread;
    Ref settings = observed(thread) ? thread_settings(thread->vm, thread->object) : 0;
    if (settings) touch_field(participant, settings, "threadStatus", TOUCH_WRITE);
}

void control_before_end(Thread *thread) {
    if (!thread->participant) return;
    thread->contested = thread->object;
    control_take_point(thread->participant, POINT_OF_PROGRAM);
}

void control_note_end(Thread *thread) {
    Participant *participant = thread->participant;
    if (!participant) return;
    touch(participant, place_in(thread, PART_MONITOR), TOUCH_ACQUIRE);
    touch(participant, place_in(thread, PART_MONITOR), TOUCH_WRITE);
    touch(participant, place_in(thread, PART_LIFE), TOUCH_WRITE);
    touch(participant, place_of_end(participant), TOUCH_WRITE);
    touch_field(participant, thread->object, "eetop", TOUCH_WRITE);
    touch_field(participant, thread_settings(thread->vm, thread->object), "threadStatus", TOUCH_WRITE);
}

/* ---- The world outside ---- */

void control_note_output(Thread *thread, Stream stream, Bytes bytes) {
    Control *control = thread->vm->scheduler.control;
    if (control && control->strategy->print) control->strategy->print(control->strategy, stream, bytes);
    if (thread->participant && stream == STREAM_OUT) touch(thread->participant, PLACE_CONSOLE, TOUCH_WRITE);
    control_note_effect(thread);
}

Bytes control_take_input(Thread *thread, size_t most) {
    Control *control = thread->vm->scheduler.control;
    return control ? control->strategy->take_input(control->strategy, most) : (Bytes){0};
}

void control_note_uncaught(Thread *thread, Ref exception) {
    if (!thread->participant) return;
    Strategy *strategy = thread->vm->scheduler.control->strategy;
    touch(thread->participant, PLACE_CONSOLE, TOUCH_READ);
    if (strategy->note_uncaught) strategy->note_uncaught(strategy, thread, exception);
}

/* Of all that the other threads might still have done, only what they print can be told afterwards. */
void control_before_exit(Thread *thread) {
    Participant *participant = thread->participant;
    if (!participant || tracer_has_lost_viewer(&thread->vm->tracer)) return;
    control_take_point(participant, POINT_OF_PROGRAM);
    touch(participant, PLACE_CONSOLE, TOUCH_WRITE);
    control_of(participant)->is_exiting = true;
}

void control_note_effect(Thread *thread) {
    if (observed(thread)) spin_forget(&thread->participant->spin);
}

/* Time passes with each look at the clock, and the faster the more often, so that a loop that waits for it
 * ends. */
void control_note_clock_read(Thread *thread) {
    enum { FIRST_TICK = 1000, READS_UNTIL_DOUBLED = 32, MOST_DOUBLINGS = 10 };
    Participant *participant = thread->participant;
    if (!participant) return;
    Control *control = control_of(participant);
    const char *reader = thread->frame->caller->method ? thread->frame->caller->method->holder->name : "";
    bool is_for_timeout = g_str_equal(reader, "java/lang/Thread") ||
                          (g_str_has_prefix(reader, "java/util/concurrent/") && !strstr(reader, "Random"));
    control->has_read_clock |= !is_for_timeout && (observed(thread) || strstr(reader, "Random"));
    if (!observed(thread)) return;
    control->busy_time += FIRST_TICK << MIN(control->clock_read_count / READS_UNTIL_DOUBLED, MOST_DOUBLINGS);
    if (is_for_timeout) return;
    control->clock_read_count++;
    spin_forget(&participant->spin);
}

/* ---- Initialising classes ---- */

static bool runs_initializer(const Class *class) {
    for (; class && class->is_user; class = class->super)
        if (class_declared_method(class, "<clinit>", "()V")) return true;
    return false;
}

static uint64_t place_of_initialization(const Vm *vm, const Class *class) {
    return place_of(object_number(vm, class->mirror), PART_INITIALIZATION);
}

static bool is_usable(const Thread *thread, const Class *class) {
    return class->state == CLASS_INITIALIZED ||
           (class->state == CLASS_INITIALIZING && class->initializer == thread);
}

void control_note_class_use(Thread *thread, const Class *class) {
    if (thread->participant)
        touch(thread->participant, place_of_initialization(thread->vm, class),
              class->state < CLASS_INITIALIZING ? TOUCH_ACQUIRE : TOUCH_AWAIT);
}

/* A use counts even afterwards, if this thread could have been the one to initialise it. */
void control_before_class_use(Thread *thread, const Class *class) {
    if (!class->is_user) return;
    bool is_ready = is_usable(thread, class);
    if (is_ready ? !memory_watches_class(thread->vm, class) : !runs_initializer(class)) return;
    if (!is_ready && observed(thread)) {
        Participant *participant = thread->participant;
        control_take_point(participant, POINT_OF_PROGRAM);
        spin_forget(&participant->spin);
    }
    control_note_class_use(thread, class);
}

void control_note_initialized(Thread *thread, const Class *class) {
    if (thread->participant && runs_initializer(class))
        touch(thread->participant, place_of_initialization(thread->vm, class), TOUCH_WRITE);
}

/* ---- Looking ahead ---- */

static bool is_static_ready(const Thread *thread, uint16_t index) {
    const Class *class = thread->frame->method->holder;
    MemberRef ref = classfile_member_ref(class->file, index);
    const Class *named = g_hash_table_lookup(class->loader->classes, ref.class_name);
    const Field *field = named ? class_find_field(named, ref.name, ref.descriptor) : NULL;
    return field && is_usable(thread, field->holder);
}

bool operations_expect_point(Participant *participant) {
    Thread *thread = participant->thread;
    const Frame *frame = thread->frame;
    if (!frame->method->holder->is_user) return false;
    Bytecode bytecode = bytecode_at(frame->method->member->code, frame->ip->pc);
    Opcode opcode = bytecode.opcode;
    if (opcode == OP_getstatic || opcode == OP_putstatic)
        return frame->ip->operation != DO_LINK || is_static_ready(thread, bytecode.index);
    bool is_element = (opcode >= OP_iaload && opcode <= OP_saload) || opcode_is_array_store(opcode);
    if (!is_element && opcode != OP_getfield && opcode != OP_putfield && opcode != OP_monitorenter)
        return false;
    const Slot *inputs = frame_place(frame, frame->ip->a);
    Ref object = inputs[0].ref;
    if (!object || is_new(participant, object)) return false;
    if (opcode != OP_monitorenter) return !is_element || array_has_range(thread->vm, object, inputs[1].i, 1);
    if (monitor_is_held(thread, object)) return false;
    thread->contested = object;
    return true;
}
