/* The lesson editor beside a page's run. There is one, and it outlasts the run while the program is edited.
 */
#pragma once

#include "app/page/content.h"

/* NULL unless it is open. */
Perspective *page_editor(void);

/* For the actions that open and close it. It goes on with a lesson that is among the request's files. */
void page_editor_toggle(ActionKind kind, Perspective **run, const cJSON *request,
                        const PictureOptions *picture);

/* Before a run is closed, which downloads what is unsaved; and after the next has been opened. */
void page_editor_leave_run(void);
void page_editor_enter_run(Perspective **run, bool is_edited);
