#include "debug/stop_request.h"

static void clear_watchpoint(void *item) {
    g_free(((Watchpoint *)item)->field);
}

StopRequest *stop_request_new(void) {
    StopRequest *request = g_atomic_rc_box_new0(StopRequest);
    request->counters = g_ptr_array_new_with_free_func(hit_counter_unref);
    request->watchpoints = g_array_new(false, false, sizeof(Watchpoint));
    g_array_set_clear_func(request->watchpoints, clear_watchpoint);
    return request;
}

StopRequest *stop_request_ref(StopRequest *request) {
    return g_atomic_rc_box_acquire(request);
}

static void clear_request(void *box) {
    StopRequest *request = box;
    g_ptr_array_unref(request->counters);
    g_array_unref(request->watchpoints);
}

void stop_request_unref(StopRequest *request) {
    g_atomic_rc_box_release_full(request, clear_request);
}
