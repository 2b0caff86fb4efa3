/* One frame of the JVM stack (JVMS 2.6), in as much detail as there is room for. */
#pragma once

#include "ui/widgets/widgets.h"

typedef enum {
    FRAME_TITLE,  /* one line, with the arguments */
    FRAME_LOCALS, /* local variables too */
    FRAME_SLOTS,  /* and the operand stack */
    FRAME_WHOLE,  /* dynamic link and return address too */
} FrameDetail;

typedef struct {
    const ModelFrame *frame;
    FrameDetail detail;
    float size;    /* 1, or more to draw it large */
    bool is_tight; /* the panel is low */
} FrameCard;

#define FRAME_TITLE_HEIGHT 32.0F

Key frame_key(const Scene *scene, const ModelFrame *frame);
float frame_card_height(const Scene *scene, FrameCard card, float width);

/* How far down the card its operand stack ends. */
float frame_card_operands_end(const Scene *scene, FrameCard card, float width);

void draw_frame_card(Scene *scene, Rect rect, FrameCard card);
