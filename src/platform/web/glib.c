/* The linker puts these in the place of GLib's functions of the same names: see WRAPPED in make/web.mk. */
#include "platform/basics.h"

#include <emscripten.h>

/* ---- Callbacks. GLib's own call theirs through a pointer of another type, on which WebAssembly traps. ----
 */

static gint compare_without_data(gconstpointer a, gconstpointer b, gpointer compare) {
    return (*(GCompareFunc *)compare)(a, b);
}

void __wrap_g_array_sort(GArray *array, GCompareFunc compare) {
    g_array_sort_with_data(array, compare_without_data, &compare);
}

void __wrap_g_ptr_array_sort(GPtrArray *array, GCompareFunc compare) {
    g_ptr_array_sort_with_data(array, compare_without_data, &compare);
}

GList *__wrap_g_list_sort(GList *list, GCompareFunc compare) {
    return g_list_sort_with_data(list, compare_without_data, &compare);
}

void __wrap_g_list_free_full(GList *list, GDestroyNotify release) {
    for (; list; list = g_list_delete_link(list, list)) release(list->data);
}

void __wrap_g_slist_free_full(GSList *list, GDestroyNotify release) {
    for (; list; list = g_slist_delete_link(list, list)) release(list->data);
}

void __wrap_g_queue_clear_full(GQueue *queue, GDestroyNotify release) {
    __wrap_g_list_free_full(queue->head, release);
    g_queue_init(queue);
}

void __wrap_g_queue_free_full(GQueue *queue, GDestroyNotify release) {
    __wrap_g_queue_clear_full(queue, release);
    g_queue_free(queue);
}

/* ---- Failures. GLib's way of logging needs memory, which may be what has run out. ---- */

EM_JS(void, report_lack_of_memory, (void), { throw new ModuleFailure("memory"); })

void __wrap_g_log(G_GNUC_UNUSED const char *domain, GLogLevelFlags level, const char *format, ...) {
    if (level & G_LOG_LEVEL_ERROR && errno == ENOMEM) report_lack_of_memory();
    va_list values;
    va_start(values, format);
    vfprintf(stderr, format, values);
    va_end(values);
    fputc('\n', stderr);
    if (level & G_LOG_LEVEL_ERROR) abort();
}

void __wrap_g_assertion_message_expr(G_GNUC_UNUSED const char *domain, const char *file, int line,
                                     const char *function, const char *expression) {
    __assert_fail(expression ? expression : "not reached", file, line, function);
}
