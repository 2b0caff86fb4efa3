#include "platform/fork.h"

#include "platform/files.h"
#include "platform/memory.h"
#include "platform/process.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

/* ---- Copies ---- */

/* Before version 2.76, GLib's allocator has locks that another thread may have held at the fork. A copy that
 * finds one of them taken had better end now than hang later. */
static void prove_allocator(void) {
    enum { ENOUGH_TO_LOCK = 4096, PATIENCE_SECONDS = 5 };
    GSList *list = NULL;
    alarm(PATIENCE_SECONDS);
    for (int i = 0; i < ENOUGH_TO_LOCK; i++) list = g_slist_prepend(list, NULL);
    g_slist_free(list);
    alarm(0);
}

/* A pipe that a copy kept open would never come to its end. */
static ProcessLink settle_in_child(int socket) {
    enum { FIRST_AFTER_CONSOLE = STDERR_FILENO + 1 };
    dup2(socket, FIRST_AFTER_CONSOLE);
    closefrom(FIRST_AFTER_CONSOLE + 1);
    signals_hold_stop();      /* Ctrl+C is for the original, which then closes the link */
    signal(SIGCHLD, SIG_IGN); /* its own copies need not be waited for */
    prctl(PR_SET_NAME, "jvmscope-copy");
    int score = open("/proc/self/oom_score_adj", O_WRONLY);
    write_fully(score, (Bytes){(const uint8_t *)"1000", 4}); /* when memory runs out, it goes first */
    host_close(score);
    prove_allocator();
    return (ProcessLink){FIRST_AFTER_CONSOLE, 0};
}

ForkOutcome process_fork(ProcessLink *link) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return FORK_FAILED;
    pid_t child = fork();
    if (child == 0) {
        *link = settle_in_child(ends[1]);
        return FORK_IN_CHILD;
    }
    close(ends[1]);
    if (child < 0) close(ends[0]);
    *link = (ProcessLink){ends[0], child};
    return child < 0 ? FORK_FAILED : FORK_IN_PARENT;
}

/* Exiting would close the link only after all its memory has been given back. */
void process_exit_copy(ProcessLink link) {
    close(link.socket);
    _exit(0);
}

Footprint process_footprint(void) {
    g_autofree char *text = NULL;
    g_file_get_contents("/proc/self/statm", &text, NULL, NULL);
    g_auto(GStrv) pages = g_strsplit(text ? text : "0 0 0", " ", 0); /* in all, resident, and of files */
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (Footprint){
        getpid(), (g_ascii_strtoull(pages[1], NULL, 10) - g_ascii_strtoull(pages[2], NULL, 10)) * page_size(),
        (uint64_t)usage.ru_minflt * page_size()};
}

/* ---- Links. A message is its size and then its bytes. ---- */

static bool send_fully(ProcessLink link, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = send(link.socket, (const char *)data + done, size - done, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR) return false;
        done += (size_t)MAX(count, 0);
    }
    return true;
}

static bool receive_fully(ProcessLink link, void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = recv(link.socket, (char *)data + done, size - done, 0);
        if (count == 0 || (count < 0 && errno != EINTR)) return false;
        done += (size_t)MAX(count, 0);
    }
    return true;
}

bool link_send(ProcessLink link, Bytes message) {
    guint size = (guint)message.size;
    return send_fully(link, &size, sizeof size) && send_fully(link, message.data, size);
}

bool link_receive(ProcessLink link, GByteArray *message) {
    guint size;
    return receive_fully(link, &size, sizeof size) &&
           receive_fully(link, g_byte_array_set_size(message, size)->data, size);
}

/* A descriptor travels beside one byte. */
typedef struct {
    char byte;
    struct iovec part;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct msghdr header;
} Envelope;

static struct msghdr *envelope_init(Envelope *envelope) {
    *envelope = (Envelope){.part = {&envelope->byte, 1},
                           .header = {.msg_iov = &envelope->part,
                                      .msg_iovlen = 1,
                                      .msg_control = envelope->control,
                                      .msg_controllen = sizeof envelope->control}};
    return &envelope->header;
}

bool link_send_link(ProcessLink link, ProcessLink other) {
    Envelope envelope;
    struct msghdr *header = envelope_init(&envelope);
    struct cmsghdr *rights = CMSG_FIRSTHDR(header);
    *rights = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(rights), &other.socket, sizeof(int));
    bool is_sent = TEMP_FAILURE_RETRY(sendmsg(link.socket, header, MSG_NOSIGNAL)) > 0;
    close(other.socket);
    return is_sent;
}

bool link_receive_link(ProcessLink link, ProcessLink *other) {
    Envelope envelope;
    struct msghdr *header = envelope_init(&envelope);
    if (TEMP_FAILURE_RETRY(recvmsg(link.socket, header, MSG_CMSG_CLOEXEC)) <= 0 || !CMSG_FIRSTHDR(header))
        return false;
    *other = (ProcessLink){0};
    memcpy(&other->socket, CMSG_DATA(CMSG_FIRSTHDR(header)), sizeof(int));
    return true;
}

/* Shutting down also reaches a copy that has yet to close what it has inherited. */
void links_close(const ProcessLink *links, size_t count) {
    for (size_t i = 0; i < count; i++) {
        shutdown(links[i].socket, SHUT_RDWR);
        close(links[i].socket);
    }
    for (size_t i = 0; i < count; i++)
        if (links[i].child) TEMP_FAILURE_RETRY(waitpid(links[i].child, NULL, 0));
}
