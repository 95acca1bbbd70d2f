# A thin front to the CMake presets that also provides the tools and libraries. `make help` lists the targets.

PRESET ?= release
PREFIX ?= /usr/local
ARGS ?=
SCALE ?= 5

SHELL := bash
.SHELLFLAGS := -eu -o pipefail -c
.DEFAULT_GOAL := help
.NOTPARALLEL:
.PHONY: help play test build bench lint format api check-long fuzz coverage proof golden install package env shell clean

WITH_ENV := tools/with-environment.sh
WITH_LINT_ENV := $(WITH_ENV) --lint
WITH_PRESET_ENV := $(if $(filter clang,$(PRESET)),$(WITH_LINT_ENV),$(WITH_ENV))
BUILD := $(WITH_PRESET_ENV) tools/build.sh $(PRESET)
BIN := build/$(PRESET)/bin

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-11s %s\n", $$1, $$2 }' Makefile
	@echo "PRESET=debug, release (the default), asan, tsan or clang picks the build."

play: ## Build and start the platformer; ARGS= passes options
	@$(BUILD) troupe_cli
	@tools/play.sh $(BIN)/troupe $(ARGS)

test: build ## Build and run the tests; ARGS= passes options to ctest
	@$(WITH_PRESET_ENV) ctest --preset $(PRESET) --exclude-regex /long_ $(ARGS)

build: ## Build the libraries, troupe, troupe-bench, the examples and the tests
	@$(BUILD)

bench: ## Build and run the benchmarks; ARGS= passes options
	@$(BUILD) troupe_bench $(if $(findstring scale,$(ARGS)),troupe_bench_scale)
	@$(BIN)/troupe-bench $(ARGS)

lint: ## Check formatting, layers and clang-tidy's rules; ARGS= names files
	@$(WITH_LINT_ENV) tools/lint.sh $(ARGS)

format: ## Format the code; ARGS= names files
	@$(WITH_LINT_ENV) tools/format.sh $(ARGS)

api: ## Promise what is new in the public headers and the command, and write docs/reference anew
	@$(BUILD) troupe_cli
	@tools/api/promise.py $(BIN)/troupe --add
	@tools/api/reference.py

check-long: ## Run what is too slow for CI: the proof, TSan, long and seeded tests, soaks, the load test, fuzzing
	@$(WITH_LINT_ENV) tools/proof.sh
	@$(WITH_ENV) tools/build.sh tsan threads_tests
	@$(WITH_ENV) ctest --preset tsan --label-regex '^threads$$'
	@$(WITH_ENV) tools/build.sh asan long_tests
	@TROUPE_TEST_SCALE=$(SCALE) $(WITH_ENV) ctest --preset asan --label-regex long --timeout 7200 $(ARGS)
	@$(WITH_ENV) tools/build.sh release troupe_cli soak_tests troupe_load
	@$(WITH_LINT_ENV) ctest --preset release --label-regex 'soak|traffic|script' --tests-regex /long_ --timeout 7200
	@$(WITH_LINT_ENV) tools/fuzz.sh

fuzz: ## Run each fuzz target from a fixed seed; ARGS= names targets, after --seconds N for a longer search
	@$(WITH_LINT_ENV) tools/fuzz.sh $(ARGS)

coverage: ## Fail unless the tests run 90% of the lines of the core and of the network code
	@$(WITH_ENV) tools/coverage.sh

proof: ## Check the golden hashes on every compiler and platform; ARGS= names builds
	@$(WITH_LINT_ENV) tools/proof.sh $(ARGS)

golden: ## Write tests/proof/golden.txt anew, after a change that is meant to alter the simulation
	@$(BUILD) troupe_proof
	@cd tests/proof && ../../$(BIN)/troupe-proof ../../build --print >../../build/golden.txt
	@mv build/golden.txt tests/proof/golden.txt

install: ## Install headers, libraries, troupe and package files under PREFIX=
	@$(BUILD) troupe_installed
	@prefix="$(PREFIX)"; $(WITH_PRESET_ENV) cmake --install build/$(PRESET) --prefix "$${prefix/#\~/$$HOME}"

package: ## Make an archive in build/ that installs by unpacking, on a machine without the environment
	@$(BUILD) troupe_installed troupe_bundler
	@$(WITH_PRESET_ENV) tools/package.sh build/$(PRESET) build

env: ## Print the variables that put every tool on PATH, for eval "$(make -s env)"
	@$(WITH_LINT_ENV)

shell: ## Start a shell with every tool on PATH
	@$(WITH_LINT_ENV) "$$(printenv SHELL || echo bash)"

clean: ## Remove the build folder (the environments stay in the cache)
	rm -rf build
