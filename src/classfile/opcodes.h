/* Every instruction of the JVM (JVMS 6.5), defined once: its name, its byte, the form of its operands, and
 * what it does to the operand stack.
 *
 * The last reads "popped>pushed", with the top of the stack on the right. I, J, F, D and L are the letters of
 * descriptors, and R is a return address. A small letter is one slot of any type. "*" means that the
 * operands decide. */
#pragma once

/* clang-format off */
#define OPCODES(X) \
    X(nop,             0x00, NONE,             ">") \
    X(aconst_null,     0x01, NONE,             ">L") \
    X(iconst_m1,       0x02, NONE,             ">I") \
    X(iconst_0,        0x03, NONE,             ">I") \
    X(iconst_1,        0x04, NONE,             ">I") \
    X(iconst_2,        0x05, NONE,             ">I") \
    X(iconst_3,        0x06, NONE,             ">I") \
    X(iconst_4,        0x07, NONE,             ">I") \
    X(iconst_5,        0x08, NONE,             ">I") \
    X(lconst_0,        0x09, NONE,             ">J") \
    X(lconst_1,        0x0a, NONE,             ">J") \
    X(fconst_0,        0x0b, NONE,             ">F") \
    X(fconst_1,        0x0c, NONE,             ">F") \
    X(fconst_2,        0x0d, NONE,             ">F") \
    X(dconst_0,        0x0e, NONE,             ">D") \
    X(dconst_1,        0x0f, NONE,             ">D") \
    X(bipush,          0x10, BYTE,             ">I") \
    X(sipush,          0x11, SHORT,            ">I") \
    X(ldc,             0x12, CONSTANT_BYTE,    "*") \
    X(ldc_w,           0x13, CONSTANT,         "*") \
    X(ldc2_w,          0x14, CONSTANT,         "*") \
    X(iload,           0x15, LOCAL,            ">I") \
    X(lload,           0x16, LOCAL,            ">J") \
    X(fload,           0x17, LOCAL,            ">F") \
    X(dload,           0x18, LOCAL,            ">D") \
    X(aload,           0x19, LOCAL,            ">L") \
    X(iload_0,         0x1a, NONE,             ">I") \
    X(iload_1,         0x1b, NONE,             ">I") \
    X(iload_2,         0x1c, NONE,             ">I") \
    X(iload_3,         0x1d, NONE,             ">I") \
    X(lload_0,         0x1e, NONE,             ">J") \
    X(lload_1,         0x1f, NONE,             ">J") \
    X(lload_2,         0x20, NONE,             ">J") \
    X(lload_3,         0x21, NONE,             ">J") \
    X(fload_0,         0x22, NONE,             ">F") \
    X(fload_1,         0x23, NONE,             ">F") \
    X(fload_2,         0x24, NONE,             ">F") \
    X(fload_3,         0x25, NONE,             ">F") \
    X(dload_0,         0x26, NONE,             ">D") \
    X(dload_1,         0x27, NONE,             ">D") \
    X(dload_2,         0x28, NONE,             ">D") \
    X(dload_3,         0x29, NONE,             ">D") \
    X(aload_0,         0x2a, NONE,             ">L") \
    X(aload_1,         0x2b, NONE,             ">L") \
    X(aload_2,         0x2c, NONE,             ">L") \
    X(aload_3,         0x2d, NONE,             ">L") \
    X(iaload,          0x2e, NONE,             "LI>I") \
    X(laload,          0x2f, NONE,             "LI>J") \
    X(faload,          0x30, NONE,             "LI>F") \
    X(daload,          0x31, NONE,             "LI>D") \
    X(aaload,          0x32, NONE,             "LI>L") \
    X(baload,          0x33, NONE,             "LI>I") \
    X(caload,          0x34, NONE,             "LI>I") \
    X(saload,          0x35, NONE,             "LI>I") \
    X(istore,          0x36, LOCAL,            "I>") \
    X(lstore,          0x37, LOCAL,            "J>") \
    X(fstore,          0x38, LOCAL,            "F>") \
    X(dstore,          0x39, LOCAL,            "D>") \
    X(astore,          0x3a, LOCAL,            "L>") \
    X(istore_0,        0x3b, NONE,             "I>") \
    X(istore_1,        0x3c, NONE,             "I>") \
    X(istore_2,        0x3d, NONE,             "I>") \
    X(istore_3,        0x3e, NONE,             "I>") \
    X(lstore_0,        0x3f, NONE,             "J>") \
    X(lstore_1,        0x40, NONE,             "J>") \
    X(lstore_2,        0x41, NONE,             "J>") \
    X(lstore_3,        0x42, NONE,             "J>") \
    X(fstore_0,        0x43, NONE,             "F>") \
    X(fstore_1,        0x44, NONE,             "F>") \
    X(fstore_2,        0x45, NONE,             "F>") \
    X(fstore_3,        0x46, NONE,             "F>") \
    X(dstore_0,        0x47, NONE,             "D>") \
    X(dstore_1,        0x48, NONE,             "D>") \
    X(dstore_2,        0x49, NONE,             "D>") \
    X(dstore_3,        0x4a, NONE,             "D>") \
    X(astore_0,        0x4b, NONE,             "L>") \
    X(astore_1,        0x4c, NONE,             "L>") \
    X(astore_2,        0x4d, NONE,             "L>") \
    X(astore_3,        0x4e, NONE,             "L>") \
    X(iastore,         0x4f, NONE,             "LII>") \
    X(lastore,         0x50, NONE,             "LIJ>") \
    X(fastore,         0x51, NONE,             "LIF>") \
    X(dastore,         0x52, NONE,             "LID>") \
    X(aastore,         0x53, NONE,             "LIL>") \
    X(bastore,         0x54, NONE,             "LII>") \
    X(castore,         0x55, NONE,             "LII>") \
    X(sastore,         0x56, NONE,             "LII>") \
    X(pop,             0x57, NONE,             "a>") \
    X(pop2,            0x58, NONE,             "ab>") \
    X(dup,             0x59, NONE,             "a>aa") \
    X(dup_x1,          0x5a, NONE,             "ab>bab") \
    X(dup_x2,          0x5b, NONE,             "abc>cabc") \
    X(dup2,            0x5c, NONE,             "ab>abab") \
    X(dup2_x1,         0x5d, NONE,             "abc>bcabc") \
    X(dup2_x2,         0x5e, NONE,             "abcd>cdabcd") \
    X(swap,            0x5f, NONE,             "ab>ba") \
    X(iadd,            0x60, NONE,             "II>I") \
    X(ladd,            0x61, NONE,             "JJ>J") \
    X(fadd,            0x62, NONE,             "FF>F") \
    X(dadd,            0x63, NONE,             "DD>D") \
    X(isub,            0x64, NONE,             "II>I") \
    X(lsub,            0x65, NONE,             "JJ>J") \
    X(fsub,            0x66, NONE,             "FF>F") \
    X(dsub,            0x67, NONE,             "DD>D") \
    X(imul,            0x68, NONE,             "II>I") \
    X(lmul,            0x69, NONE,             "JJ>J") \
    X(fmul,            0x6a, NONE,             "FF>F") \
    X(dmul,            0x6b, NONE,             "DD>D") \
    X(idiv,            0x6c, NONE,             "II>I") \
    X(ldiv,            0x6d, NONE,             "JJ>J") \
    X(fdiv,            0x6e, NONE,             "FF>F") \
    X(ddiv,            0x6f, NONE,             "DD>D") \
    X(irem,            0x70, NONE,             "II>I") \
    X(lrem,            0x71, NONE,             "JJ>J") \
    X(frem,            0x72, NONE,             "FF>F") \
    X(drem,            0x73, NONE,             "DD>D") \
    X(ineg,            0x74, NONE,             "I>I") \
    X(lneg,            0x75, NONE,             "J>J") \
    X(fneg,            0x76, NONE,             "F>F") \
    X(dneg,            0x77, NONE,             "D>D") \
    X(ishl,            0x78, NONE,             "II>I") \
    X(lshl,            0x79, NONE,             "JI>J") \
    X(ishr,            0x7a, NONE,             "II>I") \
    X(lshr,            0x7b, NONE,             "JI>J") \
    X(iushr,           0x7c, NONE,             "II>I") \
    X(lushr,           0x7d, NONE,             "JI>J") \
    X(iand,            0x7e, NONE,             "II>I") \
    X(land,            0x7f, NONE,             "JJ>J") \
    X(ior,             0x80, NONE,             "II>I") \
    X(lor,             0x81, NONE,             "JJ>J") \
    X(ixor,            0x82, NONE,             "II>I") \
    X(lxor,            0x83, NONE,             "JJ>J") \
    X(iinc,            0x84, INCREMENT,        ">") \
    X(i2l,             0x85, NONE,             "I>J") \
    X(i2f,             0x86, NONE,             "I>F") \
    X(i2d,             0x87, NONE,             "I>D") \
    X(l2i,             0x88, NONE,             "J>I") \
    X(l2f,             0x89, NONE,             "J>F") \
    X(l2d,             0x8a, NONE,             "J>D") \
    X(f2i,             0x8b, NONE,             "F>I") \
    X(f2l,             0x8c, NONE,             "F>J") \
    X(f2d,             0x8d, NONE,             "F>D") \
    X(d2i,             0x8e, NONE,             "D>I") \
    X(d2l,             0x8f, NONE,             "D>J") \
    X(d2f,             0x90, NONE,             "D>F") \
    X(i2b,             0x91, NONE,             "I>I") \
    X(i2c,             0x92, NONE,             "I>I") \
    X(i2s,             0x93, NONE,             "I>I") \
    X(lcmp,            0x94, NONE,             "JJ>I") \
    X(fcmpl,           0x95, NONE,             "FF>I") \
    X(fcmpg,           0x96, NONE,             "FF>I") \
    X(dcmpl,           0x97, NONE,             "DD>I") \
    X(dcmpg,           0x98, NONE,             "DD>I") \
    X(ifeq,            0x99, BRANCH,           "I>") \
    X(ifne,            0x9a, BRANCH,           "I>") \
    X(iflt,            0x9b, BRANCH,           "I>") \
    X(ifge,            0x9c, BRANCH,           "I>") \
    X(ifgt,            0x9d, BRANCH,           "I>") \
    X(ifle,            0x9e, BRANCH,           "I>") \
    X(if_icmpeq,       0x9f, BRANCH,           "II>") \
    X(if_icmpne,       0xa0, BRANCH,           "II>") \
    X(if_icmplt,       0xa1, BRANCH,           "II>") \
    X(if_icmpge,       0xa2, BRANCH,           "II>") \
    X(if_icmpgt,       0xa3, BRANCH,           "II>") \
    X(if_icmple,       0xa4, BRANCH,           "II>") \
    X(if_acmpeq,       0xa5, BRANCH,           "LL>") \
    X(if_acmpne,       0xa6, BRANCH,           "LL>") \
    X(goto,            0xa7, BRANCH,           ">") \
    X(jsr,             0xa8, BRANCH,           ">R") \
    X(ret,             0xa9, LOCAL,            ">") \
    X(tableswitch,     0xaa, SWITCH,           "I>") \
    X(lookupswitch,    0xab, SWITCH,           "I>") \
    X(ireturn,         0xac, NONE,             "I>") \
    X(lreturn,         0xad, NONE,             "J>") \
    X(freturn,         0xae, NONE,             "F>") \
    X(dreturn,         0xaf, NONE,             "D>") \
    X(areturn,         0xb0, NONE,             "L>") \
    X(return,          0xb1, NONE,             ">") \
    X(getstatic,       0xb2, FIELD,            "*") \
    X(putstatic,       0xb3, FIELD,            "*") \
    X(getfield,        0xb4, FIELD,            "*") \
    X(putfield,        0xb5, FIELD,            "*") \
    X(invokevirtual,   0xb6, METHOD,           "*") \
    X(invokespecial,   0xb7, METHOD,           "*") \
    X(invokestatic,    0xb8, METHOD,           "*") \
    X(invokeinterface, 0xb9, INTERFACE_METHOD, "*") \
    X(invokedynamic,   0xba, CALL_SITE,        "*") \
    X(new,             0xbb, CLASS,            ">L") \
    X(newarray,        0xbc, ARRAY_TYPE,       "I>L") \
    X(anewarray,       0xbd, CLASS,            "I>L") \
    X(arraylength,     0xbe, NONE,             "L>I") \
    X(athrow,          0xbf, NONE,             "L>") \
    X(checkcast,       0xc0, CLASS,            "L>L") \
    X(instanceof,      0xc1, CLASS,            "L>I") \
    X(monitorenter,    0xc2, NONE,             "L>") \
    X(monitorexit,     0xc3, NONE,             "L>") \
    X(wide,            0xc4, WIDE,             ">") \
    X(multianewarray,  0xc5, DIMENSIONS,       "*") \
    X(ifnull,          0xc6, BRANCH,           "L>") \
    X(ifnonnull,       0xc7, BRANCH,           "L>") \
    X(goto_w,          0xc8, BRANCH_WIDE,      ">") \
    X(jsr_w,           0xc9, BRANCH_WIDE,      ">R")
/* clang-format on */

#define AS_OPCODE(name, byte, operands, stack) OP_##name = (byte),
typedef enum { OPCODES(AS_OPCODE) OPCODE_COUNT } Opcode;
#undef AS_OPCODE

typedef enum {
    OPERANDS_NONE,
    OPERANDS_BYTE,
    OPERANDS_SHORT,
    OPERANDS_LOCAL,
    OPERANDS_INCREMENT,
    OPERANDS_BRANCH,
    OPERANDS_BRANCH_WIDE,
    OPERANDS_SWITCH,
    OPERANDS_ARRAY_TYPE,
    OPERANDS_WIDE,
    /* The rest begin with an index into the constant pool. */
    OPERANDS_CONSTANT_BYTE,
    OPERANDS_CONSTANT,
    OPERANDS_FIELD,
    OPERANDS_METHOD,
    OPERANDS_INTERFACE_METHOD,
    OPERANDS_CALL_SITE,
    OPERANDS_CLASS,
    OPERANDS_DIMENSIONS,
} OperandForm;

typedef struct {
    const char *name;
    OperandForm operands;
    const char *stack;
} OpcodeInfo;

extern const OpcodeInfo opcode_info[OPCODE_COUNT];
