/* What the pages of lessons and of worksheets have in common, apart from their figures. */
#pragma once

#include "export/page.h"
#include "ui/render/svg.h"

/* Backticks in the text mark code. `label` may be NULL. Without text there is no element. */
void markup_put_element(GString *out, const char *tag, const char *class, const char *label,
                        const char *text);

/* A file of jvmscope's own, as it is. */
MUST_CHECK bool markup_put_asset(GString *out, const char *relative_path, Error *error);

/* It is written last, since the pictures add to the style sheet. The head is left open. */
MUST_CHECK bool markup_prepend_head(GString *out, const char *title, const Screen *screen,
                                    const SvgSheet *sheet, const char *style_path, Error *error);

/* Writes the whole page, and puts it in its place. */
MUST_CHECK bool markup_save(const GString *page, OutputFile *file, Error *error);
