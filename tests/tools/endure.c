/* Usage: endure STEPS [options] PROGRAM
 *
 * Does in the window's player what an impatient user would: runs on until the program has printed "ready" and
 * taken STEPS steps, pauses, and then steps, plays and goes back in every view, and asks about an object.
 * Prints as JSON how long the worst frame and the closing have taken. A frame is measured in the processor
 * time of its own thread. */
#include "app/cli/options.h"
#include "viewer/player.h"

#include <cJSON.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { FRAMES_OF_PLAY = 3, SPEED_UPS = 30 };

#define TICK_TIME 0.1 /* on the player's clock, which is made up */

typedef struct {
    Player *player;
    double now;
    char *activity;
    cJSON *worst_frames; /* in seconds, by activity */
    cJSON *worst;        /* that of the present one */
} Desk;

static double seconds_of(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void begin(Desk *desk, const char *activity, ActionKind view) {
    g_free(desk->activity);
    desk->activity =
        view ? g_strdup_printf("%s in %s", activity, action_info(view)->label) : g_strdup(activity);
    desk->worst = cJSON_AddNumberToObject(desk->worst_frames, desk->activity, 0);
}

static void frame(Desk *desk, ActionKind action) {
    double start = seconds_of(CLOCK_THREAD_CPUTIME_ID);
    if (action) player_act(desk->player, (Action){.kind = action}, desk->now);
    player_update(desk->player, desk->now += TICK_TIME);
    cJSON_SetNumberHelper(
        desk->worst, fmax(cJSON_GetNumberValue(desk->worst), seconds_of(CLOCK_THREAD_CPUTIME_ID) - start));
}

static void act_and_settle(Desk *desk, ActionKind action) {
    frame(desk, action);
    const View *view = &player_screen(desk->player)->view;
    while (!player_is_at_rest(desk->player) || view->is_marking || view->is_finding_path)
        frame(desk, ACTION_NONE);
    frame(desk, ACTION_NONE);
}

static void require(bool holds, const Desk *desk) {
    if (holds) return;
    const char *failure = player_model(desk->player)->failure;
    fprintf(stderr, "%s has gone wrong: %s\n", desk->activity, failure ? failure : "it is at another step");
    _Exit(1);
}

static void run_until_ready(Desk *desk, uint64_t steps) {
    begin(desk, "running", ACTION_NONE);
    frame(desk, ACTION_END);
    for (bool is_ready = false; !is_ready || player_model(desk->player)->step < steps;) {
        frame(desk, ACTION_NONE);
        const Model *model = player_model(desk->player);
        require(model->phase != MODEL_ENDED, desk);
        is_ready = is_ready || model->console.dropped || strstr(model->console.text->str, "ready");
    }
    while (!player_screen(desk->player)->view.transport.is_running)
        frame(desk, ACTION_NONE); /* or Space would play */
    begin(desk, "pausing", ACTION_NONE);
    act_and_settle(desk, ACTION_PLAY);
}

static void look_around(Desk *desk, ActionKind view) {
    begin(desk, "stepping", view);
    act_and_settle(desk, view);
    uint64_t step = player_model(desk->player)->step;
    act_and_settle(desk, ACTION_STEP);
    require(player_model(desk->player)->step == step + 1, desk);
    act_and_settle(desk, ACTION_BACK);
    require(player_model(desk->player)->step == step, desk);

    begin(desk, "playing", view);
    frame(desk, ACTION_PLAY);
    for (int i = 0; i < FRAMES_OF_PLAY; i++) frame(desk, ACTION_NONE);
    act_and_settle(desk, ACTION_PLAY);
}

static void ask_about_newest_object(Desk *desk) {
    begin(desk, "asking about an object", ACTION_NONE);
    player_act(desk->player, ask_action(ASK_OBJECT, player_model(desk->player)->heap.next_object - 1),
               desk->now);
    act_and_settle(desk, ACTION_NONE);
    act_and_settle(desk, ACTION_STEP);
    player_act(desk->player, ask_action(ASK_CLOSE, 0), desk->now);
}

int main(int count, char **arguments) {
    g_auto(Options) options = {0};
    g_auto(Error) error = {0};
    if (count < 3 || !options_parse(&options, arguments + 2, &error)) return 2;
    cJSON *report = cJSON_CreateObject();
    Desk desk = {player_new(&options.run, &options.picture, &error),
                 .worst_frames = cJSON_AddObjectToObject(report, "frames")};
    if (!desk.player) return 2;

    begin(&desk, "starting", ACTION_NONE);
    act_and_settle(&desk, ACTION_NONE);
    for (int i = 0; i < SPEED_UPS; i++) frame(&desk, ACTION_FASTER);
    run_until_ready(&desk, strtoull(arguments[1], NULL, 10));
    for (ActionKind view = ACTION_OVERVIEW; view <= ACTION_THREADS; view++) look_around(&desk, view);
    ask_about_newest_object(&desk);
    begin(&desk, "going to the start", ACTION_NONE);
    act_and_settle(&desk, ACTION_START);
    require(player_model(desk.player)->step == 0, &desk);

    frame(&desk, ACTION_END);
    double start = seconds_of(CLOCK_MONOTONIC);
    player_free(desk.player);
    cJSON_AddNumberToObject(report, "closing", seconds_of(CLOCK_MONOTONIC) - start);
    g_autofree char *text = cJSON_PrintUnformatted(report);
    puts(text);
    cJSON_Delete(report);
    g_free(desk.activity);
    return 0;
}
