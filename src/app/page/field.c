#include "app/page/field.h"

Field field_of(const View *view) {
    const Debugging *debugging = &view->debugging;
    const BreakpointForm *form = &debugging->form;
    if (!view_takes_text(view)) return (Field){.text = ""};
    if (view->text_box) return (Field){view->text_box->label, view->text_box->text->str, true};
    if (view->transport.jump.is_open)
        return (Field){_("Go to a point"), view->transport.jump.text->str, false};
    if (form->is_open)
        return (Field){form->focus == FIELD_CONDITION ? _("Stop only if") : _("Hit count"),
                       form->fields[form->focus]->str, true};
    if (debugging->picker.purpose) return (Field){_("Find"), debugging->picker.text->str, false};
    if (debugging->finder.is_open) return (Field){_("Find"), debugging->finder.text->str, false};
    return (Field){"System.in", view->input.typed->str, debugging->earlier_input != NULL};
}
