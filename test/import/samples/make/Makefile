-include .env
include shared.mk

NAME ?= app
CFLAGS += -Wall
FLAGS := -v
FLAGS += --color=never
EARLY := $(LATE)
LAZY = $(LATE)
LATE = late
COMMIT := $(shell tool-says abc123)
LINES := $(shell printf 'one\ntwo\n'; exit 1)
SOURCES := $(wildcard src/*.c)
OBJECTS := $(SOURCES:src/%.c=out/%.o)
PARTS := a.x b.x c.y
CC = tool
Q = @
export FROM_FILE
export LEVEL := debug
export PORT = $(COMMIT)
GOOS := plan9

ifeq ($(MODE),release)
FLAGS += -O2
else ifdef MODE
FLAGS += -mode=$(MODE)
endif

ifndef REGION
REGION := north
endif

define announce
tool start $(1)
@tool end $(1) '$(2)'
endef

.PHONY: all prepare build functions nested debug stops demand shell

all: prepare build ## Do everything

prepare:
	$(Q)tool prepare $@ "[$(EARLY)]" $(LAZY) $(SHARED) $(GOOS)

build: prepare
	tool build $(CFLAGS) $(FLAGS) -o dist/$(NAME) "$(COMMIT) $(REGION)" $(LINES)
	cd sub && tool inside
	-failing on purpose
	for word in a b; do \
		tool $$word "$$FROM_FILE"; \
	done
ifeq ($(MODE),release)
	tool strip
endif

functions:
	tool $(patsubst %.x,%.z,$(PARTS)) $(filter %.y,$(PARTS)) $(addprefix -I,$(basename $(PARTS))) $(words $(PARTS))
	tool $(subst p,P,$(NAME)) $(notdir $(SOURCES)) $(dir $(NAME) $(SOURCES)) $(firstword $(SOURCES)) $(if $(MODE),set,unset)
	$(foreach part,$(PARTS),tool $(part);)
	$(foreach file,$(SOURCES),tool $(file);)
	$(call announce,$(NAME),two words)
	$(eval STAMP := $(shell tool-says now))
	tool $(STAMP) $(filter-out src/a.c,$(SOURCES)) $(strip $(MODE)  x )

nested:
	$(MAKE) prepare
	@echo "tab\there" | tool piped

debug: FLAGS += -g
debug: CFLAGS += -debug
debug: library build

stops:
	failing
	tool never

demand:
	tool never
	$(if $(TARGET),,$(error TARGET is not set))

shell:
	tool shell; tool again

out/app: $(OBJECTS) | out
	$(CC) -o $@ $^
	touch $@

out/%.o: src/%.c | out
	$(CC) -c $< -o $@ $* $(@F)
	touch $@

out:
	tool mkdir && mkdir $@

library: src/a.o
	tool $^

EXE :=
ifeq ($(MODE),windows)
EXE := .exe
endif
SUITES ?= unit slow

ifeq ($(MODE),release)
BUILT ?= $(shell failing release)
else
BUILT ?= $(shell tool-says other)
endif

.PHONY: bin/app$(EXE) install suites sometimes
bin/app$(EXE):
	tool link $@

install: bin/app
	tool install $(BUILT)

define suite
	@tool suite $(1)

endef

suites:
	$(foreach name,$(SUITES),$(call suite,$(name)))

sometimes: $(if $(MODE),prepare) build

checkout:
	tool clone from "$@"

ROOT := $(shell dirname $(abspath $(lastword $(MAKEFILE_LIST))))

forward:
	cd $(ROOT)/sub && tool forward $(filter-out $@,$(MAKECMDGOALS))

one two:
	@:

ifdef STRICT
export lower_case := strict
endif

guard-%:
	@test -n "$($*)"

guarded: guard-NAME guard-TARGET
	tool guarded "$${lower_case-unset}"

sub:
	tool never

again: prepare
	$(MAKE) build
	$(MAKE) shell shell

STAGE ?= trial

deploy: deploy-$(STAGE) announce-$(STAGE)
	tool deployed $(suffix $(NAME).tar.gz $(NAME) $(SOURCES))

deploy-trial:
	tool trial

deploy-live:
	tool live

announce-%:
	tool announce $*
