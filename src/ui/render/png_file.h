/* Saves a canvas as a PNG file. */
#pragma once

#include "base/error.h"
#include "ui/render/canvas.h"

/* The file appears whole or not at all: a failure leaves an earlier one of that name as it was. */
MUST_CHECK bool png_file_write(const Canvas *canvas, const char *path, Error *error);
