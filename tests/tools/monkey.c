/* monkey SEED COUNT PROGRAM...
 *
 * Gives the window's code that many random keys, clicks, drags and resizes, and drops the programs on it in
 * turn. The sanitizers judge the outcome, and a call that does not come back ends it too. It may leave
 * recordings in the current folder. The inputs follow from the seed, but what they meet also depends on how
 * far the VM's thread has come. */
#include "app/cli/options.h"
#include "base/language.h"
#include "workbench/workbench.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    PATIENCE_SECONDS = 120,
    INPUTS_PER_PROGRAM = 400,
    INPUTS_PER_UPDATE = 5, /* on average; a window too gets several at once */
    MOST_AIMS = 30,
};

typedef struct {
    Workbench *workbench;
    GRand *random;
    double now;
    GHashTable *titles; /* that the window has had */
    uint32_t paintings, views_seen;
} Monkey;

static int below(Monkey *monkey, size_t count) {
    return g_rand_int_range(monkey->random, 0, (int32_t)count);
}

/* The chooser of files leads anywhere on this machine, so it is closed as soon as it opens. */
static void give(Monkey *monkey, Input input) {
    workbench_handle(monkey->workbench, input, monkey->now);
    for (;;) {
        g_autofree char *title = workbench_title(monkey->workbench);
        if (strcmp(title, _("Open - jvmscope")) != 0) break;
        workbench_update(monkey->workbench, monkey->now);
        workbench_handle(monkey->workbench, (Input){.kind = INPUT_KEY, .key = KEY_ESCAPE}, monkey->now);
    }
}

static void update(Monkey *monkey) {
    monkey->now += g_rand_double_range(monkey->random, 0, 0.6);
    monkey->paintings += workbench_update(monkey->workbench, monkey->now);
    monkey->views_seen |= 1U << workbench_front(monkey->workbench).view->kind;
    g_hash_table_add(monkey->titles, workbench_title(monkey->workbench));
}

/* Most inputs should meet a program that runs, and not one that is being compiled. */
static void await_start(Monkey *monkey) {
    for (;; update(monkey)) {
        g_autofree char *title = workbench_title(monkey->workbench);
        if (!strstr(title, " - starting - ")) return;
    }
}

/* ---- The keyboard ---- */

/* These leave the program or start it again, which would soon be all that happens. */
static bool is_drastic(ActionKind kind) {
    return kind == ACTION_GALLERY || kind == ACTION_RESTART || kind == ACTION_INTO_LIBRARY ||
           kind == ACTION_SIDE_BY_SIDE || kind == ACTION_RECORD || kind == ACTION_LANGUAGE ||
           kind == ACTION_HEAP_FORM;
}

static void press_key(Monkey *monkey) {
    static const uint32_t others[] = {KEY_RIGHT,  KEY_RIGHT,     KEY_DOWN, KEY_UP, KEY_ESCAPE,
                                      KEY_ESCAPE, KEY_BACKSPACE, KEY_TAB,  '.',    '7'};
    ActionKind kind = (ActionKind)(1 + below(monkey, ACTION_LISTED_END - 1));
    bool is_listed = below(monkey, is_drastic(kind) ? 8 : 2) == 0;
    uint32_t key = is_listed ? action_info(kind)->keys[0] : others[below(monkey, G_N_ELEMENTS(others))];
    give(monkey, (Input){.kind = INPUT_KEY, .key = key});
}

static void type_text(Monkey *monkey) {
    static const char *const texts[] = {
        "12", "end", "gc:0", "gc:1:end", "#2", "Leak.serve", "99999999999999999999", "你好", "\n", "\xff<&>"};
    give(monkey, (Input){.kind = below(monkey, 4) ? INPUT_TEXT : INPUT_COMPOSITION,
                         .text = texts[below(monkey, G_N_ELEMENTS(texts))]});
}

/* ---- The mouse ---- */

static Position move(Monkey *monkey) {
    const Canvas *canvas = workbench_front(monkey->workbench).canvas;
    Position position = {(float)below(monkey, (size_t)canvas->width + 20) - 10,
                         (float)below(monkey, (size_t)canvas->height + 20) - 10};
    give(monkey, (Input){.kind = INPUT_MOVE, .position = position});
    return position;
}

static void click(Monkey *monkey, InputKind press, int drags) {
    Position position = move(monkey);
    for (int aims = below(monkey, MOST_AIMS); aims > 0 && !workbench_front(monkey->workbench).can_click;
         aims--)
        position = move(monkey);
    give(monkey, (Input){.kind = press, .position = position});
    for (; drags > 0; drags--) {
        position = move(monkey);
        if (below(monkey, INPUTS_PER_UPDATE) == 0) update(monkey);
    }
    give(monkey, (Input){.kind = INPUT_RELEASE, .position = position});
}

static int odd_length(Monkey *monkey, size_t most) {
    return 1 + below(monkey, below(monkey, 4) ? most : 8);
}

static void resize(Monkey *monkey) {
    bool is_odd = below(monkey, 6) == 0;
    workbench_resize(monkey->workbench, is_odd ? odd_length(monkey, 2000) : 680 + below(monkey, 400),
                     is_odd ? odd_length(monkey, 1100) : 500 + below(monkey, 270));
}

static void act(Monkey *monkey) {
    int choice = below(monkey, 100);
    if (choice < 44)
        press_key(monkey);
    else if (choice < 76)
        click(monkey, choice < 72 ? INPUT_PRESS : INPUT_SECOND_PRESS, 0);
    else if (choice < 84)
        click(monkey, INPUT_PRESS, 1 + below(monkey, 3));
    else if (choice < 91)
        give(monkey,
             (Input){.kind = INPUT_WHEEL, .notches = (float)g_rand_double_range(monkey->random, -9, 9)});
    else if (choice < 95)
        type_text(monkey);
    else if (choice < 97)
        resize(monkey);
    else if (choice < 98)
        give(monkey, (Input){.kind = INPUT_LEAVE});
    else
        move(monkey);
}

/* So that the sanitizer shows where it hangs. */
static void give_up(G_GNUC_UNUSED int number) {
    abort();
}

int main(int count, char **arguments) {
    g_auto(Error) error = {0};
    g_auto(Options) options = {0};
    if (count < 4) return 2;
    bool has_options = options_parse(&options, (char *[]){"--lang", "en", arguments[3], NULL}, &error);
    g_autoptr(Workbench) workbench =
        has_options ? workbench_new(&options.run, &options.picture, &options.lesson, NULL, &error) : NULL;
    if (!workbench) g_error("%s", error.message);
    g_autoptr(GRand) random = g_rand_new_with_seed((uint32_t)strtoul(arguments[1], NULL, 10));
    g_autoptr(GHashTable) titles = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Monkey monkey = {workbench, random, .titles = titles};
    resize(&monkey);
    signal(SIGALRM, give_up);
    long inputs = strtol(arguments[2], NULL, 10);
    for (long done = 0; done < inputs; done++) {
        alarm(PATIENCE_SECONDS);
        if (done && done % INPUTS_PER_PROGRAM == 0)
            workbench_open(workbench, arguments[3 + done / INPUTS_PER_PROGRAM % (count - 3)]);
        await_start(&monkey);
        act(&monkey);
        if (below(&monkey, INPUTS_PER_UPDATE) == 0) update(&monkey);
        if (done % 1000 == 999) g_printerr("%ld\n", done + 1);
    }
    printf("%ld inputs, %u paintings, %d views, %u titles\n", inputs, monkey.paintings,
           __builtin_popcount(monkey.views_seen), g_hash_table_size(titles));
    return 0;
}
