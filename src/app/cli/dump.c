/* `state` and `record` on a heap dump. */
#include "app/cli/dump.h"

#include "inspector/dump_browser.h"
#include "model/json/dump.h"
#include "replay/program/files.h"

bool is_command_on_dump(const Options *options) {
    return (options->command == COMMAND_STATE || options->command == COMMAND_RECORD) &&
           dump_is_named(options->run.program);
}

static bool judge_call(const Options *options, Error *error) {
    const RecordOptions *record = &options->record;
    if (options->run.vm.arguments[0])
        return error_set_usage(
            error, _("Nothing runs in a heap dump, so '%s' has no use. Options come before the file."),
            options->run.vm.arguments[0]);
    if (record->output && !files_has_ending(record->output, ".png") &&
        !files_has_ending(record->output, ".svg"))
        return error_set_usage(error, _("A heap dump is one moment. End the name %s in .png or .svg."),
                               record->output);
    return record->at.kind == POINT_NONE ||
           error_set_usage(error, _("A heap dump is one moment. Leave out --at."));
}

int command_on_dump(const Options *options, Error *error) {
    const RecordOptions *record = &options->record;
    g_autoptr(Browsing) browsing =
        judge_call(options, error) ? browsing_open(options->run.program, &(DumpProgress){0}, error) : NULL;
    if (!browsing) return 1;
    guint count = browsing->dump->objects->len - 1;
    if (record->has_object && (record->object < 1 || record->object > count))
        return !error_set(error, _("The objects of this dump have the numbers 1 to %u."), count);
    if (record->has_object) browsing_select(browsing, (DumpIndex)record->object);
    if (record->output)
        return !dump_write_still(browsing, &options->picture, record->format, record->output, error);
    json_write_dump(stdout, browsing);
    return 0;
}
