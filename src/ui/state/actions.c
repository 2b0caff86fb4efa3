#include "ui/state/actions.h"

#define AS_INFO(CONSTANT, name, key, heap, title, help) \
    [ACTION_##CONSTANT] = {{'0' + (key)}, #key, title, help},

static const ActionInfo actions[ACTION_LISTED_END] = {
    [ACTION_PLAY] = {{' '}, N_("Space"), N_("Play"), N_("Play or pause")},
    [ACTION_STEP] = {{KEY_RIGHT, KEY_PAGE_DOWN}, N_("→ or PgDn"), N_("Step"), N_("Take one step")},
    [ACTION_LINE] = {{KEY_DOWN}, "↓", N_("Line"), N_("Run to the next line, entering calls")},
    [ACTION_OVER] = {{'o'}, "O", N_("Over"), N_("Run to the next line, over calls")},
    [ACTION_OUT] = {{'u'}, "U", N_("Out"), N_("Run until this method returns")},
    [ACTION_COLLECTION] = {{'g'}, "G", N_("Next GC"), N_("Run to the next garbage collection")},
    [ACTION_FINISH_PHASE] = {{'p'}, "P", N_("Finish phase"), N_("Finish this phase of a collection")},
    [ACTION_FINISH_COLLECTION] = {{'f'}, "F", N_("Finish GC"), N_("Finish this collection")},
    [ACTION_STEP_COLLECTOR] = {{','}, ",", N_("Step collector"), N_("Step, with the marking thread next")},
    [ACTION_STEP_PROGRAM] = {{';'}, ";", N_("Step program"), N_("Step, with the program next")},
    [ACTION_OTHER_THREAD] = {{'n'},
                             "N",
                             N_("Next thread"),
                             N_("Pick the next ready thread, or a read's value")},
    [ACTION_CONTINUE] = {{'c'}, "C", N_("Continue"), N_("Run to the next breakpoint")},
    [ACTION_END] = {{KEY_END}, "End", N_("End"), N_("Run to the end")},
    [ACTION_PLAY_BACK] = {{KEY_SHIFT | ' ', 'b'}, "B", N_("Play backwards"), N_("Play backwards, or pause")},
    [ACTION_BACK] = {{KEY_LEFT, KEY_PAGE_UP}, N_("← or PgUp"), N_("Back"), N_("Go back one step")},
    [ACTION_LINE_BACK] = {{KEY_UP}, "↑", N_("Line back"), N_("Go back a line, entering calls")},
    [ACTION_OVER_BACK] = {{KEY_SHIFT | 'o'}, "Shift+O", N_("Over back"), N_("Go back a line, over calls")},
    [ACTION_OUT_BACK] = {{KEY_SHIFT | 'u'}, "Shift+U", N_("Out back"), N_("Go back to this method's call")},
    [ACTION_COLLECTION_BACK] = {{KEY_SHIFT | 'g'},
                                "Shift+G",
                                N_("Last GC"),
                                N_("Go back to the last garbage collection")},
    [ACTION_CONTINUE_BACK] = {{KEY_SHIFT | 'c'},
                              "Shift+C",
                              N_("Continue back"),
                              N_("Go back to the last breakpoint")},
    [ACTION_START] = {{KEY_HOME}, "Home", N_("Start"), N_("Go back to the start")},
    [ACTION_JUMP] = {{'j'}, "J", N_("Go to…"), N_("Go to a step, a line or a collection")},
    [ACTION_BREAK_LINE] = {{'k'}, "K", N_("Breakpoint"), N_("Set or remove a breakpoint on this line")},
    [ACTION_EDIT_LINE] = {{KEY_SHIFT | 'k'},
                          "Shift+K",
                          N_("Condition…"),
                          N_("Give it a condition or a hit count")},
    [ACTION_FIND] = {{KEY_CONTROL | 'f'}, "Ctrl+F", N_("Find"), N_("Search the source")},
    [ACTION_SOURCES] = {{KEY_CONTROL | 'p'}, "Ctrl+P", N_("Files…"), N_("Show another source file")},
    [ACTION_COPY] = {{KEY_CONTROL | 'c'},
                     "Ctrl+C",
                     N_("Copy text"),
                     N_("Copy the source, console or sentence")},
    [ACTION_ENTRIES] = {{KEY_CONTROL | 't'}, "Ctrl+T", N_("Tests…"), N_("Choose a test or a main method")},
    [ACTION_WATCH] = {{'w'}, "W", N_("Watch"), N_("Watch the field under the pointer")},
    [ACTION_RESTART] = {{KEY_CONTROL | 'r'}, "Ctrl+R", N_("Restart"), N_("Run afresh, with new input")},
    [ACTION_FASTER] = {{'+', '='}, "+", "+", N_("Play faster")},
    [ACTION_SLOWER] = {{'-'}, "−", "−", N_("Play slower")},
    [ACTION_INTO_LIBRARY] = {{'l'}, "L", N_("Into library"), N_("Step into the JDK too (restarts)")},
    [ACTION_HEAP_FORM] = {{'h'}, "H", N_("Flags…"), N_("Change heap and memory model (restarts)")},
    [ACTION_OUTCOMES] = {{'q'}, "Q", N_("Outcomes…"), N_("List all that the threads can print")},
    [ACTION_TYPE] = {{KEY_ENTER}, "Enter", N_("Type"), N_("Type a line for System.in")},
    [ACTION_END_INPUT] = {{KEY_CONTROL | 'd'}, "Ctrl+D", N_("End input"), N_("Close System.in")},
    [ACTION_RECORD] = {{'r'}, "R", N_("Record"), N_("Record a film or a still, or stop")},
    [ACTION_SAVE] = {{KEY_CONTROL | 's'}, "Ctrl+S", N_("Save"), N_("Save the run as a recording")},
    [ACTION_THEME] = {{'t'}, "T", N_("Dark"), N_("Switch between light and dark")},
    [ACTION_LANGUAGE] = {{KEY_CONTROL | 'l'}, "Ctrl+L", N_("中文"), N_("Switch between English and Chinese")},
    [ACTION_STATICS] = {{'s'}, "S", N_("Statics"), N_("Classes: move the static fields")},
    [ACTION_THREADS_PAGE] = {{KEY_SHIFT | 'm'},
                             "Shift+M",
                             N_("Memory"),
                             N_("Threads: show memory, or the stacks")},
    [ACTION_INSIDES] = {{'i'}, "I", N_("Insides"), N_("Objects: look inside the collections")},
    [ACTION_SHARING] = {{'e'}, "E", N_("Sharing"), N_("Objects: draw strings and boxes too")},
    [ACTION_SHOW_ALL] = {{'x'}, "X", N_("Unfold"), N_("Objects: unfold big structures")},
    [ACTION_FIT] = {{'0'}, "0", N_("Fit"), N_("Objects: fit, after panning (Shift+arrows)")},
    [ACTION_NEARER] = {{']'}, "]", "+", N_("Objects: zoom in")},
    [ACTION_FURTHER] = {{'['}, "[", "−", N_("Objects: zoom out")},
    [ACTION_CENSUS] = {{'a'}, "A", N_("Live objects"), N_("Count the live objects, to find a leak")},
    [ACTION_VALUES] = {{'d'}, "D", N_("Values"), N_("Objects: show each part of the line")},
    [ACTION_CALLS] = {{'y'}, "Y", N_("Calls"), N_("Objects: show the tree of calls")},
    [ACTION_ZOOM_IN] = {{KEY_CONTROL | '+', KEY_CONTROL | '='}, "Ctrl +", "A+", N_("Zoom in")},
    [ACTION_ZOOM_OUT] = {{KEY_CONTROL | '-'}, "Ctrl −", "A−", N_("Zoom out")},
    [ACTION_ZOOM_RESET] = {{KEY_CONTROL | '0'}, "Ctrl+0", "100%", N_("Reset the zoom")},
    [ACTION_ENLARGE] = {{'z'}, "Z", N_("Enlarge"), N_("Let a panel fill the window, or go back")},
    [ACTION_FULL_SCREEN] = {{KEY_F11}, "F11", N_("Full screen"), N_("Enter or leave full screen")},
    [ACTION_GALLERY] = {{'m'}, "M", N_("Gallery"), N_("Go to the gallery of lessons and demos")},
    [ACTION_OPEN_FILE] = {{KEY_CONTROL | 'o'},
                          "Ctrl+O",
                          N_("Open…"),
                          N_("Open a program, a recording or a lesson")},
    [ACTION_SIDE_BY_SIDE] = {{'v'}, "V", N_("Compare"), N_("Compare two runs side by side, or end that")},
    [ACTION_CLASS_FILE] = {{KEY_CONTROL | 'b'},
                           "Ctrl+B",
                           N_("Class file…"),
                           N_("Show the class file byte by byte")},
    [ACTION_LESSON] = {{KEY_CONTROL | 'e'}, "Ctrl+E", N_("Lesson…"), N_("Make or edit a lesson")},
    [ACTION_ADD_STOP] = {{KEY_CONTROL | KEY_ENTER},
                         "Ctrl+Enter",
                         N_("Add a stop"),
                         N_("Add this moment to a lesson")},
    [ACTION_KEYS] = {{'?', '/', KEY_F1}, N_("? or F1"), "?", N_("List all keys and commands")},
    [ACTION_CLOSE] = {{KEY_ESCAPE}, "Esc", N_("Close"), N_("Close what is open")},
    [ACTION_QUIT] = {{KEY_CONTROL | 'q'}, "Ctrl+Q", N_("Quit"), N_("Quit")},
    VIEWS(AS_INFO)};

const ActionInfo *action_info(ActionKind kind) {
    assert(kind > ACTION_NONE && kind < ACTION_LISTED_END);
    return &actions[kind];
}

ActionKind action_for_key(uint32_t key) {
    for (ActionKind kind = ACTION_NONE; key && kind < ACTION_LISTED_END; kind++)
        for (size_t i = 0; i < G_N_ELEMENTS(actions[kind].keys); i++)
            if (actions[kind].keys[i] == key) return kind;
    return key & KEY_SHIFT ? action_for_key(key & ~KEY_SHIFT) : ACTION_NONE;
}

ActionKind action_reversed(ActionKind kind) {
    switch (kind) {
    case ACTION_PLAY: return ACTION_PLAY_BACK;
    case ACTION_STEP: return ACTION_BACK;
    case ACTION_LINE: return ACTION_LINE_BACK;
    case ACTION_OVER: return ACTION_OVER_BACK;
    case ACTION_OUT: return ACTION_OUT_BACK;
    case ACTION_COLLECTION: return ACTION_COLLECTION_BACK;
    case ACTION_CONTINUE: return ACTION_CONTINUE_BACK;
    default: return ACTION_NONE;
    }
}
