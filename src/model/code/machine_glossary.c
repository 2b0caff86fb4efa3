#include "model/code/machine_glossary.h"

static const NoteWords notes[NOTE_COUNT] = {
    [NOTE_ENTRY] = {N_("method entry"), N_("Sets up the frame, and takes over the arguments.")},
    [NOTE_STACK_CHECK] =
        {N_("stack check"),
         N_("Makes sure that the frame fits. If not, the interpreter throws StackOverflowError.")},
    [NOTE_POLL] = {N_("safepoint poll"),
                   N_("Asks whether the thread should stop here, so that another can run.")},
    [NOTE_COUNT_UP] = {N_("count steps"), N_("Counts the bytecodes that have run, so that the run repeats "
                                             "exactly. HotSpot has no need of this.")},
    [NOTE_NULL_CHECK] = {N_("null check"), N_("Leaves the fast path if the reference is null. HotSpot lets "
                                              "the processor's fault do that for nothing.")},
    [NOTE_RANGE_CHECK] = {N_("range check"),
                          N_("One unsigned comparison finds an index that is negative or too large.")},
    [NOTE_EDGE_CASE] =
        {N_("edge case"),
         N_("Java and the processor disagree on a few values, such as a divisor of 0 or -1, or NaN.")},
    [NOTE_TYPE_CHECK] = {N_("type check"),
                         N_("Tests the object's class, for a cast, an instanceof or a store into an array.")},
    [NOTE_GUARD] =
        {N_("guard"),
         N_("Checks the bet on which a call was inlined. If it is lost, the frame is deoptimised.")},
    [NOTE_CARD_MARK] = {N_("card mark"),
                        N_("The write barrier: tells the collector where a reference has been stored.")},
    [NOTE_MARKING_BARRIER] = {N_("marking barrier"), N_("While the collector marks beside the program, it "
                                                        "must hear of each reference that is overwritten.")},
    [NOTE_ALLOCATION] =
        {N_("allocation"),
         N_("Moves the TLAB's pointer on, and writes the header. Only a full TLAB needs the JVM.")},
    [NOTE_DISPATCH] = {N_("dispatch"), N_("Finds the method that the object's class has for this call.")},
    [NOTE_SAVE] = {N_("save"),
                   N_("Stores a register in the frame, where a call or the collector can find the value.")},
    [NOTE_RELOAD] = {N_("reload"), N_("Loads a value from the frame into a register.")},
    [NOTE_INTRINSIC] =
        {N_("intrinsic"),
         N_("The compiler knows this method of the library, and has instructions of its own for it.")},
    [NOTE_MOVE] = {N_("paths meet"),
                   N_("Puts the values into the registers in which the code after the jump expects them.")},
    [NOTE_ALIGNMENT] =
        {N_("padding"),
         N_("Does nothing. It lets the loop begin at an address that the processor fetches well.")},
    [NOTE_EXIT] = {N_("to the interpreter"),
                   N_("What is rare or hard is left to the interpreter, which then hands the frame back.")},
    [NOTE_NEVER_RUN] = {N_("has not run yet"), N_("No code is made for what has never run. If the program "
                                                  "gets here, the method is translated again.")},
};

NoteWords glossary_note(MachineNote note) {
    return (NoteWords){_(notes[note].label), _(notes[note].help)};
}

/* The first row counts in which one of the words begins the mnemonic. */
static const struct {
    const char *beginnings, *help;
} instructions[] = {
    {"movsx,movzx,cdq,cqo", N_("Widens a number to more bits.")},
    {"mov", N_("Copies the second operand into the first. Square brackets mean the memory at that address.")},
    {"cmov,set", N_("Picks a value by the last comparison, without a jump.")},
    {"lea", N_("Works out the sum in the brackets, and reads no memory.")},
    {"add,inc", N_("Adds to the first operand.")},
    {"sub,dec,neg", N_("Subtracts from the first operand, or negates it.")},
    {"imul,mul", N_("Multiplies.")},
    {"idiv,div", N_("Divides, which takes many times as long as adding.")},
    {"and,or,xor,not,pxor", N_("Works bit by bit. The xor of a register with itself is 0.")},
    {"shl,shr,sar,rol,ror", N_("Shifts the bits. One place to the left doubles a number.")},
    {"cmp,test,ucomi,comi", N_("Compares, and keeps the outcome in the flags for the next instruction.")},
    {"jmp", N_("Jumps.")},
    {"j", N_("Jumps if the last comparison or sum came out as its name says.")},
    {"call", N_("Pushes the return address, and jumps to other code.")},
    {"ret", N_("Goes back to the caller.")},
    {"cvt", N_("Converts between whole numbers and floating point.")},
};

const char *glossary_machine_instruction(const char *text) {
    for (size_t i = 0; i < G_N_ELEMENTS(instructions); i++) {
        g_auto(GStrv) words = g_strsplit(instructions[i].beginnings, ",", -1);
        for (char **word = words; *word; word++)
            if (g_str_has_prefix(text, *word)) return _(instructions[i].help);
    }
    return _("An instruction that the processor runs by itself. Its first operand gets the result.");
}
