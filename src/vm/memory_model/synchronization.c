/* Every edge of happens-before is a release and an acquire: an unlock and a lock, a volatile write and a
 * read, a thread's end and a join. java.util.concurrent is made of these, and so needs no rules of its own.
 */
#include "vm/memory_model/synchronization.h"

#include "vm/interpreter/frame.h"
#include "vm/memory_model/state.h"

/* ---- Releases and acquires ---- */

void release_add(Release **release, const Clock *clock, SyncKind kind, ActionSite site) {
    if (!*release) *release = g_new0(Release, 1);
    clock_join(&(*release)->clock, clock);
    (*release)->kind = kind;
    (*release)->site = site;
}

void release_merge(Release **release, const Release *other) {
    if (other && (!*release || !clock_covers((*release)->clock, other->clock)))
        release_add(release, other->clock, other->kind, other->site);
}

void release_free(void *release) {
    if (release) g_free(((Release *)release)->clock);
    g_free(release);
}

void action_acquire(const Action *action, const Release *release, ActionEvent *event) {
    if (!release || !clock_join(&action->self->clock, release->clock)) return;
    told_update_all(action->vm);
    if (release->site.thread == action->self->id) return;
    event->has_edge = true;
    event->source_kind = release->kind;
    event->source = release->site;
}

Action action_begin(Thread *thread, Author author, ActionSite site) {
    Vm *vm = thread->vm;
    MemoryThread *self = memory_thread(thread);
    if (self->start) {
        describe_action(vm, &(ActionEvent){{.step = site.step, .thread = thread->id},
                                           SYNC_BEGIN,
                                           .object = object_number(vm, thread->object),
                                           .has_edge = true,
                                           .source_kind = SYNC_START,
                                           .source = self->start->site});
        g_clear_pointer(&self->start, release_free);
    }
    if (self->monitors->len > 0)
        site.lock = g_array_index(self->monitors, HeldMonitor, self->monitors->len - 1).object;
    Epoch now = {self->clock->times[self->lane] = ++vm->memory.state->time, self->lane};
    return (Action){vm, thread, self, author, site, .epoch = now};
}

void action_barrier(const Action *action) {
    const MemoryModel *model = action->vm->memory.state->model;
    action->self->synchronized_at = action->epoch.time;
    if (model->drain) model->drain(action->thread, action->self);
}

bool thread_acts_aside(const Thread *thread, ObjectId object) {
    return thread->frame->mode == MODE_HOUSEKEEPING && !thread->is_system &&
           (!object || object & RUNTIME_OBJECT_BIT);
}

static Action begin(Thread *thread) {
    locations_make_room(thread);
    finals_freeze(thread, memory_thread(thread));
    ActionSite site;
    Author author = author_of(thread, true, &site);
    return action_begin(thread, author, site);
}

static Action begin_barrier(Thread *thread) {
    Action action = begin(thread);
    action_barrier(&action);
    return action;
}

static void release_at(const Action *action, ObjectId object, uint32_t offset, SyncKind kind) {
    Location *location = location_get(action->vm->memory.state, object, offset);
    location->is_shared |= location->release && location->release->site.thread != action->self->id;
    release_add(&location->release, action->self->clock, kind, action->site);
}

/* The viewer is told if that is an edge, or if it `is_told` anyway. */
static void acquire_at(const Action *action, ObjectId object, uint32_t offset, SyncKind kind, bool is_told) {
    const Location *location = location_find(action->vm->memory.state, object, offset);
    ActionEvent event = {action->site, kind, .object = object};
    if (kind == SYNC_READ && location && location->newest)
        event = (ActionEvent){action->site,
                              kind,
                              ORDER_VOLATILE,
                              object,
                              offset,
                              (uint8_t)location->type,
                              .value = location->newest->value};
    else if (kind == SYNC_READ) /* with no value to show, it is as good as a fence */
        event = (ActionEvent){action->site, SYNC_FENCE, .order = ORDER_ACQUIRE};
    action_acquire(action, location ? location->release : NULL, &event);
    if (is_told || event.has_edge) describe_action(action->vm, &event);
}

/* The JDK's own field of that name, whatever subclasses declare. */
static uint32_t offset_of(const Vm *vm, Ref object, const char *name) {
    const Class *class = class_of(vm, object);
    for (uint32_t depth = 0;; depth++) {
        const Field *field = class_declared_field(class->ancestors[depth], name, NULL);
        if (field) return field->offset;
    }
}

