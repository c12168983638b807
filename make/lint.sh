#!/usr/bin/env bash
# lint.sh format|check [FILE...]: lays the code out, or checks it. With no files named, it takes them all.
set -euo pipefail
. make/install.sh

mode=$1
shift
files=("$@")
((${#files[@]})) || mapfile -t files < <(git ls-files --cached --others --exclude-standard | grep -vxFf <(git ls-files --deleted))

tools=$deps_dir/lint
mapfile -t specs <make/packages/conda-lint.txt
conda_install "$tools" "${specs[@]}"
PATH=$tools/bin:$PATH

# each PATTERN COMMAND...: runs the command on the files that match.
each() {
  printf '%s\n' "${files[@]}" | { grep -P "$1" || true; } | xargs --no-run-if-empty --delimiter='\n' "${@:2}"
}

code='\.(cpp|hpp|cu|cuh)$'
python='\.pyi?$'
if [[ $mode == format ]]; then
  each "$code" clang-format -i
  each "$python" ruff format --no-cache --quiet
  exit
fi

# Headers are checked through the files that include them.
tidy() {
  each "$1" --max-procs="$JOBS" -I{} clang-tidy --quiet {} -- @"$BUILD_DIR/lint/common.flags" "${@:2}"
}

# tidy_precompiled HEADER PATTERN: as tidy, but reads the libraries' headers only once.
tidy_precompiled() {
  local header=$BUILD_DIR/lint/$1
  [[ -n $(each "$2" echo) ]] || return 0
  if [[ -n $(find "$header.hpp" "$BUILD_DIR/lint/common.flags" tests/catch.hpp "$tools/specs" -newer "$header.pch" 2>&1) ]]; then
    clang++-22 @"$BUILD_DIR/lint/common.flags" -fopenmp -fpch-instantiate-templates -xc++-header "$header.hpp" \
      -o "$header.pch" || return
  fi
  tidy "$2" -fopenmp -include-pch "$header.pch"
}

status=0
each "$code" clang-format --dry-run --Werror || status=1
each '\.sh$|^\.ci/run$' shellcheck --external-sources --severity=warning || status=1
each '\.cpp$' python make/local_names.py || status=1
each "$python" ruff format --no-cache --quiet --check || status=1
each "$python" ruff check --no-cache --quiet || status=1
[[ -z $(each '^python/.*\.pyi?$' echo) ]] || mypy --no-error-summary --cache-dir="$BUILD_DIR/lint/mypy" || status=1
if [[ $BORA_CUDA == ON ]]; then
  tidy '\.cu$' @"$BUILD_DIR/lint/cuda.flags" || status=1
else
  [[ -z $(each '(\.cu|_cuda\.cpp)$' echo) ]] ||
    echo "clang-tidy leaves out the CUDA files. To check them too: make lint PROFILE=gpu_openmpi"
  mapfile -t files < <(each . printf '%s\n' | grep -v '_cuda\.cpp$')
fi
tidy_precompiled code '^(?!tests/).*\.cpp$' || status=1
tidy_precompiled tests '^tests/.*\.cpp$' || status=1
exit $status
