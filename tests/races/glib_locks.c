/* GLib's locks go straight to the kernel, so ThreadSanitizer does not see them. The linker puts these in
 * between (--wrap), and they tell it. */
#include <glib.h>
#include <sanitizer/tsan_interface.h>

#define WRAPPER(name) __asm__("__wrap_" #name)
#define REAL(name) __asm__("__real_" #name)

void real_lock(GMutex *mutex) REAL(g_mutex_lock);
void real_unlock(GMutex *mutex) REAL(g_mutex_unlock);
void real_wait(GCond *condition, GMutex *mutex) REAL(g_cond_wait);
gboolean real_wait_until(GCond *condition, GMutex *mutex, gint64 time) REAL(g_cond_wait_until);

void told_lock(GMutex *mutex) WRAPPER(g_mutex_lock);
void told_unlock(GMutex *mutex) WRAPPER(g_mutex_unlock);
void told_wait(GCond *condition, GMutex *mutex) WRAPPER(g_cond_wait);
gboolean told_wait_until(GCond *condition, GMutex *mutex, gint64 time) WRAPPER(g_cond_wait_until);

void told_lock(GMutex *mutex) {
    real_lock(mutex);
    __tsan_acquire(mutex);
}

void told_unlock(GMutex *mutex) {
    __tsan_release(mutex);
    real_unlock(mutex);
}

void told_wait(GCond *condition, GMutex *mutex) {
    __tsan_release(mutex);
    real_wait(condition, mutex);
    __tsan_acquire(mutex);
}

gboolean told_wait_until(GCond *condition, GMutex *mutex, gint64 time) {
    __tsan_release(mutex);
    gboolean is_signalled = real_wait_until(condition, mutex, time);
    __tsan_acquire(mutex);
    return is_signalled;
}
