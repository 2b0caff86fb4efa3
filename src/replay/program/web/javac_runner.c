/* javac runs on a VM of its own, as a task that outlives each compilation: loading javac is most of the first
 * one's time. JavacServer.java is the other end. */
#include "replay/program/javac_runner.h"
#include "platform/files.h"
#include "platform/task.h"
#include "vm/vm.h"

#include <glib/gstdio.h>

#define CLASS_PATH "/jvmscope/javac"
#define REPLY "/tmp/javac-reply"

#define POLL_INTERVAL (2 * G_TIME_SPAN_MILLISECOND)

enum { READ_END, WRITE_END };

static struct {
    Task *task;
    char *java_home;
    int requests[2];
    _Atomic int signal;
    Error error;
    bool is_taken; /* by a caller, who is the only one to touch the rest */
} server;

static void *serve(G_GNUC_UNUSED void *unused) {
    VmOptions options = vm_default_options();
    options.java_home = server.java_home;
    options.class_path = CLASS_PATH;
    options.main_class = "JavacServer";
    options.arguments = (char *[]){REPLY, NULL};
    options.flags = (char *[]){"-Xms48m", "-Xmx192m", "-Xss4m", NULL};
    options.input = server.requests[READ_END];
    options.signal = &server.signal;
    Vm *vm = vm_new(&options, NULL, &server.error);
    if (vm) vm_run(vm, &server.error);
    vm_free(vm);
    return NULL;
}

static void start(const Jdk *jdk) {
    server.java_home = g_strdup(jdk->home);
    server.signal = 0;
    pipe_open(server.requests);
    server.task = task_start("javac", serve, NULL);
}

static void stop(void) {
    server.signal = SIGKILL;
    host_close(server.requests[WRITE_END]);
    task_join(g_steal_pointer(&server.task));
    host_close(server.requests[READ_END]);
    g_free(server.java_home);
    error_clear(&server.error);
    g_unlink(REPLY);
}

/* A JVM keeps the working folder that it has started in. */
static char *absolute_class_path(const char *class_path) {
    g_auto(GStrv) entries = g_strsplit(class_path, G_SEARCHPATH_SEPARATOR_S, -1);
    for (char **entry = entries; *entry; entry++) {
        g_autofree char *relative = *entry;
        *entry = g_canonicalize_filename(relative, NULL);
    }
    return g_strjoinv(G_SEARCHPATH_SEPARATOR_S, entries);
}

static void send_text(const char *text) {
    write_fully(server.requests[WRITE_END], (Bytes){(const uint8_t *)text, strlen(text) + 1});
}

static void send_request(char **arguments) {
    g_autofree char *count = g_strdup_printf("%u", g_strv_length(arguments));
    send_text(language_code(language_current()));
    send_text(count);
    for (size_t i = 0; arguments[i]; i++) {
        bool is_class_path = i > 0 && g_str_equal(arguments[i - 1], "-cp");
        g_autofree char *absolute = is_class_path ? absolute_class_path(arguments[i]) : NULL;
        send_text(absolute ? absolute : arguments[i]);
    }
}

static bool is_cancelled(Cancellable cancellable) {
    return cancellable.is_cancelled && cancellable.is_cancelled(cancellable.context);
}

/* NULL if the VM ends or the caller cancels first. The VM is then given up, as nothing else stops javac. */
static char *await_reply(Cancellable cancellable, Error *error) {
    char *reply;
    while (!g_file_get_contents(REPLY, &reply, NULL, NULL)) {
        if (task_poll(server.task) || is_cancelled(cancellable)) {
            error_set(error,
                      _("javac has stopped before it was done. Try again, or with a smaller program. %s"),
                      server.error.message ? server.error.message : "");
            stop();
            return NULL;
        }
        task_sleep(POLL_INTERVAL);
    }
    g_unlink(REPLY);
    return reply;
}

char *javac_run(const Jdk *jdk, char **arguments, Cancellable cancellable, bool *has_succeeded,
                Error *error) {
    *has_succeeded = false;
    while (server.is_taken) {
        if (is_cancelled(cancellable)) return g_strdup("");
        task_sleep(POLL_INTERVAL);
    }
    server.is_taken = true;
    if (!server.task) start(jdk);
    send_request(arguments);
    g_autofree char *reply = await_reply(cancellable, error);
    server.is_taken = false;
    if (!reply) return NULL;
    *has_succeeded = *reply == '0';
    return g_strdup(reply + 1);
}
