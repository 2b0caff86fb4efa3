/* Fetch, dispatch, execute (JVMS 6.5). Every helper is inlined, so the whole of it is one loop in which the
 * Registers really are registers. Calls from Java to Java stay inside that loop. */
#include "vm/interpreter/interpreter.h"

#include "vm/interpreter/call_instructions.h"
#include "vm/interpreter/link.h"
#include "vm/interpreter/unwind.h"
#include "vm/threads/orders.h"

static ALWAYS_INLINE Outcome execute(Registers *r, uint8_t operation) {
    const Instruction *ip = r->ip;
    switch (operation) {
    /* Constants and local slots */
    case OP_nop: return next(r);
    case DO_PUSH: return replace(r, 0, ip->value, 1);
    case DO_PUSH_WIDE: return replace(r, 0, ip->value, 2);
    case DO_PUSH_OBJECT: return replace(r, 0, slot_ref(*ip->object), 1);
    case DO_LOAD: return replace(r, 0, r->locals[ip->operand], 1);
    case DO_LOAD_WIDE: return replace(r, 0, r->locals[ip->operand], 2);
    case DO_STORE: return store_local(r, 1);
    case DO_STORE_WIDE: return store_local(r, 2);
    case OP_iinc: return increment_local(r);

    /* The operand stack */
    case OP_pop: return drop(r, 1);
    case OP_pop2: return drop(r, 2);
    case OP_dup: return duplicate(r, 1, 0);
    case OP_dup_x1: return duplicate(r, 1, 1);
    case OP_dup_x2: return duplicate(r, 1, 2);
    case OP_dup2: return duplicate(r, 2, 0);
    case OP_dup2_x1: return duplicate(r, 2, 1);
    case OP_dup2_x2: return duplicate(r, 2, 2);
    case OP_swap: return swap(r);

    /* Arithmetic on ints */
    case OP_iadd: return give_int(r, 2, INT_A + INT_B);
    case OP_isub: return give_int(r, 2, INT_A - INT_B);
    case OP_imul: return give_int(r, 2, INT_A * INT_B);
    case OP_iand: return give_int(r, 2, INT_A & INT_B);
    case OP_ior: return give_int(r, 2, INT_A | INT_B);
    case OP_ixor: return give_int(r, 2, INT_A ^ INT_B);
    case OP_idiv: return divide_ints(r, java_idiv);
    case OP_irem: return divide_ints(r, java_irem);
    case OP_ineg: return give_int(r, 1, 0 - INT_B);
    case OP_ishl: return give_int(r, 2, INT_A << INT_B % 32);
    case OP_ishr: return give_int(r, 2, peek(r, 2).i >> INT_B % 32);
    case OP_iushr: return give_int(r, 2, INT_A >> INT_B % 32);

    /* Arithmetic on longs */
    case OP_ladd: return give_long(r, 4, LONG_A + LONG_B);
    case OP_lsub: return give_long(r, 4, LONG_A - LONG_B);
    case OP_lmul: return give_long(r, 4, LONG_A * LONG_B);
    case OP_land: return give_long(r, 4, LONG_A & LONG_B);
    case OP_lor: return give_long(r, 4, LONG_A | LONG_B);
    case OP_lxor: return give_long(r, 4, LONG_A ^ LONG_B);
    case OP_ldiv: return divide_longs(r, java_ldiv);
    case OP_lrem: return divide_longs(r, java_lrem);
    case OP_lneg: return give_long(r, 2, 0 - LONG_B);
    case OP_lshl: return give_long(r, 3, peek(r, 3).bits << INT_B % 64);
    case OP_lshr: return give_long(r, 3, peek(r, 3).l >> INT_B % 64);
    case OP_lushr: return give_long(r, 3, peek(r, 3).bits >> INT_B % 64);
    case OP_lcmp: return give_int(r, 4, java_lcmp(peek(r, 4).l, peek(r, 2).l));

    /* Arithmetic on floats */
    case OP_fadd: return give_float(r, 2, FLOAT_A + FLOAT_B);
    case OP_fsub: return give_float(r, 2, FLOAT_A - FLOAT_B);
    case OP_fmul: return give_float(r, 2, FLOAT_A * FLOAT_B);
    case OP_fdiv: return give_float(r, 2, FLOAT_A / FLOAT_B);
    case OP_frem: return give_float(r, 2, fmodf(FLOAT_A, FLOAT_B));
    case OP_fneg: return give_float(r, 1, -FLOAT_B);
    case OP_fcmpl: return give_int(r, 2, java_dcmp(FLOAT_A, FLOAT_B, -1));
    case OP_fcmpg: return give_int(r, 2, java_dcmp(FLOAT_A, FLOAT_B, 1));

    /* Arithmetic on doubles */
    case OP_dadd: return give_double(r, 4, DOUBLE_A + DOUBLE_B);
    case OP_dsub: return give_double(r, 4, DOUBLE_A - DOUBLE_B);
    case OP_dmul: return give_double(r, 4, DOUBLE_A * DOUBLE_B);
    case OP_ddiv: return give_double(r, 4, DOUBLE_A / DOUBLE_B);
    case OP_drem: return give_double(r, 4, fmod(DOUBLE_A, DOUBLE_B));
    case OP_dneg: return give_double(r, 2, -DOUBLE_B);
    case OP_dcmpl: return give_int(r, 4, java_dcmp(DOUBLE_A, DOUBLE_B, -1));
    case OP_dcmpg: return give_int(r, 4, java_dcmp(DOUBLE_A, DOUBLE_B, 1));

    /* Conversions */
    case OP_i2l: return give_long(r, 1, (int64_t)peek(r, 1).i);
    case OP_i2f: return give_float(r, 1, (float)peek(r, 1).i);
    case OP_i2d: return give_double(r, 1, peek(r, 1).i);
    case OP_l2i: return give_int(r, 2, (uint32_t)LONG_B);
    case OP_l2f: return give_float(r, 2, (float)peek(r, 2).l);
    case OP_l2d: return give_double(r, 2, (double)peek(r, 2).l);
    case OP_f2i: return give_int(r, 1, java_d2i(FLOAT_B));
    case OP_f2l: return give_long(r, 1, java_d2l(FLOAT_B));
    case OP_f2d: return give_double(r, 1, FLOAT_B);
    case OP_d2i: return give_int(r, 2, java_d2i(DOUBLE_B));
    case OP_d2l: return give_long(r, 2, java_d2l(DOUBLE_B));
    case OP_d2f: return give_float(r, 2, (float)DOUBLE_B);
    case OP_i2b: return replace(r, 1, narrow(peek(r, 1), 'B'), 1);
    case OP_i2c: return replace(r, 1, narrow(peek(r, 1), 'C'), 1);
    case OP_i2s: return replace(r, 1, narrow(peek(r, 1), 'S'), 1);

    /* Jumps */
    case OP_ifeq:
    case OP_ifnull: return branch(r, 1, peek(r, 1).i == 0);
    case OP_ifne:
    case OP_ifnonnull: return branch(r, 1, peek(r, 1).i != 0);
    case OP_iflt: return branch(r, 1, peek(r, 1).i < 0);
    case OP_ifge: return branch(r, 1, peek(r, 1).i >= 0);
    case OP_ifgt: return branch(r, 1, peek(r, 1).i > 0);
    case OP_ifle: return branch(r, 1, peek(r, 1).i <= 0);
    case OP_if_icmpeq:
    case OP_if_acmpeq: return branch(r, 2, peek(r, 2).i == peek(r, 1).i);
    case OP_if_icmpne:
    case OP_if_acmpne: return branch(r, 2, peek(r, 2).i != peek(r, 1).i);
    case OP_if_icmplt: return branch(r, 2, peek(r, 2).i < peek(r, 1).i);
    case OP_if_icmpge: return branch(r, 2, peek(r, 2).i >= peek(r, 1).i);
    case OP_if_icmpgt: return branch(r, 2, peek(r, 2).i > peek(r, 1).i);
    case OP_if_icmple: return branch(r, 2, peek(r, 2).i <= peek(r, 1).i);
    case OP_goto: return jump(r, ip->target);
    case OP_jsr: return jump_to_subroutine(r);
    case OP_ret: return jump(r, method_instruction_at(r->frame->method, (uint32_t)r->locals[ip->operand].i));
    case OP_tableswitch: return table_switch(r);
    case OP_lookupswitch: return lookup_switch(r);

    /* Arrays */
    case OP_baload: return load_element(r, 'B');
    case OP_caload: return load_element(r, 'C');
    case OP_saload: return load_element(r, 'S');
    case OP_iaload:
    case OP_faload:
    case OP_aaload: return load_element(r, 'I');
    case OP_laload:
    case OP_daload: return load_element(r, 'J');
    case OP_bastore: return store_element(r, 'B');
    case OP_castore:
    case OP_sastore: return store_element(r, 'S');
    case OP_iastore:
    case OP_fastore: return store_element(r, 'I');
    case OP_lastore:
    case OP_dastore: return store_element(r, 'J');
    case OP_aastore: return store_element(r, 'L');
    case OP_arraylength: return get_length(r);
    case OP_newarray:
    case OP_anewarray: return new_array(r);
    case OP_multianewarray: return new_multi_array(r);

    /* Objects and their fields */
    case OP_new: return new_instance(r);
    case DO_GET_BYTE: return get_field(r, 'B');
    case DO_GET_CHAR: return get_field(r, 'C');
    case DO_GET_SHORT: return get_field(r, 'S');
    case DO_GET_WORD: return get_field(r, 'I');
    case DO_GET_WIDE: return get_field(r, 'J');
    case DO_PUT_NARROW: return put_any(r, peek(r, 2).ref, 1);
    case DO_PUT_WORD: return put_field(r, 'I');
    case DO_PUT_REF: return put_field(r, 'L');
    case DO_PUT_WIDE: return put_field(r, 'J');
    case DO_GET_STATIC_NARROW: return get_narrow_static(r);
    case DO_GET_STATIC_WORD: return get_static(r, 'I');
    case DO_GET_STATIC_WIDE: return get_static(r, 'J');
    case DO_PUT_STATIC: return put_any(r, ip->class->mirror, 0);
    case OP_checkcast: return check_cast(r);
    case OP_instanceof: return instance_of(r);
    case OP_monitorenter: return use_monitor(r, true);
    case OP_monitorexit: return use_monitor(r, false);
    case OP_athrow: return throw_top(r);

    /* Calls and returns */
    case OP_invokestatic: return invoke(r, ip->method, call_arguments(r));
    case DO_INVOKE_FIXED: return invoke_fixed(r);
    case OP_invokevirtual: return invoke_virtual(r);
    case OP_invokeinterface: return invoke_interface(r);
    case DO_INVOKE_LINKED: return invoke_linked(r);
    case OP_return: return leave(r, (Slot){0}, 0);
    case DO_RETURN_NARROW: return leave(r, narrow(peek(r, 1), ip->type), 1);
    case OP_ireturn:
    case OP_freturn:
    case OP_areturn: return leave(r, peek(r, 1), 1);
    case OP_lreturn:
    case OP_dreturn: return leave(r, peek(r, 2), 2);

    case DO_LINK: return UNLINKED;
    default: __builtin_unreachable();
    }
}

