/* All that a picture learns of a session. */
#include "app/record/secrets.h"
#include "app/screen.h"
#include "ui/window.h"

Picture *screen_picture(const Screen *screen, Session *session) {
    const Model *model = session_model(session);
    const ModelFrame *frame = model_current_frame(model);
    const Error *failure = session_error(session);
    g_auto(Description) description = session_description(session);
    description_make_anonymous(&description);
    g_autofree char *anonymous =
        failure && screen->is_recorded ? anonymous_message(failure->message, screen->options) : NULL;
    Subject subject = {.model = model,
                       .title = description.title,
                       .flags = description.flags,
                       .failure = anonymous ? anonymous
                                  : failure ? failure->message
                                            : NULL,
                       .source = frame ? session_source(session, frame->method->owner) : NULL,
                       .java_command = description.java_command,
                       .is_scale_model = description.is_scale_model,
                       .is_recording = session_is_recording(session),
                       .horizon = session_horizon(session),
                       .is_on_trip = session_trip_progress(session) >= 0,
                       .trip_progress = session_trip_progress(session)};
    return picture_new(&subject, &screen->view, screen_theme(screen), fonts_ruler(screen->fonts),
                       screen_bounds(screen));
}
