#include "model/code/glossary.h"

/* Each entry speaks for the opcodes from its own up to the next entry's. */
static const struct {
    Opcode first;
    const char *text;
} opcodes[] = {
    {OP_nop, N_("Does nothing.")},
    {OP_aconst_null, N_("Pushes the null reference.")},
    {OP_iconst_m1, N_("Pushes an int from -1 to 5. The value is part of the opcode, so one byte is enough.")},
    {OP_lconst_0, N_("Pushes the long 0 or 1, which takes two slots.")},
    {OP_fconst_0, N_("Pushes the float 0, 1 or 2.")},
    {OP_dconst_0, N_("Pushes the double 0 or 1, which takes two slots.")},
    {OP_bipush, N_("Pushes an int from -128 to 127, which stands in the next byte of the code.")},
    {OP_sipush, N_("Pushes an int from -32768 to 32767, which stands in the next two bytes of the code.")},
    {OP_ldc, N_("Pushes a constant of one slot from the constant pool, such as an int, a float, a String or "
                "a Class.")},
    {OP_ldc_w,
     N_("Pushes a constant of one slot from the constant pool, as ldc does, but by a two-byte index.")},
    {OP_ldc2_w, N_("Pushes a long or a double from the constant pool.")},
    {OP_iload,
     N_("Pushes a copy of an int from a local slot. Booleans, bytes, chars and shorts are ints here.")},
    {OP_lload, N_("Pushes a copy of a long from two local slots.")},
    {OP_fload, N_("Pushes a copy of a float from a local slot.")},
    {OP_dload, N_("Pushes a copy of a double from two local slots.")},
    {OP_aload, N_("Pushes a copy of a reference from a local slot. The object itself is not copied.")},
    {OP_iaload, N_("Pops an array and an index, checks the index, and pushes that element.")},
    {OP_baload,
     N_("Pops an array of a small type and an index, checks the index, and pushes that element as an int.")},
    {OP_istore, N_("Pops an int into a local slot. Booleans, bytes, chars and shorts are ints here.")},
    {OP_lstore, N_("Pops a long into two local slots.")},
    {OP_fstore, N_("Pops a float into a local slot.")},
    {OP_dstore, N_("Pops a double into two local slots.")},
    {OP_astore, N_("Pops a reference into a local slot. The object itself is not copied.")},
    {OP_iastore, N_("Pops an array, an index and a value, checks the index, and stores the value there.")},
    {OP_aastore,
     N_("Pops an array, an index and a reference, checks the index and the object's type, and stores it.")},
    {OP_bastore,
     N_("Pops an array, an index and an int, checks the index, and stores the int's low bits there.")},
    {OP_pop, N_("Discards the top slot of the operand stack, such as a result that nobody uses.")},
    {OP_pop2,
     N_("Discards the top two slots of the operand stack: two small values, or a long or a double.")},
    {OP_dup, N_("Pushes a copy of the top slot of the operand stack.")},
    {OP_dup_x1, N_("Puts a copy of the top slot under the slot below it.")},
    {OP_dup_x2, N_("Puts a copy of the top slot under the two slots below it.")},
    {OP_dup2, N_("Pushes a copy of the top two slots: two small values, or a long or a double.")},
    {OP_dup2_x1, N_("Puts a copy of the top two slots under the slot below them.")},
    {OP_dup2_x2, N_("Puts a copy of the top two slots under the two slots below them.")},
    {OP_swap, N_("Swaps the top two slots of the operand stack.")},
    {OP_iadd, N_("Pops two integers and pushes their sum, which wraps around if it is too large.")},
    {OP_fadd, N_("Pops two floating-point numbers and pushes their sum, rounded to the nearest.")},
    {OP_isub, N_("Pops two integers and pushes their difference, which wraps around if it is too large.")},
    {OP_fsub, N_("Pops two floating-point numbers and pushes their difference, rounded to the nearest.")},
    {OP_imul, N_("Pops two integers and pushes their product, which wraps around if it is too large.")},
    {OP_fmul, N_("Pops two floating-point numbers and pushes their product, rounded to the nearest.")},
    {OP_idiv,
     N_("Pops two integers and pushes their quotient, rounded towards zero. Dividing by zero throws.")},
    {OP_fdiv, N_("Pops two floating-point numbers and pushes their quotient. Dividing by zero gives Infinity "
                 "or NaN.")},
    {OP_irem,
     N_("Pops two integers and pushes the remainder, with the sign of the first. Dividing by zero throws.")},
    {OP_frem, N_("Pops two floating-point numbers and pushes the remainder, with the sign of the first.")},
    {OP_ineg, N_("Pops a number and pushes it with the opposite sign. The smallest int or long has no "
                 "opposite, and stays as it is.")},
    {OP_ishl, N_("Pops an integer and a distance, and pushes the integer with its bits shifted left (<<).")},
    {OP_ishr, N_("Pops an integer and a distance, and shifts its bits right, keeping the sign (>>).")},
    {OP_iushr, N_("Pops an integer and a distance, and shifts its bits right, filling with zeros (>>>).")},
    {OP_iand, N_("Pops two integers and pushes the bits that are set in both (&).")},
    {OP_ior, N_("Pops two integers and pushes the bits that are set in either (|).")},
    {OP_ixor, N_("Pops two integers and pushes the bits that are set in exactly one (^).")},
    {OP_iinc, N_("Adds a constant to the int in a local slot, without using the operand stack.")},
    {OP_i2l, N_("Widens an int to a long.")},
    {OP_i2f, N_("Converts an int to the nearest float.")},
    {OP_i2d, N_("Converts an int to a double, which holds it exactly.")},
    {OP_l2i, N_("Narrows a long to an int by keeping its low 32 bits.")},
    {OP_l2f, N_("Converts a long to the nearest floating-point number.")},
    {OP_f2i, N_("Converts a float to an integer by cutting off the fraction. NaN becomes 0, and what is out "
                "of range the nearest limit.")},
    {OP_f2d, N_("Widens a float to a double.")},
    {OP_d2i, N_("Converts a double to an integer by cutting off the fraction. NaN becomes 0, and what is out "
                "of range the nearest limit.")},
    {OP_d2f, N_("Rounds a double to the nearest float.")},
    {OP_i2b, N_("Keeps the low 8 bits of an int, with their sign: a cast to byte.")},
    {OP_i2c, N_("Keeps the low 16 bits of an int, without a sign: a cast to char.")},
    {OP_i2s, N_("Keeps the low 16 bits of an int, with their sign: a cast to short.")},
    {OP_lcmp, N_("Pops two longs and pushes -1, 0 or 1 as the first is less, equal or greater.")},
    {OP_fcmpl, N_("Pops two numbers and pushes -1, 0 or 1 as the first is less, equal or greater. "
                  "For NaN the l form pushes -1 and the g form 1.")},
    {OP_ifeq, N_("Pops an int, and jumps if it is 0, which also stands for false.")},
    {OP_ifne, N_("Pops an int, and jumps if it is not 0, which also stands for true.")},
    {OP_iflt, N_("Pops an int, and jumps if it is less than 0.")},
    {OP_ifge, N_("Pops an int, and jumps if it is 0 or more.")},
    {OP_ifgt, N_("Pops an int, and jumps if it is greater than 0.")},
    {OP_ifle, N_("Pops an int, and jumps if it is 0 or less.")},
    {OP_if_icmpeq, N_("Pops two ints, and jumps if they are equal.")},
    {OP_if_icmpne, N_("Pops two ints, and jumps if they differ.")},
    {OP_if_icmplt, N_("Pops two ints, and jumps if the first is less than the second.")},
    {OP_if_icmpge, N_("Pops two ints, and jumps if the first is greater than or equal to the second.")},
    {OP_if_icmpgt, N_("Pops two ints, and jumps if the first is greater than the second.")},
    {OP_if_icmple, N_("Pops two ints, and jumps if the first is less than or equal to the second.")},
    {OP_if_acmpeq, N_("Pops two references, and jumps if they lead to the very same object.")},
    {OP_if_acmpne, N_("Pops two references, and jumps unless they lead to the very same object.")},
    {OP_goto, N_("Always jumps. Loops, else and break are made of it.")},
    {OP_jsr,
     N_("Jumps to a subroutine and pushes the address to return to. Old compilers used it for finally.")},
    {OP_ret, N_("Returns from a subroutine, to the address in a local slot.")},
    {OP_tableswitch,
     N_("Pops an int and jumps by using it as an index into a table: a switch with dense cases.")},
    {OP_lookupswitch,
     N_("Pops an int and jumps by searching a sorted list for it: a switch with sparse cases.")},
    {OP_ireturn, N_("Pops the frame, and pushes its top value onto the caller's operand stack.")},
    {OP_return, N_("Pops the frame of a method that has no result.")},
    {OP_getstatic, N_("Pushes the value of a static field, initializing its class first if need be.")},
    {OP_putstatic, N_("Pops a value into a static field, initializing its class first if need be.")},
    {OP_getfield, N_("Pops a reference, and pushes the value of one of that object's fields.")},
    {OP_putfield, N_("Pops a reference and a value, and stores the value in one of that object's fields.")},
    {OP_invokevirtual, N_("Calls an instance method. The object's own class decides which override runs.")},
    {OP_invokespecial, N_("Calls a constructor, a supertype's method or, in older code, a private one, "
                          "without looking for an override.")},
    {OP_invokestatic, N_("Calls a static method, which has no object and so no “this”.")},
    {OP_invokeinterface,
     N_("Calls a method of an interface. The object's own class decides which code runs.")},
    {OP_invokedynamic,
     N_("Calls code that a bootstrap method picks on first use. Lambdas and string + are made of it.")},
    {OP_new, N_("Allocates an object with every field zero. Its constructor is a separate call.")},
    {OP_newarray, N_("Pops a length, and allocates an array of a primitive type filled with zeros.")},
    {OP_anewarray, N_("Pops a length, and allocates an array of references filled with null.")},
    {OP_arraylength, N_("Pops an array and pushes its length.")},
    {OP_athrow, N_("Pops an exception and throws it: frames are popped until one has a handler for it.")},
    {OP_checkcast, N_("Throws a ClassCastException unless the top reference is null or fits a type.")},
    {OP_instanceof, N_("Pops a reference, and pushes 1 if its object fits a type, otherwise 0.")},
    {OP_monitorenter, N_("Locks an object's monitor: the start of a synchronized block.")},
    {OP_monitorexit, N_("Unlocks an object's monitor: the end of a synchronized block.")},
    {OP_wide, N_("Gives the next instruction two-byte operands, for a slot above 255 or a large increment.")},
    {OP_multianewarray,
     N_("Pops a length for each dimension that is to be made, and allocates an array of arrays.")},
    {OP_ifnull, N_("Pops a reference, and jumps if it is null.")},
    {OP_ifnonnull, N_("Pops a reference, and jumps unless it is null.")},
};

