/* The words that every part of the VM shares. */
#pragma once

#include "base/common.h"

typedef struct Vm Vm;
typedef struct Thread Thread;
typedef struct Frame Frame;
typedef struct Loader Loader;
typedef struct Class Class;
typedef struct Field Field;
typedef struct Method Method;
typedef struct Instruction Instruction;
typedef struct Control Control;
typedef struct Participant Participant;

/* A compressed reference: the object's distance from the base of the heap, in words of 8 bytes. 0 is null.
 * Objects move, so a Ref in a C variable is good only until the next allocation, call into Java or wait. */
typedef uint32_t Ref;

/* The number of an allocation site: see heap/sites.h. */
typedef uint32_t SiteIndex;

/* A place that the collector knows and keeps up to date, so it is good across all of those. */
typedef Ref *Handle;

/* A local variable or an operand. As in HotSpot it has 8 bytes, and a long or a double still takes two; the
 * value is in the first. The constructors below fill all 8, which makes copying a slot fast. */
typedef union {
    uint64_t bits;
    int32_t i;
    uint32_t u;
    int64_t l;
    float f;
    double d;
    Ref ref;
} Slot;

static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN, "a slot's narrow members must be its low bits");

static inline Slot slot_int(int32_t value) {
    return (Slot){.bits = (uint32_t)value};
}

static inline Slot slot_long(int64_t value) {
    return (Slot){.l = value};
}

static inline Slot slot_float(float value) {
    return slot_int((Slot){.f = value}.i);
}

static inline Slot slot_double(double value) {
    return (Slot){.d = value};
}

static inline Slot slot_ref(Ref value) {
    return (Slot){.bits = value};
}

/* An int as a variable of a smaller type holds it. Any other `type` leaves the value as it is. */
static ALWAYS_INLINE Slot slot_narrow(Slot value, char type) {
    switch (type) {
    case 'Z': return slot_int(value.i & 1);
    case 'B': return slot_int((int8_t)value.i);
    case 'C': return slot_int((uint16_t)value.i);
    case 'S': return slot_int((int16_t)value.i);
    default: return value;
    }
}

/* Called with each place that holds a reference, null or not. */
typedef void RefVisitor(void *context, Ref *place);
