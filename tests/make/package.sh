#!/usr/bin/env bash
# package.sh BUILD_DIR CMAKE CXX: the archive runs from any folder, and the project in docs/cpp.md builds on it.
set -euo pipefail
docs=$(realpath "$(dirname "$0")/../../docs")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
PATH=$(dirname "$2"):$PATH
export CXX=$3

cpack --config "$1/CPackConfig.cmake" -B "$scratch" >/dev/null
cd "$scratch"
mkdir "moved here"
tar -xzf bora-*.tar.gz -C "moved here" --strip-components=1
# shellcheck disable=SC1091 # it has only now been unpacked
. "moved here/share/bora/activate"
[[ -d "moved here/libexec" ]] || mpirun() { "${@:3}"; } # a build without MPI

ldd "$(command -v cavity2d)" | grep libbora_solver | grep -F "$scratch"
mpirun -np 2 cavity2d --steps 10 --no-fields | grep 'count=16129'

# block TEXT: the fenced block that starts with that line.
block() { awk -v first="$1" '/^```/ { on = 0 } index($0, first) == 1 { on = 1 } on' "$docs/cpp.md"; }
block "# CMakeLists.txt" >CMakeLists.txt
block "// slope.cpp" >slope.cpp
eval "$(block "cmake -B build")" | tail -3
awk '/speed_over_theory/ { ratio = $2 + 0 } END { exit !(ratio > 0.995 && ratio < 1.005) }' output/slope/summary.json
