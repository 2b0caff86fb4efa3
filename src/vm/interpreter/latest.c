#include "vm/interpreter/latest.h"

static bool sets_latest(uint8_t operation) {
    switch (operation) {
    case OP_dadd:
    case OP_dsub:
    case OP_dmul:
    case OP_ddiv:
    case OP_dneg:
    case OP_i2d:
    case OP_l2d:
    case OP_f2d:
    case OP_daload:
    case DO_GET_DOUBLE:
    case DO_GET_STATIC_DOUBLE: return true;
    default: return false;
    }
}

/* These two give 0 if there is no such handler. */
static uint16_t with_latest_first(uint16_t operation) {
    switch (operation) {
    case OP_dadd: return DO_LATEST_DADD;
    case OP_dsub: return DO_LATEST_DSUB;
    case OP_dmul: return DO_LATEST_DMUL;
    case OP_ddiv: return DO_LATEST_DDIV;
    default: return 0;
    }
}

static uint16_t with_latest_last(uint16_t operation) {
    switch (operation) {
    case OP_dadd: return DO_DADD_LATEST;
    case OP_dsub: return DO_DSUB_LATEST;
    case OP_dmul: return DO_DMUL_LATEST;
    case OP_ddiv: return DO_DDIV_LATEST;
    case OP_dastore: return DO_DASTORE_LATEST;
    case DO_PUT_WIDE: return DO_PUT_LATEST;
    default: return 0;
    }
}

void latest_use(const Instruction *before, Instruction *instruction) {
    if (!sets_latest(before->operation)) return;
    uint16_t handler = instruction->handler, operation = handler % WITH_CONSTANT;
    if (with_latest_first(operation) && instruction->a == before->to) {
        instruction->handler = with_latest_first(operation) + (handler - operation);
    } else if (with_latest_last(handler) && instruction->b == before->to) {
        instruction->handler = with_latest_last(handler);
    }
}
