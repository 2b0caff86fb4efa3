/* How the tables of this folder are written. A table's count is the number before it. */
#pragma once

#include "model/class_file/grammar.h"

/* clang-format off */
#define ITEMS(...)                     ((const ItemFormat[]){__VA_ARGS__, {0}})
#define U1(name, help)                 {name, FORM_NUMBER, 1, help, {0}}
#define U2(name, help)                 {name, FORM_NUMBER, 2, help, {0}}
#define U4(name, help)                 {name, FORM_NUMBER, 4, help, {0}}
#define PC(name, help)                 {name, FORM_PC, 2, help, {0}}
#define INDEX(name, kinds, help)       {name, FORM_CONSTANT, 2, help, {.tags = (kinds)}}
#define UTF8(name, help)               INDEX(name, TAG_BIT(UTF8), help)
#define FLAGS(name, names)             {name, FORM_FLAGS, 2, FLAGS_HELP, {.flags = (names)}}
#define TAG(name, choices, help)       {name, FORM_TAG, 1, help, {.variants = (choices)}}
#define GROUP(name, help, ...)         {name, FORM_GROUP, 0, help, {ITEMS(__VA_ARGS__)}}
#define ROWS(name, help, ...)          {name, FORM_TABLE, 0, help, {ITEMS(__VA_ARGS__)}}
#define TABLE(count, name, help, ...)  U2(count, COUNT_HELP), ROWS(name, help, __VA_ARGS__)
/* clang-format on */

#define COUNT_HELP N_("How many rows the next table has.")
#define FLAGS_HELP N_("Each bit stands for a modifier, such as public or final.")
#define NAME_HELP N_("The name, as an index into the constant pool.")
#define DESCRIPTOR_HELP                                                                                   \
    N_("The type as a descriptor: I is int, [ an array, L…; a class, and (…)V a method that returns " \
       "nothing.")

#define MEMBER_TAGS (TAG_BIT(FIELDREF) | TAG_BIT(METHODREF) | TAG_BIT(INTERFACE_METHODREF))
#define NUMBER_TAGS (TAG_BIT(INTEGER) | TAG_BIT(FLOAT) | TAG_BIT(LONG) | TAG_BIT(DOUBLE))
#define LOADABLE_TAGS                                                                                 \
    (NUMBER_TAGS | TAG_BIT(CLASS) | TAG_BIT(STRING) | TAG_BIT(METHOD_HANDLE) | TAG_BIT(METHOD_TYPE) | \
     TAG_BIT(DYNAMIC))

extern const ItemFormat attribute_header[];

#define ATTRIBUTES                                                                                          \
    TABLE(                                                                                                  \
        "attributes_count", "attributes",                                                                   \
        N_("Further facts, each with a name and a length, so that a JVM can skip those it does not know."), \
        {"attribute_info", FORM_ATTRIBUTE, 0, NULL, {attribute_header}})
