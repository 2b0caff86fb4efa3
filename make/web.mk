# make web        installs what is missing, and builds the site in build/web: see docs/browser-platform.md
# make test-web   builds it, and runs its tests: the module's under node, and the site's in browsers
#
# This file builds the module and the JDK's pack. What else the site has is added to the target `web-files`.
# WEB_CFLAGS=-O1 builds faster, and keeps the functions' names for the browser's debugger.

WEB := $(BUILD)/web
WASM := $(BUILD)/wasm
WEB_CFLAGS ?= -Os
WEB_JDK ?= $(shell scripts/find-jdk)

.PHONY: web web-files web-module web-jdk web-tools test-web test-module test-site lint-module

web: web-tools
	@$(MAKE) --no-print-directory -j$(JOBS) web-files

test-web: web-tools
	@scripts/install-packages test test-web
	@$(MAKE) --no-print-directory -j$(JOBS) all web-files
	@$(MAKE) --no-print-directory test-module test-site

test-module:
	@BUILD=$(BUILD) WEB_NODE=$(WEB_NODE) PYTHONPATH=tests python3 -B -m unittest $(ONLY:%=-k %) wasm

web-module: $(WEB)/jvmscope.js $(WEB)/jvmscope.bin
web-jdk: $(WEB)/jdk/manifest.json
web-files: web-module web-jdk $(WEB)/licences/README.txt

# ---- The toolchain and the libraries, which all checkouts share ----

EMSCRIPTEN_VERSION := 4.0.9
WEB_CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/jvmscope
EMSCRIPTEN := $(WEB_CACHE)/emscripten-$(EMSCRIPTEN_VERSION)
EMSCRIPTEN_ROOT := $(EMSCRIPTEN)/lib/emscripten-$(EMSCRIPTEN_VERSION)
EMCC := PATH='$(EMSCRIPTEN)/bin':"$$PATH" emcc
WEB_NODE := $(EMSCRIPTEN)/bin/node

# emcc is a script that takes longer to start than clang takes over most files, so it only links.
WEB_TARGET := --target=wasm32-unknown-emscripten --sysroot=$(EMSCRIPTEN_ROOT)/cache/sysroot -Xclang -iwithsysroot/include/compat
WEB_CC := $(EM_COMPILER_WRAPPER) $(EMSCRIPTEN)/bin/clang $(WEB_TARGET) -mllvm -enable-emscripten-sjlj

WEB_PACKAGES := glib2.0 pcre2 zlib libzstd cjson libpng1.6
WEB_LIBRARIES := $(WEB_CACHE)/web-libraries-$(firstword $(shell cat make/web/libraries.mk make/web/glib_config.h | cksum))

web-tools:
	@scripts/install-packages run web
	@scripts/install-emscripten $(EMSCRIPTEN) $(EMSCRIPTEN_VERSION)
	@$(MAKE) --no-print-directory --silent $(WEB_LIBRARIES)/libraries.a

$(WEB_LIBRARIES)/libraries.a:
	@echo "build   $(WEB_PACKAGES)"
	@rm -rf $(@D)
	@scripts/unpack-sources $(@D)/source $(WEB_PACKAGES)
	@$(EMCC) --cflags >/dev/null # its first run lays out the system's headers
	@$(MAKE) -j$(JOBS) -C $(@D) -f $(CURDIR)/make/web/libraries.mk CC='$(WEB_CC)' AR=$(EMSCRIPTEN)/bin/llvm-ar
	@rm -rf $(@D)/source

# ---- The module ----

# FOLDER/web/NAME.c takes the place of FOLDER/NAME.c, or of FOLDER/posix/NAME.c.
WEB_ONLY := $(sort $(shell find src -path '*/web/*.c'))
DESKTOP_ONLY := src/app/desktop/% $(BACK_END) $(subst /web/,/,$(WEB_ONLY)) $(subst /web/,/posix/,$(WEB_ONLY))
WEB_SOURCES := $(filter-out $(DESKTOP_ONLY),$(SOURCES)) $(WEB_ONLY)
WEB_OBJECTS := $(WEB_SOURCES:%.c=$(WASM)/%.o)
WEB_PREPROCESS := -std=gnu11 -D_GNU_SOURCE -Isrc -I$(WASM) -I$(BUILD) -isystem $(WEB_LIBRARIES)/include \
    -include src/platform/web/libc.h

