# shellcheck shell=bash
# Installing packages with conda or apt. Sourced by configure.sh and lint.sh, from the repository's root.

fail() {
  echo "Error: $*" >&2
  exit 1
}

deps_dir=$(realpath -m "${DEPS_DIR/#\~/$HOME}")
# conda's compilers do not work under a path with a space in it.
[[ $deps_dir != *[[:space:]]* ]] || deps_dir=${XDG_CACHE_HOME:-$HOME/.cache}/bora

# `conda` is often only a shell function, and then these variables name the program.
conda_program() {
  command -v micromamba || command -v mamba || command -v "${MAMBA_EXE:-}" ||
    command -v conda || command -v "${CONDA_EXE:-}"
}

# conda_install PREFIX SPEC...
# PREFIX/specs records what was asked for, so that asking again needs neither conda nor the network.
conda_install() {
  local prefix=$1 conda verb=install
  shift
  [[ -f $prefix/specs ]] || verb=create
  if [[ $verb == install ]] && ! printf '%s\n' "$@" | grep -qvxFf "$prefix/specs"; then return; fi

  conda=$(conda_program) || fail "this needs micromamba, mamba or conda, and none is on PATH. Install one."
  echo "Installing from conda-forge into $prefix: $*"
  [[ $verb == install ]] || rm -rf "$prefix" # what an interrupted first attempt left
  "$conda" $verb --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" ||
    fail "${conda##*/} could not install the packages. It needs the network and 6 GB of disk."
  printf '%s\n' "$@" >"$prefix/specs"
}

# apt_install PACKAGE...
apt_install() {
  local package missing=() sudo=()
  command -v apt-get >/dev/null ||
    fail "libraries are missing, and there is no apt. Install micromamba, mamba or conda, and run make again."
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  local install=(apt-get install --yes -qq --no-install-recommends "${missing[@]}")
  [[ -z ${TOOLCHAIN_FILE:-} ]] || # pip must not change the system
    fail "libraries are missing. Install micromamba, mamba or conda, or run as root: ${install[*]}"
  ((EUID == 0)) || sudo=(sudo)
  echo "Installing with apt: ${missing[*]}"
  { "${sudo[@]}" apt-get update -qq && "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive "${install[@]}"; } ||
    fail "apt could not install the packages. Install micromamba, which needs no root, or run as root: ${install[*]}"
}
