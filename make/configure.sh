#!/usr/bin/env bash
# Gets the compilers and libraries that a profile needs, and runs CMake. The Makefile exports the settings.
# shellcheck disable=SC2046,SC2207 # package lists are split into words on purpose
set -euo pipefail -o noglob
. make/install.sh

driver=$(nvidia-smi --query-gpu=driver_version --format=csv,noheader 2>/dev/null) || driver=
driver=${driver%%.*}

# An MPI on PATH that came from neither the distribution nor conda was put there on purpose, as by a module.
find_users_mpi() {
  local wrapper prefix
  if [[ -n $MPI_HOME ]]; then
    MPI_HOME=$(realpath -ms "${MPI_HOME/#\~/$HOME}")
    wrapper=$MPI_HOME/bin/mpicxx
    # Debian keeps each MPI in /usr/lib/<machine>/<name>, and its wrapper apart.
    [[ -x $wrapper || $MPI_HOME != /usr/lib/* ]] || wrapper=/usr/bin/mpicxx.${MPI_HOME##*/}
    mpi_wrapper=$wrapper
    [[ -x $wrapper ]] ||
      fail "MPI_HOME is $MPI_HOME, which has no bin/mpicxx. Name the folder that an MPI is installed in."
  elif wrapper=$(command -v mpicxx); then
    prefix=${wrapper%/bin/mpicxx}
    [[ $wrapper -ef /usr/bin/mpicxx || -d $prefix/conda-meta || ! -d $prefix ]] || MPI_HOME=$prefix mpi_wrapper=$wrapper
  fi
}

# Says whether the installed tools and libraries are enough. If not, `lack` holds the reason.
installed_suffices() {
  local log=$BUILD_DIR/probe.log
  lack="CMake is not installed."
  command -v cmake >/dev/null || return 1
  rm -rf "$BUILD_DIR/probe"
  cmake -S make/probe -B "$BUILD_DIR/probe" "${options[@]}" $(generator) >"$log" 2>&1 && return
  lack="$(awk '/^CMake Error/ { on = 1; next } on && (!NF || /^Call Stack/) { exit } on' "$log" | tr -s ' \n' ' ')(see $log)"
  lack=${lack# }
  return 1
}

generator() { ! command -v ninja >/dev/null || echo -GNinja; }

# CUDA 13 needs driver 580 and a GTX 1660 or later. With no card to ask, 12 suits the most machines.
conda_cuda_version() {
  local installed oldest_card
  installed=$(sed -n 's/^cuda-version=//p' "$1/specs" 2>/dev/null) || true
  oldest_card=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | sort -n | head -1) || true
  if [[ -z $driver ]]; then
    echo "${installed:-12.9}"
  elif ((driver < 580 || ${oldest_card/./} < 75)); then
    echo 12.9
  else
    echo "${installed:-13.0}"
  fi
}

use_conda() {
  local specs compiler
  mapfile -t specs <make/packages/conda.txt
  [[ $HOSTTYPE != x86_64 ]] || specs+=($(<make/packages/conda-x86_64.txt))
  [[ -z $own_mpi ]] || specs+=($(<make/packages/conda-mpi.txt))
  if [[ $BORA_CUDA == ON ]]; then
    specs+=($(<make/packages/conda-cuda.txt) "cuda-version=${CONDA_CUDA:-$(conda_cuda_version "$prefix")}")
  fi
  conda_install "$prefix" "${specs[@]}"

  # Flags meant for another compiler, or left by another conda environment, would mix the two.
  unset CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CMAKE_PREFIX_PATH NVCC_PREPEND_FLAGS
  PATH=$prefix/bin:$PATH
  compiler=$prefix/bin/$(uname -m)-conda-linux-gnu
  export CC=$compiler-gcc CXX=$compiler-g++ CUDAHOSTCXX=$compiler-g++ CUDACXX=$prefix/bin/nvcc
  # For a user's MPI: its folder must not come before the environment's newer libstdc++, and this linker
  # does not search the system for the libraries that it needs.
  export LDFLAGS="-Wl,-rpath,$prefix/lib -Wl,--allow-shlib-undefined"
  options+=("-DCMAKE_PREFIX_PATH=$prefix")
  [[ -z $own_mpi ]] || options+=("-DMPI_HOME=$prefix")
}

use_apt() {
  if [[ $BORA_CUDA == ON ]] && ! command -v "${CUDACXX:-nvcc}" >/dev/null; then
    fail "a GPU build needs the CUDA Toolkit 12 or 13, and nvcc was not found. Install it (and set CUDA_HOME)," \
      "or install micromamba, which brings its own, or build for CPUs: make PROFILE=cpu_openmpi"
  fi
  local packages=($(<make/packages/apt.txt) ${own_mpi:+$(<make/packages/apt-mpi.txt)})
  [[ $HOSTTYPE != x86_64 ]] || packages+=($(<make/packages/apt-x86_64.txt))
  apt_install "${packages[@]}"
  installed_suffices ||
    fail "what apt offers is not enough: $lack. Install micromamba, mamba or conda, and run make again."
}

install_dependencies() {
  local route=$DEPS
  if [[ $route == auto && -f $prefix/specs ]]; then
    route=conda
  elif [[ $route == auto ]]; then
    installed_suffices && return
    echo "What is installed is not enough: $lack"
    if conda_program >/dev/null; then route=conda; else route=apt; fi
  fi
  case $route in
    conda) use_conda ;;
    apt) use_apt ;;
    system) ;;
    *) fail "DEPS is \"$DEPS\". Choose from: auto system conda apt" ;;
  esac
}

