/* Where the files are that come with jvmscope. Free each path with g_free. */
#pragma once

/* Such as "assets/themes/dark.json". */
char *data_path(const char *relative);

/* The same for what is built and not written: beside the executable, or else installed with the rest. */
char *built_path(const char *relative);
