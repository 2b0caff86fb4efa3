/* The whole window as a pure function of a model and a view. */
#pragma once

#include "ui/widgets/picture.h"

/* It borrows nothing, so it can outlive the state that it shows. */
Picture *picture_new(const Subject *subject, const View *view, const Theme *theme, const Ruler *ruler,
                     Rect bounds);
