# shellcheck shell=bash
# What the benchmark's scripts share.
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C
bench=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
ARENA=$(realpath -m "${ARENA:-$bench/../build/bench}")
export ARENA
export AFL_QUIET=1 AFL_NO_UI=1 AFL_SKIP_CPUFREQ=1 AFL_NO_AFFINITY=1
export AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1

die() {
  echo "bench: error: $1" >&2
  exit "${2:-1}"
}

# on_one_core COMMAND...: runs it on the last of the cores that this process may use.
on_one_core() {
  taskset -c "$(taskset -cp $$ | grep -o '[0-9]*$')" "$@"
}

# seconds_since START: START is an earlier value of $EPOCHREALTIME.
seconds_since() {
  jq -n "$EPOCHREALTIME - $1"
}

# program TARGET FLAVOUR: prints the path of that build, making it first if there is none. A build
# by byway-cc is made again when byway-cc is newer.
program() {
  local path=$ARENA/$2/$1.bin
  if [[ ! -x $path || ($2 == byway && $(command -v byway-cc) -nt $path) ]]; then
    "$bench/build" "$1" "$2" >&2
  fi
  echo "$path"
}
