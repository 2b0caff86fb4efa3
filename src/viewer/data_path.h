/* Where the files that come with jvmscope are. */
#pragma once

/* The full path of "assets/themes", "classes/Frames.java" or the like. Free it with g_free. */
char *data_path(const char *relative);