/* ---- Threads ---- */

void memory_note_start(Thread *starter, Thread *started) {
    Vm *vm = starter->vm;
    if (!started->is_system) memory_start_if_wanted(vm);
    if (!vm->memory.is_watching) return;
    Action action = begin_barrier(starter);
    MemoryThread *other = memory_thread(started);
    clock_join(&other->clock, action.self->clock);
    if (started->is_system) return;
    release_add(&other->start, NULL, SYNC_START, action.site);
    describe_action(vm,
                    &(ActionEvent){action.site, SYNC_START, .object = object_number(vm, started->object)});
    told_update_all(vm);
}

/* Others find that out from join(), which takes its monitor, from isAlive(), or from getState(). */
void memory_note_end(Thread *thread) {
    Vm *vm = thread->vm;
    if (!vm->memory.is_watching) return;
    Action action = begin_barrier(thread);
    Ref object = thread->object, settings = thread_settings(vm, object);
    action.site.lock = 0;
    release_at(&action, object_number(vm, object), OFFSET_OF_MONITOR, SYNC_END);
    release_at(&action, object_number(vm, object), offset_of(vm, object, "eetop"), SYNC_END);
    release_at(&action, object_number(vm, settings), offset_of(vm, settings, "threadStatus"), SYNC_END);
    describe_action(vm, &(ActionEvent){action.site, SYNC_END, .object = object_number(vm, object)});
    memory_end_thread(thread);
    told_update_all(vm);
}

void memory_note_pause(Thread *thread) {
    if (thread->vm->memory.is_watching && !thread_acts_aside(thread, 0)) begin_barrier(thread);
}

/* The JLS has no edge from unpark to park, but HotSpot has, and code that hands over in this way works. */
void memory_note_unpark(Thread *thread, const Thread *target) {
    if (!thread->vm->memory.is_watching || thread_acts_aside(thread, 0)) return;
    Action action = begin_barrier(thread);
    release_at(&action, object_number(thread->vm, target->object), OFFSET_OF_PERMIT, SYNC_UNPARK);
}

void memory_note_permit_taken(Thread *thread) {
    if (!thread->vm->memory.is_watching || thread_acts_aside(thread, 0)) return;
    Action action = begin_barrier(thread);
    acquire_at(&action, object_number(thread->vm, thread->object), OFFSET_OF_PERMIT, SYNC_PARK, false);
}

/* ---- Monitors ---- */

void memory_note_lock(Thread *thread, ObjectId object) {
    if (thread_acts_aside(thread, object)) return;
    Action action = begin_barrier(thread);
    HeldMonitor held = {object, action.author == BY_PROGRAM};
    acquire_at(&action, object, OFFSET_OF_MONITOR, SYNC_LOCK, held.is_told);
    g_array_append_val(action.self->monitors, held);
}

/* A synchronized method's frame is gone by now, so the top one does not tell whose monitor it was. */
void memory_note_unlock(Thread *thread, ObjectId object) {
    if (thread->state == THREAD_TERMINATED) return;
    GArray *monitors = memory_thread(thread)->monitors;
    guint count = monitors->len;
    while (count > 0 && g_array_index(monitors, HeldMonitor, count - 1).object != object) count--;
    if (count == 0 && thread_acts_aside(thread, object)) return;
    Action action = begin_barrier(thread);
    bool is_told = count && g_array_index(monitors, HeldMonitor, count - 1).is_told;
    if (count) g_array_remove_index(monitors, count - 1);
    release_at(&action, object, OFFSET_OF_MONITOR, SYNC_UNLOCK);
    if (is_told) describe_action(thread->vm, &(ActionEvent){action.site, SYNC_UNLOCK, .object = object});
}

/* ---- Volatiles and fences ---- */

void memory_note_volatile(Thread *thread, ObjectId object, uint32_t offset, SyncKind kind) {
    if (!thread->vm->memory.is_watching || thread_acts_aside(thread, object)) return;
    Action action = kind == SYNC_READ ? begin(thread) : begin_barrier(thread);
    if (kind != SYNC_WRITE) acquire_at(&action, object, offset, SYNC_READ, false);
    if (kind != SYNC_READ) release_at(&action, object, offset, kind);
}

void memory_note_volatile_read(Thread *thread, Ref object, const char *field) {
    const Vm *vm = thread->vm;
    if (vm->memory.is_watching)
        memory_note_volatile(thread, object_number(vm, object), offset_of(vm, object, field), SYNC_READ);
}

