/* Class paths, as the `java` launcher reads them. */
#pragma once

/* What -cp gives or, if that is NULL, CLASSPATH; NULL if neither is set. An entry that is a star, alone or
 * after a folder, becomes the jars in that folder, by name. Free it with g_free. */
char *class_path_given(const char *option);

/* Either may be NULL. Free it with g_free. */
char *class_path_join(const char *first, const char *rest);
