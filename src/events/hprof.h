/* The HPROF format of heap dumps, which the VM writes and the model reads.
 *
 * After a header come records: a tag, a time, a length and a body, all big-endian. The bodies of the heap's
 * segments are rows of sub-records, which have a tag and no length. An ID is an address, of 4 or 8 bytes. */
#pragma once

#include "base/common.h"

#define HPROF_ENDING ".hprof"
#define HPROF_FAMILY "JAVA PROFILE 1.0."
#define HPROF_SIGNATURE HPROF_FAMILY "2"

typedef enum {
    HPROF_UTF8 = 0x01,
    HPROF_LOAD_CLASS = 0x02,
    HPROF_FRAME = 0x04,
    HPROF_TRACE = 0x05,
    HPROF_HEAP_DUMP = 0x0C,
    HPROF_HEAP_DUMP_SEGMENT = 0x1C,
    HPROF_HEAP_DUMP_END = 0x2C,
} HprofRecord;

typedef enum {
    HPROF_ROOT_JNI_GLOBAL = 0x01,
    HPROF_ROOT_JNI_LOCAL = 0x02,
    HPROF_ROOT_JAVA_FRAME = 0x03,
    HPROF_ROOT_NATIVE_STACK = 0x04,
    HPROF_ROOT_STICKY_CLASS = 0x05,
    HPROF_ROOT_THREAD_BLOCK = 0x06,
    HPROF_ROOT_MONITOR_USED = 0x07,
    HPROF_ROOT_THREAD_OBJECT = 0x08,
    HPROF_CLASS_DUMP = 0x20,
    HPROF_INSTANCE_DUMP = 0x21,
    HPROF_OBJECT_ARRAY_DUMP = 0x22,
    HPROF_PRIMITIVE_ARRAY_DUMP = 0x23,
    HPROF_ROOT_UNKNOWN = 0xFF,
} HprofSubrecord;

/* The letters of descriptors, by the format's number for the type. */
#define HPROF_TYPES "??L?ZCFDBSIJ"

enum { HPROF_NATIVE_LINE = -3 };