# A call through a pointer of another type traps, and a frame that overflows its stack goes unnoticed.
WEB_COMPILE = $(WEB_PREPROCESS) -Wall -Wextra -Wcast-function-type-mismatch -Wframe-larger-than=32768 -Werror \
    -Wno-missing-field-initializers -fno-strict-aliasing -ffp-contract=off $(WEB_CFLAGS)

# These of GLib's call their callback as another type. src/platform/web/glib.c has a stand-in for some, and a use of
# any other fails the link with "undefined symbol: __wrap_NAME".
MISCAST := g_array_sort g_ptr_array_sort g_list_sort g_slist_sort g_list_insert_sorted g_slist_insert_sorted \
    g_list_free_full g_slist_free_full g_queue_clear_full g_queue_free_full g_tree_new g_async_queue_new_full
WRAPPED := $(MISCAST) g_log g_assertion_message_expr host_files

WEB_DATA := $(filter-out assets/translations assets/page assets/lessons,$(wildcard assets/*)) classes
JAVAC_SERVER := $(WASM)/JavacServer.class
WEB_RUNTIME := FS,PIPEFS,ENV,HEAPU8,HEAP32,HEAPU32,HEAPF32,HEAPF64,callMain,UTF8ToString,stringToNewUTF8
WEB_LINK := -O1 -g2 -sASSERTIONS=0 -sMODULARIZE -sEXPORT_NAME=createModule -sENVIRONMENT=web,worker -sINVOKE_RUN=0 \
    -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=2gb -sINITIAL_MEMORY=32mb -sSTACK_SIZE=1mb -Wl,--stack-first \
    -sEXPORTED_FUNCTIONS=_main,_malloc,_free,_fflush,_ZSTD_decompress -sEXPORTED_RUNTIME_METHODS=$(WEB_RUNTIME) \
    -sFORCE_FILESYSTEM -sDEFAULT_TO_CXX=0 -sAUTO_JS_LIBRARIES=0 -sAUTO_NATIVE_LIBRARIES=0 $(WRAPPED:%=-Wl,--wrap=%) \
    $(foreach path,$(WEB_DATA),--embed-file $(path)@/jvmscope/$(path)) \
    --embed-file $(JAVAC_SERVER)@/jvmscope/javac/JavacServer.class --extern-post-js src/platform/web/loader.js

IS_WEB_DEBUG := $(filter -O0 -O1,$(WEB_CFLAGS))
ASYNCIFY := --asyncify --pass-arg=asyncify-ignore-imports --pass-arg=asyncify-removelist@@$(WASM)/never_suspended.txt

$(WASM)/%.o: %.c | $(WASM)/data_directory.h
	@echo "compile $@"
	@mkdir -p $(@D)
	@$(WEB_CC) $(WEB_COMPILE) -MMD -MP -c $< -o $@

# What a program's speed, or a frame's, depends on.
$(WASM)/src/vm/interpreter/interpreter.o: WEB_COMPILE += -O2
$(foreach folder,vm/gc vm/heap events model/folding ui/render,$(WASM)/src/$(folder)/%.o): \
    WEB_COMPILE += $(if $(IS_WEB_DEBUG),,-O2)

$(WASM)/src/base/language.o: $(BUILD)/zh_CN.inc

$(WASM)/data_directory.h:
	@mkdir -p $(@D)
	@echo '#define DATA_DIRECTORY "/jvmscope"' >$@

# Concatenation by invokedynamic would make it start more slowly.
$(JAVAC_SERVER): src/replay/program/web/JavacServer.java
	@$(WEB_JDK)/bin/javac --release 17 -Xlint:all -Werror -XDstringConcat=inline -d $(@D) $<

# Asyncify's own functions are imports until it has run, and emcc wants to see them somewhere.
$(WASM)/linked.wasm: $(WEB_OBJECTS) $(JAVAC_SERVER) src/platform/web/loader.js $(shell find $(WEB_DATA) -type f)
	@echo "link    $@"
	@echo 'addToLibrary({start_unwind() {}, stop_unwind() {}, start_rewind() {}, stop_rewind() {}});' >$(WASM)/asyncify.js
	@$(EMCC) $(WEB_LINK) --js-library $(WASM)/asyncify.js $(WEB_OBJECTS) $(WEB_LIBRARIES)/libraries.a -o $(@:.wasm=.js)

# Nothing in these folders waits, nor calls back what does. A name that another folder has too cannot be listed.
NEVER_WAITING := $(filter $(foreach folder,ui model/explain model/tools app/page,$(WASM)/src/$(folder)/%),$(WEB_OBJECTS))
functions_of = $(EMSCRIPTEN)/bin/llvm-nm --defined-only $1 | awk '$$2 ~ /^[tTW]$$/ { print $$3 }' | sort -u

$(WASM)/never_suspended.txt: make/web/never_suspended.txt $(WASM)/linked.wasm
	@$(call functions_of,$(WASM)/linked.wasm) >$@.linked
	@$(call functions_of,$(filter-out $(NEVER_WAITING),$(WEB_OBJECTS))) >$@.others
	@{ grep '^[^#]' $<; $(call functions_of,$(NEVER_WAITING)) | comm -23 - $@.others | comm -12 - $@.linked; } >$@

$(WASM)/jvmscope.wasm: $(WASM)/linked.wasm $(WASM)/never_suspended.txt
	@echo "rewrite $@"
	@$(EMSCRIPTEN)/bin/wasm-opt --quiet --no-validation --detect-features --enable-bulk-memory --enable-sign-ext \
	    --enable-nontrapping-float-to-int --enable-mutable-globals --enable-multivalue --enable-reference-types \
	    $(ASYNCIFY) $(if $(IS_WEB_DEBUG),--debuginfo --optimize-level=1,-O2) $< -o $@

$(WEB)/jvmscope.js: $(WASM)/linked.wasm
	@mkdir -p $(@D)
	@cp $(<:.wasm=.js) $@

# A static host may not compress. One that sees .gz may have the browser unpack it.
$(WEB)/jvmscope.bin: $(WASM)/jvmscope.wasm
	@mkdir -p $(@D)
	@gzip --no-name $(if $(IS_WEB_DEBUG),--fast,--best) <$< >$@

lint: lint-module
lint-module: web-tools
	@$(MAKE) --no-print-directory $(WEB_ONLY:%.c=$(WASM)/%.tidy)

$(WASM)/%.tidy: %.c $(WASM)/%.o .clang-tidy
	@echo "tidy    $<"
	@clang-tidy --quiet $< -- $(WEB_TARGET) $(WEB_PREPROCESS) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@mv $@.log $@

# ---- The JDK, and the licences ----

# The module only tells which chunks come first, so a new one is no reason to pack again.
$(WEB)/jdk/manifest.json: make/web/pack_jdk.js $(WASM)/jdk.txt | web-module
	@echo "pack    $(WEB_JDK)"
	@$(WEB_NODE) $< $(WEB_JDK) $(WEB)

# Rewritten only when the JDK is another one.
$(WASM)/jdk.txt: FORCE
	@mkdir -p $(@D)
	@jdk='$(WEB_JDK)' && cat "$${jdk:?}/release" >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

$(WEB)/licences/README.txt: make/web/licences.txt $(WASM)/jdk.txt
	@rm -rf $(@D) && mkdir -p $(@D)
	@cp $(WEB_LIBRARIES)/licences/* $(@D)
	@cat $(EMSCRIPTEN_ROOT)/LICENSE $(EMSCRIPTEN_ROOT)/system/lib/libc/musl/COPYRIGHT >$(@D)/emscripten.txt
	@find -L $(WEB_JDK)/legal /usr/share/common-licenses/GPL-2 $(WEB_JDK)/docs/copyright -type f 2>/dev/null | sort | \
	    xargs -d '\n' sha256sum | sort -usk1,1 | cut -d ' ' -f 3- | sort | xargs -d '\n' cat >$(@D)/jdk.txt
	@cat $< $(WASM)/jdk.txt >$@

-include $(WEB_OBJECTS:.o=.d)
