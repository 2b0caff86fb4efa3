# What `make web` builds of lessons and exported pages: see docs/lessons.md

COURSE := $(basename $(notdir $(wildcard assets/lessons/*.json)))
LESSON_INPUTS := $(wildcard assets/*course.json assets/lessons/pictures/* assets/page/* assets/themes/*) $(shell find classes -type f)

site-content: $(COURSE:%=$(BUILD)/web/lessons/%/zh.bin)
web-files: $(BUILD)/player.html
$(BUILD)/web/index.html: assets/page/lesson.js
$(BUILD)/web/gallery.json: assets/first-course.json

# zh.bin is the last file to be written.
$(BUILD)/web/lessons/%/zh.bin: assets/lessons/%.json $(BUILD)/jvmscope $(LESSON_INPUTS)
	@echo "pack    $(@D)"
	@rm -rf $(@D)
	@XDG_CONFIG_HOME=/dev/null $(BUILD)/jvmscope lesson --jdk '$(WEB_JDK)' -o $(@D)/ $*

# It goes at the end of an exported page's body. The executable looks for it beside itself.
$(BUILD)/player.html: $(BUILD)/web/index.html $(BUILD)/web/jvmscope.bin
	@echo "inline  $@"
	@(cd $(<D) && for name in worker.js jvmscope.bin; do \
	    printf '<script type="application/octet-stream" data-file="%s">' $$name; base64 -w0 $$name; echo '</script>'; \
	done && echo '<style id="player-style">' && cat export.css && echo '</style><script type="module">' && \
	cat export.js && echo '</script>') >$@
