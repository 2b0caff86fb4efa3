/* jvmscope --help and jvmscope --version. */
#include "app/commands.h"
#include "ui/panels/lone_panel.h"

#include <glib/gi18n.h>
#include <stdio.h>

#define VERSION "0.1.0"

int command_help(G_GNUC_UNUSED const Options *options, G_GNUC_UNUSED Error *error) {
    g_autofree char *panels = lone_panel_names();
    printf(
        _("jvmscope runs a Java program step by step, and shows the JVM's memory as it goes.\n"
          "\n"
          "  jvmscope [options] [PROGRAM]                  open the window, on a demo if no program is "
          "given\n"
          "  jvmscope run [options] PROGRAM                run at full speed with no window, as java does\n"
          "  jvmscope state [--at P] [options] PROGRAM     print the state as JSON, at the end by default\n"
          "  jvmscope trace [-o FILE] [--from P] [--to P] [options] PROGRAM\n"
          "                                                write each step as a line of JSON\n"
          "  jvmscope record -o FILE [--at P | --from P --to P] [options] PROGRAM\n"
          "                                                write a film (.gif, .mp4, .webm) or a still "
          "(.png, "
          ".svg)\n"
          "  jvmscope check [options] PROGRAM              compare output and collections with the real "
          "java\n"
          "\n"
          "PROGRAM is Main.java, Main.class, -cp PATH Main or -jar app.jar. What follows it goes to main.\n"
          "A point P is a step (120), end, a line (Main.java:8), a method (Main.run, Main.run@9) or a\n"
          "collection (gc:0, gc:0:end). Add #3 for the third time that it is reached.\n"
          "\n"
          "As in java:\n"
          "  -cp PATH  -Dname=value  -ea  -da  -verbose:gc  -verbose:class  -Xlog:gc*  -Xint  "
          "-XX:+UseSerialGC\n"
          "  -Xms16m  -Xmx1g  -XmnSIZE  -XssSIZE  -XX:NewRatio=2  -XX:SurvivorRatio=8\n"
          "  -XX:MaxTenuringThreshold=15  -XX:TargetSurvivorRatio=50  -XX:PretenureSizeThreshold=SIZE\n"
          "  -XX:MetaspaceSize=21m  -XX:MaxMetaspaceSize=SIZE  -XX:CompressedClassSpaceSize=1g\n"
          "  -XX:MaxDirectMemorySize=SIZE  -XX:SoftRefLRUPolicyMSPerMB=1000  -XX:-UseTLAB  "
          "-XX:+DisableExplicitGC\n"
          "  --add-opens java.base/java.util=ALL-UNNAMED\n"
          "\n"
          "The run:\n"
          "  --jdk DIR           a JDK 17, 21 or 25; otherwise JAVA_HOME, or that of java on PATH\n"
          "  --encoding GBK      the encoding of source files, if it is not UTF-8\n"
          "  --into-library      step through the JDK's own code too\n"
          "  --max-steps N       stop after N steps\n"
          "  --seed N            pick another schedule for the threads\n"
          "  --gc-stress         collect at every allocation\n"
          "\n"
          "The picture, for the window and record:\n"
          "  --view overview|bytecode|heap|classes|threads\n"
          "  --theme light|dark   --size 1600x900   --zoom 1.5\n"
          "  --statics hotspot|specification   where the Classes view shows static fields\n"
          "  --speed N           steps a second; without it, a film leaves time to read each caption\n"
          "  --fps N             frames a second in a film: 30, or up to 25 in a GIF, unless given\n"
          "\n"
          "For record:\n"
          "  --only gc           leave out the code between collections\n"
          "  --panel NAME        one panel alone, with the explanation as its caption\n"
          "                      (%s)\n"
          "\n"
          "In the window, ? lists the keys.\n"),
        panels);
    return 0;
}

int command_version(G_GNUC_UNUSED const Options *options, G_GNUC_UNUSED Error *error) {
    puts("jvmscope " VERSION);
    return 0;
}
