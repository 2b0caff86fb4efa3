/* A canvas as the bytes of a PNG file. */
#pragma once

#include "base/error.h"
#include "ui/render/canvas.h"

MUST_CHECK GBytes *png_file_encode(const Canvas *canvas, Error *error);

/* NULL unless it is a whole picture of that size. */
Canvas *png_file_decode(GBytes *bytes, int width, int height);
