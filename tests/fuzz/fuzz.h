/* One libFuzzer program holds all the targets, and --target=NAME picks one. A target takes any bytes. */
#pragma once

#include "base/common.h"

void fuzz_class_file(Bytes input);
void fuzz_image(Bytes input);
void fuzz_recording(Bytes input);
void fuzz_events(Bytes input);
void fuzz_heap_dump(Bytes input);
void fuzz_lesson(Bytes input);
void fuzz_options(Bytes input);
void fuzz_point(Bytes input);

/* Changes whole events, where changing bytes would spoil all that follows. Gives the new size. */
size_t mutate_events(uint8_t *data, size_t size, size_t room, unsigned seed);

/* libFuzzer's own way to change bytes. */
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

/* The path of a file that holds these bytes until the next call. */
const char *fuzz_file(Bytes content);

/* Fails unless it is text that a user could be shown. */
void fuzz_check_text(const char *text);
