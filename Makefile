# A thin front to CMake. docs/building.md describes the targets and the settings.

-include config.mk

CASE = cavity2d
TIER = quick
NP ?= 2
BUILD_DIR ?= build
DEPS ?= auto
DEPS_DIR ?= .deps
PREFIX ?= ~/.local
CPU_ARCH ?= native
UNITY ?= ON
JOBS ?= $(shell env -u OMP_NUM_THREADS nproc)

gpu_visible := $(shell nvidia-smi -L 2>/dev/null | grep -q '^GPU' && echo yes)
ifndef PROFILE
  PROFILE := $(if $(gpu_visible),gpu_openmpi,cpu_openmpi)
  reason := $(if $(gpu_visible),a GPU is visible. For CPUs: make PROFILE=cpu_openmpi,no GPU is visible. For GPUs: make PROFILE=gpu_openmpi)
endif
profiles := $(basename $(notdir $(wildcard make/profiles/*.mk)))
ifeq ($(filter $(PROFILE),$(profiles)),)
  $(error There is no profile "$(PROFILE)". Choose from: $(profiles))
endif
include make/profiles/$(PROFILE).mk

export BUILD_DIR DEPS DEPS_DIR CPU_ARCH CUDA_ARCH CONDA_CUDA MPI_HOME UNITY CMAKE_FLAGS
export BORA_CUDA BORA_MPI BORA_SANITIZE BUILD_TYPE

programs := bora $(notdir $(patsubst %/,%,$(wildcard cases/*/)))
with_tools = . "$(BUILD_DIR)/tools" &&
build = $(with_tools) cmake --build "$(BUILD_DIR)" --parallel $(JOBS) --target

.PHONY: programs python install package deps run link test validate format lint clean help $(programs)
.NOTPARALLEL:

programs python $(programs): deps
	@$(build) $@

deps:
	@echo "Profile $(PROFILE)$(if $(reason), because $(reason))"
	@make/configure.sh

run: $(CASE)
	@. "$(BUILD_DIR)/activate" && set -x && $(if $(filter ON,$(BORA_MPI)),mpirun -n $(NP)) $(CASE) $(ARGS)

# For `make` in a case's folder.
link: $(CASE)
	@ln -sfr "$(BUILD_DIR)/bin/$(CASE)" cases/$(CASE)/
	@[ $(BORA_MPI) = OFF ] || [ "$$(command -v mpirun)" -ef "$(BUILD_DIR)/bin/mpirun" ] || \
	  echo "To get the mpirun that $(CASE) was built with, first type: . $$(realpath --relative-to=cases/$(CASE) "$(BUILD_DIR)")/activate"

test: deps
	@$(build) all
	@$(with_tools) ctest --test-dir "$(BUILD_DIR)" --parallel $(JOBS) --output-on-failure --no-tests=error $(if $(TESTS),-R '$(TESTS)')
	@grep '^SKIPPED (' "$(BUILD_DIR)/Testing/Temporary/LastTest.log" | sort -u

validate: programs
	@$(with_tools) . "$(BUILD_DIR)/activate" && python3 -B validation/validate.py $(TIER) $(ONLY)

install: programs
	@$(with_tools) cmake --install "$(BUILD_DIR)" --prefix "$(patsubst ~%,$(HOME)%,$(PREFIX))"

package: programs
	@$(with_tools) cd "$(BUILD_DIR)" && cpack

format:
	@make/lint.sh format $(FILES)

lint: deps
	@JOBS=$(JOBS) make/lint.sh check $(FILES)

clean:
	@[ ! -f "$(BUILD_DIR)/tools" ] || { $(build) clean; }

help:
	@echo "make         build the programs into $(BUILD_DIR)/bin (make NAME builds one)"
	@echo "make run     build and run a case [CASE=cavity2d NP=2 ARGS='--steps 100']"
	@echo "make test    build and run the tests [TESTS=regex]"
	@echo "make validate  compare the cases with published values [TIER=quick|full ONLY=tgv3d]"
	@echo "make python  build the Python package, for $(BUILD_DIR)/bin/bora-python"
	@echo "make install copy the programs, libraries and headers [PREFIX=~/.local]; make package makes an archive"
	@echo "make deps    install what the profile needs [DEPS=auto|system|conda|apt]"
	@echo "make format  lay out the code; make lint checks it [FILES='core/*.cpp']"
	@echo "make clean   remove what was compiled"
	@echo "PROFILE is one of: $(profiles). config.example.mk lists the other settings."
