# make serve       builds the site, and shows it at http://localhost:8000/ (or at PORT)
# make test-site   tries the site in Chromium and Firefox (some tests with ONLY=word); `make test-web` does this too
#
# This file adds the page to the module that make/web.mk builds. Whatever is a prerequisite of `site-content` is there
# before the service worker lists the site's files.

SITE := $(BUILD)/web
PORT ?= 8000
NPM := $(BUILD)/npm
SITE_SOURCES := $(shell find web -type f) $(wildcard assets/themes/*) assets/translations/zh_CN.po
GALLERY := $(BUILD)/make/site/gallery

.PHONY: serve site-code site-content site-offline test-site format-web lint-web node-modules

serve: web
	@node make/site/serve.js $(SITE) $(PORT)

web-files: site-offline
site-code: $(SITE)/index.html web-module
site-content: site-code $(SITE)/gallery.json web-jdk $(SITE)/licences/npm.txt

site-offline: site-content
	@node make/site/build.js offline $(SITE)

# Node looks for packages only in the folders above a file, so a link leads to them.
node-modules: $(NPM)/installed
	@ln -sfn $(abspath $(NPM))/node_modules node_modules

$(NPM)/installed: package.json package-lock.json
	@echo "install $(NPM)"
	@mkdir -p $(@D) && cp $^ $(@D)
	@cd $(@D) && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
	@touch $@

$(SITE)/index.html: $(SITE_SOURCES) make/site/build.js $(SITE)/jvmscope.js $(NPM)/installed | node-modules
	@echo "bundle  $(SITE)"
	@node make/site/build.js bundle $(SITE)

# The other notices begin their folder afresh.
$(SITE)/licences/npm.txt: $(SITE)/licences/README.txt $(NPM)/installed | node-modules
	@node make/site/build.js licences $(SITE)

# Drawing all the covers takes a while, so only a change to what they show brings it about.
$(SITE)/gallery.json: make/site/gallery.c src/workbench/demos.c assets/course.json assets/translations/zh_CN.po \
    $(wildcard classes/* assets/lessons/*.json assets/themes/*) | $(GALLERY)
	@echo "draw    $(SITE)/covers"
	@mkdir -p $(SITE)/covers
	@$(GALLERY) $(SITE)

$(GALLERY): %: %.o $(call objects_of,$(filter-out src/app/cli/main.c,$(SOURCES)))
	@echo "link    $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

test-site: web-files $(BUILD)/jvmscope
	@BUILD=$(BUILD) node --test --test-concurrency=2 --test-reporter=spec $(wildcard tests/web/*$(ONLY)*.test.js)

FORMATTED = $(shell find web assets bench make src tests -name '*.js' -o -name '*.css' -o -name '*.ts')

format: format-web
format-web: node-modules
	@node_modules/.bin/prettier --log-level warn --write $(FORMATTED)

lint: lint-web
lint-web: node-modules $(GALLERY).tidy
	@clang-format --dry-run --Werror make/site/*.c
	@node_modules/.bin/prettier --log-level warn --check $(FORMATTED)
	for part in web web/worker web/offline make/site make/web; do node_modules/.bin/tsc --project $$part || exit; done
	node_modules/.bin/eslint --config web/eslint.config.js web assets make src tests bench

-include $(GALLERY).d