# The options and the environment that CMake would be run with, as CMake code.
write_toolchain() {
  local option name
  for option in "${options[@]#-D}"; do
    if [[ $option == CMAKE_PREFIX_PATH=* ]]; then
      echo "list(APPEND CMAKE_PREFIX_PATH [==[${option#*=}]==])"
    else
      echo "set(${option%%=*} [==[${option#*=}]==] CACHE STRING \"\")"
    fi
  done
  for name in PATH CC CXX CUDACXX CUDAHOSTCXX CFLAGS CXXFLAGS LDFLAGS; do
    echo "set(ENV{$name} [==[${!name:-}]==])"
  done
}

mpi_wrapper=
if [[ $BORA_MPI == ON ]]; then find_users_mpi; else MPI_HOME=; fi
own_mpi=
[[ $BORA_MPI == OFF || -n $MPI_HOME ]] || own_mpi=yes
# A second MPI in the environment would hide the user's headers and library, so that case gets its own.
prefix=$deps_dir/conda${MPI_HOME:+-nompi}

CUDA_ARCH=$(tr -s ', ;' ';' <<<"${CUDA_ARCH//sm_/}" | tr -d . | sed 's/^;//; s/;$//')
[[ $CUDA_ARCH =~ ^([0-9]{2,3}[a-z-]*(;|$))*$ ]] ||
  fail "CUDA_ARCH must list compute capabilities, such as 90 or 75,86."
if [[ $BORA_CUDA == ON && -n $driver ]] && ((driver < 525)); then
  fail "NVIDIA driver $driver is too old for CUDA 12. Update it to 525 or later, or build for CPUs:" \
    "make PROFILE=cpu_openmpi"
fi

read -ra extra_options <<<"$CMAKE_FLAGS"
options=("-DCMAKE_BUILD_TYPE=$BUILD_TYPE" "-DBORA_CUDA=$BORA_CUDA" "-DBORA_MPI=$BORA_MPI"
  "-DBORA_SANITIZE=$BORA_SANITIZE" "-DBORA_CPU_ARCH=$CPU_ARCH" ${MPI_HOME:+"-DMPI_CXX_COMPILER=$mpi_wrapper"}
  "-DBORA_UNITY=$UNITY" ${CUDA_ARCH:+"-DCMAKE_CUDA_ARCHITECTURES=$CUDA_ARCH"} "${extra_options[@]}")

# CMake remembers its compilers and libraries, so a change to any of these needs a fresh start.
settings="$PWD ${options[*]} $DEPS $deps_dir $CONDA_CUDA ${CXX:-} ${CUDACXX:-} ${CUDA_HOME:-}
$(find make/packages -type f -exec cat {} + | sort | cksum)"
if [[ -f $BUILD_DIR/settings && $(<"$BUILD_DIR/settings") == "$settings" ]] && (. "$BUILD_DIR/tools"); then
  cat "$BUILD_DIR/chosen.txt"
  exit
fi

mkdir -p "$BUILD_DIR"
PATH=${CUDA_HOME:+$CUDA_HOME/bin:}$PATH:/usr/local/cuda/bin
install_dependencies

if [[ -n ${TOOLCHAIN_FILE:-} ]]; then # for make/pip.cmake, whose caller runs CMake
  write_toolchain >"$TOOLCHAIN_FILE"
  exit
fi

if [[ -f $BUILD_DIR/settings ]]; then # no program of the old profile may be left to load the new libraries
  rm "$BUILD_DIR/settings"
  (. "$BUILD_DIR/tools" && cmake --build "$BUILD_DIR" --target clean) >/dev/null 2>&1 || true
fi
command -v cmake >/dev/null || fail "CMake is not installed. Run make without DEPS=system."
# The Makefile sources this to get the same CMake. It fails once the environment has been deleted.
tools=$(dirname "$(command -v cmake)")
echo "PATH=${tools@Q}:\$PATH && test -x ${tools@Q}/cmake" >"$BUILD_DIR/tools"
rm -rf "$BUILD_DIR/CMakeCache.txt" "$BUILD_DIR/CMakeFiles"
cmake -S . -B "$BUILD_DIR" "${options[@]}" $(generator) --log-level=NOTICE
echo "$settings" >"$BUILD_DIR/settings"
