/* Reads lines of a class, a name and a descriptor, and prints those that jvmscope has a native for. */
#include "vm/natives/natives.h"

#include <stdio.h>

int main(void) {
    char class_name[256], name[256], descriptor[1024];
    while (scanf("%255s %255s %1023s", class_name, name, descriptor) == 3) {
        if (natives_look_up(class_name, name, descriptor)) printf("%s %s %s\n", class_name, name, descriptor);
    }
    return 0;
}
