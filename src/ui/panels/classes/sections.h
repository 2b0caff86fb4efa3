/* The lists that make up an open class. Each knows its rows, and leaves it to the panel to find them room. */
#pragma once

#include "ui/panels/classes/classes.h"

typedef struct Section Section;
struct Section {
    const char *title, *note, *help;
    size_t count;      /* of rows; a section with none is left out */
    size_t focus;      /* the row to keep in sight */
    bool is_concerned; /* by the step, so it is the first to get room */
    Pane pane;
    GArray *items; /* whatever the rows are drawn from, or NULL */
    const Topic *topic;
    void (*draw_row)(Scene *scene, const Section *section, Rect row, size_t index);
};

Section fields_section(Scene *scene, const Topic *topic);
Section statics_section(Scene *scene, const Topic *topic);
Section constants_section(Scene *scene, const Topic *topic);

Section methods_section(Scene *scene, const Topic *topic);
Section vtable_section(Scene *scene, const Topic *topic);
Section itables_section(Scene *scene, const Topic *topic);

static inline void section_concern(Section *section, size_t row) {
    section->focus = row;
    section->is_concerned = true;
}

static inline bool section_is_lit(const Section *section, size_t row) {
    return section->is_concerned && section->focus == row;
}
