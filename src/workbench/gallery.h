/* The perspective that the window starts with, and comes back to. */
#pragma once

#include "workbench/page.h"

MUST_CHECK Perspective *gallery_new(const char *jdk, const PictureOptions *options, Choice *choice,
                                    Error *error);

/* For when it is shown again: it lists the recent files anew. */
void gallery_return(Perspective *perspective);

/* In place of the one that the user chose last. */
void gallery_show_course(Perspective *perspective, Course course);