/* What there is to see to between two instructions. False if the thread has been stopped, and no frame
 * handles that. */
static bool attend(Thread *thread) {
    const Vm *vm = thread->vm;
    scheduler_attend(thread, thread->frame->mode == MODE_HOUSEKEEPING);
    if (!thread_obey(thread) && !unwind(thread)) return false;
    if (thread->frame->is_stepped && vm->tracer.step_count >= vm->tracer.deadline)
        step_announce_instruction(thread);
    return true;
}

/* The fuel has run out just before an instruction. Afterwards there is enough for at least that one. */
static ALWAYS_INLINE bool look_up(Registers *r) {
    save(r);
    if (!attend(r->thread)) return false;
    restore(r);
    r->fuel = r->fuel_granted = MAX(r->fuel, 1);
    return true;
}

bool interpret(Thread *thread, Slot *result) {
    Registers registers = {.thread = thread, .vm = thread->vm}, *r = &registers;
    restore(r);
    for (;;) {
        if (G_UNLIKELY(r->fuel == 0) && !look_up(r)) break;
        r->fuel--;
        uint8_t operation = r->ip->operation;
        Outcome outcome;
        while (G_UNLIKELY((outcome = execute(r, operation)) == UNLINKED)) {
            save(r);
            operation = instruction_link(thread);
            restore(r);
            if (thread->exception) {
                outcome = THROWN;
                break;
            }
        }
        if (G_LIKELY(outcome == GO_ON)) continue;
        if (outcome == RETURNED || !unwind(thread)) break;
        restore(r);
    }
    *result = *thread->frame->top;
    return !thread->exception;
}
