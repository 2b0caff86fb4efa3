#include "workbench/thumbnails.h"

#include "export/output_file.h"
#include "platform/task.h"

#include <glib/gstdio.h>

/* In pixels. A demo's picture is higher, and loses the caption below its panel. */
enum { WIDTH = 816, HEIGHT = 510, HEIGHT_WITH_CAPTION = 603 };

typedef struct {
    GBytes *png;    /* NULL if it could not be made */
    Canvas *scaled; /* to the size that was last asked for */
} Thumbnail;

typedef struct {
    Task *task; /* it gives the PNG, or NULL */
    ThumbnailSubject subject;
    Language language;
    char *path;
    Error error;
} Job;

struct Thumbnails {
    const char *jdk;
    Screen *screen;    /* the job's alone */
    GHashTable *known; /* Thumbnails, by their path in the cache */
    Job job;
};

static void free_thumbnail(void *pointer) {
    Thumbnail *thumbnail = pointer;
    g_bytes_unref(thumbnail->png);
    canvas_free(thumbnail->scaled);
    g_free(thumbnail);
}

Thumbnails *thumbnails_new(const char *jdk, const PictureOptions *options, Error *error) {
    Screen *screen = screen_new(options, error);
    if (!screen) return NULL;
    screen->view.zoom = MOST_WINDOW_ZOOM;
    Thumbnails *thumbnails = g_new0(Thumbnails, 1);
    thumbnails->jdk = jdk;
    thumbnails->screen = screen;
    thumbnails->known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_thumbnail);
    return thumbnails;
}

static void clear_job(Job *job) {
    g_free(job->path);
    error_clear(&job->error);
    *job = (Job){0};
}

void thumbnails_free(Thumbnails *thumbnails) {
    if (!thumbnails) return;
    if (thumbnails->job.task) g_bytes_unref(task_join(thumbnails->job.task));
    clear_job(&thumbnails->job);
    screen_free(thumbnails->screen);
    g_hash_table_unref(thumbnails->known);
    g_free(thumbnails);
}

/* ---- The cache ---- */

static char *path_in_cache(ThumbnailSubject subject, bool is_dark) {
    g_autofree char *name = g_strdup_printf("%s-%s-%s-%s.png", subject.demo ? "demo" : "lesson",
                                            subject.demo ? subject.demo->name : subject.lesson->name,
                                            is_dark ? "dark" : "light", language_code(language_current()));
    return g_build_filename(g_get_user_cache_dir(), "jvmscope", "thumbnails", name, NULL);
}

/* Installing changes a file's status, whatever date it gives to its content. */
static bool is_fresh(const char *path, ThumbnailSubject subject) {
    g_autofree char *source = subject.demo ? demo_path(subject.demo) : g_strdup(subject.lesson->file->path);
    GStatBuf picture, origin;
    return g_stat(path, &picture) == 0 && g_stat(source, &origin) == 0 && picture.st_mtime >= origin.st_ctime;
}

static Thumbnail *keep_png(Thumbnails *thumbnails, const char *path, GBytes *png) {
    Thumbnail *thumbnail = g_new0(Thumbnail, 1);
    thumbnail->png = png;
    g_hash_table_insert(thumbnails->known, g_strdup(path), thumbnail);
    return thumbnail;
}

static Thumbnail *find(Thumbnails *thumbnails, ThumbnailSubject subject, bool is_dark) {
    g_autofree char *path = path_in_cache(subject, is_dark);
    Thumbnail *thumbnail = g_hash_table_lookup(thumbnails->known, path);
    char *bytes;
    size_t size;
    if (thumbnail || !is_fresh(path, subject) || !g_file_get_contents(path, &bytes, &size, NULL))
        return thumbnail;
    return keep_png(thumbnails, path, g_bytes_new_take(bytes, size));
}

bool thumbnails_is_settled(Thumbnails *thumbnails, ThumbnailSubject subject, bool is_dark) {
    return find(thumbnails, subject, is_dark);
}

const Canvas *thumbnails_get(Thumbnails *thumbnails, ThumbnailSubject subject, bool is_dark, int width,
                             int height) {
    Thumbnail *thumbnail = find(thumbnails, subject, is_dark);
    if (!thumbnail || !thumbnail->png) return NULL;
    if (thumbnail->scaled && thumbnail->scaled->width == width) return thumbnail->scaled;
    g_autoptr(Canvas) whole = png_file_decode(thumbnail->png, WIDTH, HEIGHT);
    if (!whole) { /* it is damaged, and will be made again */
        g_autofree char *path = path_in_cache(subject, is_dark);
        if (g_remove(path) == 0) g_hash_table_remove(thumbnails->known, path);
        return NULL;
    }
    canvas_free(thumbnail->scaled);
    return thumbnail->scaled = canvas_scaled(whole, width, height);
}

/* ---- Making one ---- */

static GBytes *render(const char *jdk, Screen *screen, ThumbnailSubject subject, Error *error) {
    screen_resize(screen, WIDTH, subject.demo ? HEIGHT_WITH_CAPTION : HEIGHT);
    g_autoptr(Picture) picture = subject.demo ? demo_thumbnail(subject.demo, jdk, screen, error)
                                              : lesson_thumbnail(subject.lesson, jdk, screen, error);
    if (!picture) return NULL;
    task_yield();
    screen_paint(screen, picture);
    task_yield();
    Canvas top = *screen->canvas;
    top.height = HEIGHT;
    return png_file_encode(&top, error);
}

static void *work(void *context) {
    Thumbnails *thumbnails = context;
    GBytes *png =
        render(thumbnails->jdk, thumbnails->screen, thumbnails->job.subject, &thumbnails->job.error);
    if (!tasks_are_cooperative()) thumbnails->screen->fonts->leave_thread();
    return png;
}

void thumbnails_start(Thumbnails *thumbnails, ThumbnailSubject subject, bool is_dark) {
    thumbnails->screen->view.is_dark = is_dark;
    thumbnails->job = (Job){NULL, subject, language_current(), .path = path_in_cache(subject, is_dark)};
    thumbnails->job.task = task_start("thumbnail", work, thumbnails);
}

bool thumbnails_is_busy(const Thumbnails *thumbnails) {
    return thumbnails->job.task;
}

bool thumbnails_collect(Thumbnails *thumbnails, Error *error) {
    Job *job = &thumbnails->job;
    if (!job->task || !task_poll(job->task)) return false;
    g_autoptr(GBytes) png = task_join(job->task);
    if (job->language == language_current()) {
        if (png)
            output_file_save_private(job->path, png);
        else
            error_set(error, "%s", job->error.message);
        keep_png(thumbnails, job->path, g_steal_pointer(&png));
    }
    clear_job(job);
    return true;
}
