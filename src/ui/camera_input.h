/* The wheel, dragging and keys move the camera of the diagram of objects. */
#pragma once

#include "ui/input.h"

InputFilter filter_camera;