const char *glossary_opcode(Opcode opcode) {
    /* Reading it with zeros for operands tells its general form: iload for iload_1, goto for goto_w. */
    const uint8_t bytes[16] = {opcode};
    Bytecode instruction;
    bool is_read =
        opcode != OP_wide && bytecode_read(&(Code){.bytes = {bytes, sizeof bytes}}, 0, &instruction);
    Opcode general = is_read && instruction.general != OP_ldc ? instruction.general : opcode;

    size_t index = G_N_ELEMENTS(opcodes) - 1;
    while (opcodes[index].first > general) index--;
    return _(opcodes[index].text);
}

const char *glossary_constant(ConstantTag tag) {
    switch (tag) {
    case CONSTANT_UTF8:
        return _("Plain text that other entries point to: a name, a descriptor or a literal's characters.");
    case CONSTANT_INTEGER: return _("An int, for ldc or as the value of a constant field.");
    case CONSTANT_FLOAT: return _("A float, for ldc or as the value of a constant field.");
    case CONSTANT_LONG: return _("A long. It takes up two entries.");
    case CONSTANT_DOUBLE: return _("A double. It takes up two entries.");
    case CONSTANT_CLASS: return _("A class by name. Resolving it loads the class if need be.");
    case CONSTANT_STRING:
        return _("A string literal. Resolving it gives the one String in the string pool with this text.");
    case CONSTANT_FIELDREF:
        return _("A field by class, name and type. Resolving it finds where the field lies.");
    case CONSTANT_METHODREF:
        return _("A method by class, name and descriptor. Resolving it finds the method.");
    case CONSTANT_INTERFACE_METHODREF:
        return _("A method of an interface, by name and descriptor. Resolving it finds the method.");
    case CONSTANT_NAME_AND_TYPE:
        return _("The name and the descriptor of a field or a method, without its class.");
    case CONSTANT_METHOD_HANDLE:
        return _("A method or a field as a value that can be called, such as the body of a lambda.");
    case CONSTANT_METHOD_TYPE: return _("The types of a method's parameters and result, as a value.");
    case CONSTANT_DYNAMIC: return _("A constant that a bootstrap method computes on first use.");
    case CONSTANT_INVOKE_DYNAMIC:
        return _("A call site of invokedynamic, which a bootstrap method links on first use.");
    case CONSTANT_MODULE: return _("A module by name.");
    case CONSTANT_PACKAGE: return _("A package that a module exports or opens.");
    default: return _("Not used: entry 0, or the second half of a long or a double.");
    }
}
