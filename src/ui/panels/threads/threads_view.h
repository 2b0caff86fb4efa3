/* The Threads view and its panels. */
#pragma once

#include "ui/panels/threads/census.h"

/* With `has_console`, the console takes the place of the code, of which there is none left to show. */
void draw_threads_view(Scene *scene, Rect area, bool has_console);

void threads_panel(Scene *scene, Rect area, const Census *census);
void draw_thread_column(Scene *scene, Rect area, const Census *census, const ModelThread *thread);

void shared_data_panel(Scene *scene, Rect area);

void locks_panel(Scene *scene, Rect area, const Census *census);
void deadlock_panel(Scene *scene, Rect area, const Census *census);
float deadlock_panel_height(const Census *census);

void lanes_panel(Scene *scene, Rect area, const Census *census);
float lanes_panel_height(const Scene *scene, const Census *census);
