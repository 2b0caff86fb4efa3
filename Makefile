PACKAGES := glib-2.0 zlib
CFLAGS ?= -O2 -g
BUILD ?= build
override CFLAGS += -std=gnu11 -Wall -Wextra -Werror -fno-strict-aliasing -ffp-contract=off
override CPPFLAGS += -D_GNU_SOURCE -Isrc $(shell pkg-config --cflags $(PACKAGES))
LDLIBS += $(shell pkg-config --libs $(PACKAGES)) -lm

SOURCES := $(sort $(shell find src -name '*.c'))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)

all: $(OBJECTS)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -MMD -c $< -o $@

-include $(OBJECTS:.o=.d)
