#include "model/dump/dump_file.h"

#include "events/hprof.h"

#include <zlib.h>

#define LARGEST_DUMP MIN(32 * (uint64_t)GB, (uint64_t)LONG_MAX)

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(gzFile, gzclose, NULL)

bool dump_file_report_cut(const DumpFile *file, Error *error) {
    return error_set(
        error,
        _("The heap dump %s is cut short. Its disk may have been full, or a copy was not finished. "
          "Copy it or dump the heap again."),
        file->name);
}

bool dump_file_report_damage(const DumpFile *file, uint64_t offset, const char *fault, Error *error) {
    g_autofree char *place = g_strdup_printf("%" PRIu64, offset);
    return error_set(error, _("The heap dump %s is damaged at byte %s: %s. Copy it or dump the heap again."),
                     file->name, place, fault);
}

bool dump_file_report_size(const DumpFile *file, Error *error) {
    return error_set(error, _("The heap dump %s is too large. The limit is %d GB."), file->name,
                     (int)((LARGEST_DUMP + 1) / GB));
}

static bool report_failure(const DumpFile *file, Error *error) {
    return error_set(error, _("Cannot read the heap dump %s: %s."), file->name, g_strerror(errno));
}

static bool report_no_room(const DumpFile *file, Error *error) {
    return error_set(error, _("Cannot unpack %s into a temporary file: %s. Unpack it with gunzip."),
                     file->name, g_strerror(errno));
}

static bool check_unpacking(const DumpFile *file, gzFile source, Error *error) {
    int status;
    gzerror(source, &status);
    if (status == Z_BUF_ERROR) return dump_file_report_cut(file, error);
    if (status == Z_ERRNO) return report_failure(file, error);
    return status == Z_OK || dump_file_report_damage(file, (uint64_t)gzoffset(source),
                                                     _("its gzip data cannot be unpacked"), error);
}

/* The window holds the first `count` bytes. */
static bool unpack(DumpFile *file, gzFile source, uint64_t packed_size, int count, Error *error) {
    if (!(file->stream = tmpfile())) return report_no_room(file, error);
    for (; count > 0; count = gzread(source, file->window, sizeof file->window)) {
        if (!dump_report(file->progress, DUMP_UNPACKING, (uint64_t)gzoffset(source), packed_size))
            return false;
        if ((file->size += (uint64_t)count) > LARGEST_DUMP) return dump_file_report_size(file, error);
        if (fwrite(file->window, (size_t)count, 1, file->stream) != 1) return report_no_room(file, error);
    }
    return check_unpacking(file, source, error) && (fflush(file->stream) == 0 || report_no_room(file, error));
}

static bool open_stream(DumpFile *file, const char *path, Error *error) {
    g_auto(gzFile) source = gzopen(path, "rb");
    if (!source) return report_failure(file, error);
    int count = gzread(source, file->window, sizeof file->window);
    if (!check_unpacking(file, source, error)) return false;
    if (memcmp(file->window, HPROF_FAMILY, MIN((size_t)count, strlen(HPROF_FAMILY))) != 0)
        return error_set(error, _("%s is no heap dump: it does not begin with \"JAVA PROFILE\"."),
                         file->name);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) return unpack(file, source, UINT64_MAX, count, error);
    file->stream = fopen(path, "rb");
    long size = file->stream && fseek(file->stream, 0, SEEK_END) == 0 ? ftell(file->stream) : -1;
    if (size < 0) return report_failure(file, error);
    if (!gzdirect(source)) {
        fclose(file->stream);
        return unpack(file, source, (uint64_t)size, count, error);
    }
    file->size = (uint64_t)size;
    return file->size <= LARGEST_DUMP || dump_file_report_size(file, error);
}

DumpFile *dump_file_open(const char *path, DumpProgress *progress, Error *error) {
    DumpFile *file = g_new0(DumpFile, 1);
    file->name = g_filename_display_basename(path);
    file->progress = progress;
    if (open_stream(file, path, error)) return file;
    dump_file_free(file);
    return NULL;
}

void dump_file_free(DumpFile *file) {
    if (!file) return;
    if (file->stream) fclose(file->stream);
    g_free(file->name);
    g_free(file);
}

void dump_file_fill(DumpFile *file) {
    bool is_there = file->position < file->size && fseek(file->stream, (long)file->position, SEEK_SET) == 0;
    size_t count = is_there ? fread(file->window, 1, sizeof file->window, file->stream) : 0;
    memset(file->window + count, 0, sizeof file->window - count);
    file->window_start = file->position;
    file->window_end = file->position + sizeof file->window;
}
