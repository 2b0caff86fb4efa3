# Builds the libraries for WebAssembly, in a folder where scripts/unpack-sources has put them under source/.
# make/web.mk runs it, and gives it CC and AR. The results are include/, libraries.a and licences/.

HERE := $(dir $(lastword $(MAKEFILE_LIST)))
PACKAGES := $(notdir $(wildcard source/*))

GLIB := $(filter-out %/docs.c %/gtester.c %/gstdio-private.c %/win_iconv.c $(wildcard source/glib2.0/glib/*win32*), \
    $(wildcard source/glib2.0/glib/*.c)) source/glib2.0/glib/libcharset/localcharset.c
PCRE := $(filter-out %_dftables.c %_fuzzsupport.c %_jit_match.c %_jit_misc.c %_jit_test.c %_printint.c %_ucptables.c, \
    $(wildcard source/pcre2/src/pcre2_*.c)) pcre2_chartables.c
ZLIB := $(wildcard source/zlib/*.c)
ZSTD := $(wildcard $(addprefix source/libzstd/lib/,common/*.c compress/*.c decompress/*.c))
PNG := $(filter-out %/pngtest.c,$(wildcard source/libpng1.6/png*.c))
OBJECTS := $(patsubst %.c,%.o,$(GLIB) $(PCRE) $(ZLIB) $(ZSTD) $(PNG) source/cjson/cJSON.c)

# Size counts for more than speed, except in the containers and in unpacking.
OPTIMISE := -Os
$(addprefix source/glib2.0/glib/,garray.o ghash.o gstring.o gmem.o) source/zlib/inf%.o: OPTIMISE := -O2
source/libzstd/lib/decompress/%.o: OPTIMISE := -O2

source/glib2.0/%.o: FLAGS := -include $(HERE)glib_config.h -D_GNU_SOURCE -DGLIB_COMPILATION -DG_LOG_DOMAIN='"GLib"' \
    -DG_DISABLE_CAST_CHECKS -DG_DISABLE_CHECKS -DG_DISABLE_ASSERT -DPCRE2_STATIC -Wno-incompatible-function-pointer-types \
    -Isource/glib2.0 -Isource/glib2.0/glib
$(PCRE:.c=.o): FLAGS := -DHAVE_CONFIG_H -DHAVE_MEMMOVE -DPCRE2_CODE_UNIT_WIDTH=8 -DSUPPORT_UNICODE -Isource/pcre2/src
source/libzstd/%.o: FLAGS := -DZSTD_NO_TRACE -DZSTD_LEGACY_SUPPORT=0
source/zlib/%.o: FLAGS := -DHAVE_UNISTD_H

libraries.a: $(OBJECTS) $(PACKAGES:%=licences/%.txt)
	@$(AR) qcs $@.new $(OBJECTS) && mv $@.new $@

%.o: %.c | include
	@$(CC) $(OPTIMISE) -w $(FLAGS) -Iinclude -c $< -o $@

# GLib's headers are the system's, which are of the same version, with the sizes of a 32-bit machine.
include:
	@mkdir -p $@
	@cp -r $(shell pkg-config --variable=includedir glib-2.0)/glib-2.0/glib* $@
	@sed -E -e 's/^(typedef .*signed long)( gu?int64;)/\1 long\2/' -e '/G_GU?INT64_CONSTANT\(val\)\s/s/L\)$$/LL)/' \
	    -e '/define G_GU?INT64_(MODIFIER|FORMAT) /s/"l/"ll/' -e 's/^(#define GLIB_SIZEOF_\w+ +)8/\14/' \
	    -e '/define GU?(LONG|S?SIZE)_TO_/s/INT64/INT32/' -e '/G_VA_COPY_AS_ARRAY/d' \
	    $(shell pkg-config --variable=libdir glib-2.0)/glib-2.0/include/glibconfig.h >$@/glibconfig.h
	@touch source/glib2.0/config.h
	@cp source/pcre2/src/config.h.generic source/pcre2/src/config.h
	@cp source/pcre2/src/pcre2.h.generic $@/pcre2.h
	@cp source/libpng1.6/scripts/pnglibconf.h.prebuilt $@/pnglibconf.h
	@cp source/libpng1.6/png.h source/libpng1.6/pngconf.h source/zlib/zlib.h source/zlib/zconf.h source/cjson/cJSON.h \
	    source/libzstd/lib/zstd*.h $@

pcre2_chartables.c:
	@cp source/pcre2/src/pcre2_chartables.c.dist $@

# Debian's notice points to the system's copies of the common licences, so those go along.
licences/%.txt:
	@mkdir -p $(@D)
	@cat source/$*/debian/copyright $$(grep -oh '/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]' \
	    source/$*/debian/copyright | sort -u) >$@
