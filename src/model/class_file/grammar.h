/* The class file format (JVMS 4) as data: every item under its name in the specification, with what it is
 * for. The parser in classfile/ keeps only what running needs; this describes every byte. */
#pragma once

#include "classfile/classfile.h"
#include "classfile/opcodes.h"

typedef enum {
    /* Big-endian numbers: */
    FORM_NUMBER,
    FORM_SIGNED,
    FORM_REAL,
    FORM_MAGIC,
    FORM_VERSION,
    FORM_FLAGS,
    FORM_TAG,       /* chooses a variant, whose items follow it */
    FORM_CONSTANT,  /* an index into the constant pool */
    FORM_BOOTSTRAP, /* and one into the BootstrapMethods attribute */
    FORM_PC,
    FORM_BRANCH, /* a distance from its instruction */
    FORM_OPCODE,
    /* As many bytes as the number before says: */
    FORM_TEXT,
    FORM_BYTES,
    FORM_UNREADABLE, /* all that follows a fault, in the file or in an attribute */
    /* Made of other items: */
    FORM_GROUP,
    FORM_ENTRY, /* of the constant pool */
    FORM_MEMBER,
    FORM_ATTRIBUTE, /* its name chooses what follows its length */
    FORM_FRAME,     /* of a stack map */
    FORM_INSTRUCTION,
    /* Likewise, and the number before says of how many: */
    FORM_TABLE,
    FORM_POOL,
    FORM_CODE, /* that number counts bytes */
} ItemForm;

typedef struct ItemFormat ItemFormat;

/* Each list of these three ends with one that has no name. */
typedef struct {
    uint16_t bit;
    const char *name;
} FlagName;

typedef struct {
    const char *name;
    uint8_t first, last; /* of its tags */
    const ItemFormat *items;
    const char *joint; /* between the items' meanings; ", " if NULL */
} Variant;

struct ItemFormat {
    const char *name;
    ItemForm form;
    uint8_t size;     /* of a number */
    const char *help; /* not yet translated; NULL if that of what it is a part of serves */
    union {
        const ItemFormat *items; /* of a table, the one that is repeated */
        const FlagName *flags;
        const Variant *variants;
        uint32_t tags; /* a TAG_BIT for each kind of entry that it may name; that of UNUSED allows 0 */
    };
};

#define TAG_BIT(kind) (1U << CONSTANT_##kind)

static inline bool form_has_parts(ItemForm form) {
    return form >= FORM_GROUP;
}

extern const ItemFormat class_file_format, instruction_format, opcode_format, unreadable_format;

/* What follows an attribute's length is `items`. One of a name that the JVMS lacks is only bytes. */
const ItemFormat *attribute_format(const char *name);

/* What follows the opcode. A switch has its padding first. */
const ItemFormat *operand_formats(Opcode opcode, bool is_wide);

/* NULL if the tag has none. */
const Variant *variant_of(const ItemFormat *tag, uint64_t value);
