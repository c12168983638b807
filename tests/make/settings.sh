#!/usr/bin/env bash
# The Makefile picks the right profile, and refuses settings that cannot work before it installs anything.
set -u
cd "$(dirname "$0")/../.." || exit
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r Makefile make "$scratch" # away from the user's config.mk and environments
cd "$scratch" || exit
mkdir tools
status=0

# stand_in NAME SCRIPT
stand_in() { printf '#!/bin/sh\n%s\n' "$2" >"tools/$1" && chmod +x "tools/$1"; }

# card COMPUTE_CAPABILITY DRIVER
card() { stand_in nvidia-smi "case \$1 in -L) echo 'GPU 0';; *compute_cap) echo $1;; *) echo $2;; esac"; }

# expect FACT PATTERN SETTING...
expect() {
  local output
  output=$(env -i PATH="$scratch/tools:/usr/bin:/bin" HOME="$scratch" make deps DEPS=conda "${@:3}" 2>&1)
  # shellcheck disable=SC2053 # a pattern
  [[ $output == *$2* ]] && return
  printf 'FAILED: %s\nexpected: %s\ngot: %s\n' "$1" "$2" "$output"
  status=1
}

stand_in micromamba 'exit 1'
stand_in nvidia-smi 'echo "NVIDIA-SMI has failed"; exit 9'
expect "with no GPU the profile is for CPUs" "Profile cpu_openmpi*PROFILE=gpu_openmpi"
expect "an unknown profile is refused" "Choose from:*gpu_only" PROFILE=gpu
expect "an unknown source of packages is refused" "Choose from:*conda" DEPS=pip
expect "a card's name is not an architecture" "CUDA_ARCH must" PROFILE=gpu_only CUDA_ARCH=H100
expect "a login node gets CUDA 12" "cuda-version=12" PROFILE=gpu_openmpi CUDA_ARCH="sm_80, 9.0"
expect "a failed installation is named" "micromamba could not install"
expect "a wrong MPI_HOME is refused, not replaced" "has no bin/mpicxx" MPI_HOME=/nowhere

mkdir -p mpi/bin
install /dev/null mpi/bin/mpicxx
expect "the user's MPI gets an environment with no other" "/conda-nompi: !(*openmpi*)Error" MPI_HOME=mpi

card 9.0 580.65.06
expect "with a GPU the profile is for GPUs" "Profile gpu_openmpi*PROFILE=cpu_openmpi*cuda-version=13"
card 7.5 550.54.14
expect "an older driver gets CUDA 12" "cuda-version=12"
card 7.5 470.256.02
expect "a driver too old for CUDA 12 is named" "driver 470 is too old*525"
exit $status
