# make            build build/blitc; installs nothing
# make demo       turn an example into an executable and a picture
# make test       run the tests; ONLY=word runs those whose path holds the word
# make sanitize   run the tests under AddressSanitizer and UndefinedBehaviorSanitizer
# make lint       check layout, clang-tidy and strict warnings
# make bench      measure speed and memory beside peers
# make fuzz       fuzz each parser for FUZZ_SECONDS
# make install    install into PREFIX

PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
FUZZ_SECONDS ?= 600
JOBS := $(shell getconf _NPROCESSORS_ONLN)

PACKAGES := yaml-0.1 libpng jansson stb
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
# Fields are left to be zero on purpose, which clang would remark on in every file.
QUIETER := -Wno-missing-field-initializers
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all
LANGUAGE := -std=c11 -D_XOPEN_SOURCE=700 -ffp-contract=off -I. -I$(BUILD)/generated \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES) 2>/dev/null))
LIBRARIES := $(shell pkg-config --libs $(filter-out stb,$(PACKAGES)) 2>/dev/null) -lgif -lm -pthread
TEST_LIBRARIES := -lcmocka -lunicorn

find = $(sort $(shell find $(1) -type f \( $(2) \) 2>/dev/null))

# runtime/ outside sim/ ships to targets, and is no part of the program.
LIBRARY_FOLDERS := base asm runtime/sim codegen
LIBRARY_SOURCES := $(call find,$(LIBRARY_FOLDERS),-name '*.c')
CLI_SOURCES := $(call find,cli,-name '*.c')
GRAMMARS := $(call find,$(LIBRARY_FOLDERS),-name '*.y' -o -name '*.l')
EMBEDDED := $(call find,spec runtime codegen,-name '*.yaml' -o -name '*.blit' -o -name '*.s' \
	-o -name '*.html' -o -name '*.in' -o -path 'runtime/firestorm/*.[ch]')
GENERATED := $(GRAMMARS:%=$(BUILD)/generated/%.c) $(BUILD)/generated/embedded.c
TEST_SOURCES := $(call find,tests,-name 'test_*.c')
TOOL_SOURCES := $(call find,tests,-name 'tool_*.c')
SUPPORT_SOURCES := $(call find,tests/support,-name '*.c')
FUZZ_SOURCES := $(call find,tests/fuzz,-name 'fuzz_*.c')

objects = $(patsubst %.c,$(BUILD)/objects/%.o,$(1))
LIBRARY_OBJECTS := $(call objects,$(LIBRARY_SOURCES)) $(GENERATED:.c=.o)
TEST_PROGRAMS := $(TEST_SOURCES:%.c=$(BUILD)/%)

.PHONY: all demo test test-programs sanitize lint bench fuzz fuzzers install clean FORCE
.SECONDARY:
.DELETE_ON_ERROR:
MAKEFLAGS += --no-builtin-rules --no-print-directory

all: $(BUILD)/blitc

$(BUILD)/blitc: $(call objects,$(CLI_SOURCES)) $(BUILD)/libblitc.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

$(BUILD)/libblitc.a: $(LIBRARY_OBJECTS) $(BUILD)/file-list
	@rm -f $@
	@$(AR) rcs $@ $(LIBRARY_OBJECTS)

# Changes when a file is added or removed, which no timestamp shows.
$(BUILD)/file-list: FORCE
	@mkdir -p $(@D)
	@echo $(LIBRARY_SOURCES) $(EMBEDDED) | cmp -s - $@ || echo $(LIBRARY_SOURCES) $(EMBEDDED) > $@

$(BUILD)/objects/%.o: %.c | $(GENERATED)
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(if $(filter tests/%,$<),-Wall,$(WARNINGS) $(QUIETER)) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# stb_ds's hash function shifts into the sign bit.
$(BUILD)/objects/base/array.o: override CFLAGS += -fno-sanitize=shift

$(BUILD)/generated/%.o: $(BUILD)/generated/%.c | $(GENERATED)
	$(CC) $(LANGUAGE) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/generated/%.y.c: %.y
	@mkdir -p $(@D)
	bison -Wall --header=$(@:.c=.h) -o $@ $<

$(BUILD)/generated/%.l.c: %.l
	@mkdir -p $(@D)
	flex --header-file=$(@:.c=.h) -o $@ $<

$(BUILD)/generated/embedded.c: base/embed.sh $(EMBEDDED) $(BUILD)/file-list
	@mkdir -p $(@D)
	@sh base/embed.sh $(EMBEDDED) > $@

$(BUILD)/tests/%: $(BUILD)/objects/tests/%.o $(call objects,$(SUPPORT_SOURCES)) $(BUILD)/libblitc.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES) $(TEST_LIBRARIES)

# The packages come first and a second make does the work, so that it sees the new libraries.
demo:
	@sh .ci/packages build
	@$(MAKE) -j$(JOBS) all
	$(BUILD)/blitc build examples/sky.blit -o $(BUILD)/sky.exe
	$(BUILD)/blitc run examples/sky.blit -o $(BUILD)/sky.png

test:
	@sh .ci/packages build test
	@$(MAKE) -j$(JOBS) test-programs
	python3 tests/run.py --build $(BUILD) $(ONLY)

test-programs: all $(TOOL_SOURCES:%.c=$(BUILD)/%) $(foreach test,$(TEST_PROGRAMS),$(if $(ONLY),$(if $(findstring $(ONLY),$(test)),$(test)),$(test)))

sanitize:
	@$(MAKE) test BUILD=$(BUILD)/sanitize CFLAGS='-O1 -g $(SANITIZERS)'

lint: $(GENERATED)
	@sh .ci/lint '$(LANGUAGE)' '$(WARNINGS) -Werror' $(FILES)

bench:
	@sh .ci/packages build test
	@$(MAKE) -j$(JOBS) all $(TOOL_SOURCES:%.c=$(BUILD)/%) \
		$(patsubst %.c,$(BUILD)/%,$(call find,tests/bench,-name 'bench_*.c'))
	python3 tests/bench/run.py --build $(BUILD) $(ONLY)

fuzz:
	@sh .ci/packages build test fuzz
	@$(MAKE) -j$(JOBS) fuzzers BUILD=$(BUILD)/fuzz CC=clang \
		CFLAGS='-O1 -g $(SANITIZERS) -fsanitize=fuzzer-no-link'
	python3 tests/fuzz/run.py --build $(BUILD)/fuzz --seconds $(FUZZ_SECONDS) $(ONLY)

fuzzers: $(FUZZ_SOURCES:%.c=$(BUILD)/%)
$(BUILD)/tests/fuzz/fuzz_%: LDFLAGS += -fsanitize=fuzzer

install: all
	mkdir -p "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 $(BUILD)/blitc "$(DESTDIR)$(PREFIX)/bin/blitc"

clean:
	rm -rf $(BUILD)

# A folder that installs something of its own adds to `install` in its install.mk.
include $(call find,runtime docs,-name install.mk)
-include $(call find,$(BUILD)/objects $(BUILD)/generated,-name '*.d')
