# make translations   brings the Chinese catalogue up to date with the sources, for a translator to complete

CATALOGUE := assets/translations/zh_CN.po

.PHONY: translations

translations:
	scripts/extract-texts | grep -v -e '^"POT-Creation-Date' -e '^"Report-Msgid' | \
	    msgmerge --quiet --no-location --no-wrap --update --backup=none $(CATALOGUE) /dev/stdin

# The catalogue is part of the executable, as a list of bytes.
$(BUILD)/src/base/language.o: $(BUILD)/zh_CN.inc
$(BUILD)/zh_CN.inc: $(CATALOGUE)
	@mkdir -p $(@D)
	@msgfmt --no-hash -o $@.mo $<
	@od -An -v -tu1 $@.mo | sed 's/[0-9][0-9]*/&,/g' >$@