/* A release fence makes releases of the writes after it, and an acquire fence makes acquires of the reads
 * before it. The program's full fences are in one order besides, which is what forbids store buffering. */
void memory_note_fence(Thread *thread, AccessOrder order) {
    Vm *vm = thread->vm;
    if (!vm->memory.is_watching || thread_acts_aside(thread, 0)) return;
    ActionSite site;
    bool is_own = author_of(thread, false, &site) == BY_JDK, is_full = order == ORDER_VOLATILE && !is_own;
    if (is_full && vm->memory.control) vm->memory.control->before_access(thread, 0, 0, 1, SYNC_UPDATE, order);
    Action action = is_full || (is_own && order != ORDER_ACQUIRE) ? begin_barrier(thread) : begin(thread);
    MemoryThread *self = action.self;
    MemoryState *state = vm->memory.state;
    ActionEvent event = {action.site, SYNC_FENCE, .order = order};
    self->synchronized_at = action.epoch.time;
    if (order != ORDER_RELEASE) action_acquire(&action, self->unfenced, &event);
    if (is_full) action_acquire(&action, state->full_fences, &event);
    if (is_full) release_add(&state->full_fences, self->clock, SYNC_FENCE, action.site);
    if (order != ORDER_ACQUIRE) release_add(&self->fenced, self->clock, SYNC_FENCE, action.site);
    if (!is_own || event.has_edge) describe_action(vm, &event);
}

/* ---- Classes (JLS 12.4.2) ---- */

static Release *release_of(const Vm *vm, const Class *class) {
    const GPtrArray *initialized = vm->memory.state->initialized;
    return class->id < initialized->len ? initialized->pdata[class->id] : NULL;
}

bool memory_watches_class(const Vm *vm, const Class *class) {
    return vm->memory.is_watching && release_of(vm, class);
}

static bool has_company(const Thread *thread) {
    for (const GList *link = thread->vm->scheduler.threads.head; link; link = link->next)
        if (link->data != thread && !((const Thread *)link->data)->is_system) return true;
    return false;
}

/* The initialiser of a superclass comes before it, so a class without one of its own may still have an edge.
 */
void memory_note_initialized(Thread *thread, const Class *class) {
    Vm *vm = thread->vm;
    if (!vm->memory.is_watching || !class->is_user || !has_company(thread)) return;
    GPtrArray *initialized = vm->memory.state->initialized;
    if (class->id >= initialized->len) g_ptr_array_set_size(initialized, (gint) class->id + 1);
    Release *release = NULL;
    if (class_declared_method(class, "<clinit>", "()V")) {
        Action action = begin_barrier(thread);
        release_add(&release, action.self->clock, SYNC_INITIALIZED, action.site);
        describe_action(
            vm, &(ActionEvent){action.site, SYNC_INITIALIZED, .object = object_number(vm, class->mirror)});
    } else if (class->super) {
        release_merge(&release, release_of(vm, class->super));
    }
    initialized->pdata[class->id] = release;
}

void memory_note_class_use(Thread *thread, const Class *class) {
    Vm *vm = thread->vm;
    if (!memory_watches_class(vm, class)) return;
    const Release *release = release_of(vm, class);
    vm->memory.state->time++;
    if (clock_covers(memory_thread(thread)->clock, release->clock)) return;
    Action action = begin(thread);
    ActionEvent event = {action.site, SYNC_CLASS_USE, .object = object_number(vm, class->mirror)};
    action_acquire(&action, release, &event);
    describe_action(vm, &event);
}

/* ---- Collections ---- */

/* What was done to an object happens before its finalizer and its cleaner, which the JDK's own threads see
 * to. */
void memory_before_collection(Thread *thread, bool is_full) {
    Vm *vm = thread->vm;
    if (!vm->memory.is_watching) return;
    MemoryState *state = vm->memory.state;
    g_autofree Clock *all = NULL;
    clock_join(&all, state->ended);
    for (const GList *link = vm->scheduler.threads.head; link; link = link->next) {
        const MemoryThread *other = memory_thread_by_id(vm, ((const Thread *)link->data)->id);
        if (other) clock_join(&all, other->clock);
    }
    for (const GList *link = vm->scheduler.threads.head; link; link = link->next)
        if (((const Thread *)link->data)->is_system) clock_join(&memory_thread(link->data)->clock, all);
    if (state->model->before_collection) state->model->before_collection(thread, is_full);
}
