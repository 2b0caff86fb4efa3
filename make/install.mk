# make install     installs under PREFIX, which is /usr/local unless given; DESTDIR goes before every path
# make uninstall   removes that again
# make deb         installs what is missing, and builds a Debian package into build/
#
# Both ship the player for exported pages, once `make web` has built it.

PREFIX ?= /usr/local

# Each is a file of the checkout and its place under share/.
SHARED_FILES := \
    packaging/jvmscope.1:man/man1/jvmscope.1 \
    packaging/jvmscope.desktop:applications/jvmscope.desktop \
    packaging/jvmscope.svg:icons/hicolor/scalable/apps/jvmscope.svg \
    packaging/jvmscope.xml:mime/packages/jvmscope.xml \
    packaging/jvmscope.bash:bash-completion/completions/jvmscope \
    packaging/jvmscope.zsh:zsh/site-functions/_jvmscope \
    $(foreach file,$(wildcard $(BUILD)/player.html),$(file):jvmscope/player.html) \
    $(foreach file,$(shell find assets classes -type f ! -name '*.po'),$(file):jvmscope/$(file)) \
    $(foreach file,$(wildcard README*.md CHANGELOG.md docs/*),$(file):doc/jvmscope/$(file))

.PHONY: install uninstall deb

install: $(BUILD)/installed/jvmscope
	@echo "install $(DESTDIR)$(PREFIX)"
	@install -D -m 755 $< "$(DESTDIR)$(PREFIX)/bin/jvmscope"
	@for pair in $(SHARED_FILES); do \
	    install -D -m 644 "$${pair%:*}" "$(DESTDIR)$(PREFIX)/share/$${pair#*:}" || exit; \
	done
	@$(if $(DESTDIR),,scripts/refresh-desktop "$(PREFIX)/share")

uninstall:
	@echo "remove  $(DESTDIR)$(PREFIX)"
	@rm -f "$(DESTDIR)$(PREFIX)/bin/jvmscope" "$(DESTDIR)$(PREFIX)/share/jvmscope/player.html"
	@for pair in $(SHARED_FILES); do rm -f "$(DESTDIR)$(PREFIX)/share/$${pair#*:}" || exit; done
	@for folder in jvmscope doc/jvmscope; do \
	    find "$(DESTDIR)$(PREFIX)/share/$$folder" -type d -empty -delete 2>/dev/null || true; \
	done
	@$(if $(DESTDIR),,scripts/refresh-desktop "$(PREFIX)/share")

deb:
	@scripts/install-packages run deb
	@if test -d $(EMSCRIPTEN); then \
	    $(MAKE) --no-print-directory web-tools && $(MAKE) --no-print-directory -j$(JOBS) $(BUILD)/player.html; \
	else \
	    echo "The package will lack the player for exported pages. 'make web' installs the tools for it."; \
	fi
	@rm -rf $(BUILD)/deb
	@$(MAKE) --no-print-directory -j$(JOBS) install PREFIX=/usr DESTDIR=$(BUILD)/deb
	@scripts/pack-deb $(BUILD)/deb $(BUILD)

# The same executable, except that it looks for its files beside its own folder and not in the checkout.
$(BUILD)/installed/jvmscope: $(call objects_of,$(filter-out src/base/data_path.c,$(SOURCES))) src/base/data_path.c
	@echo "link    $@"
	@mkdir -p $(@D)
	@echo '#define DATA_DIRECTORY "../share/jvmscope"' >$(@D)/data_directory.h
	@$(CC) -I$(@D) -DBUILT_DIRECTORY=DATA_DIRECTORY $(COMPILE) $(LDFLAGS) $^ $(LIBRARIES) -o $@
