# shellcheck shell=bash
# What the benchmark's scripts share. All that they make lies under $ARENA:
#
#   src/                  Debian's source packages
#   FLAVOUR/TARGET.bin    a target as bench/build made it, beside its log and its unpacked source
#   TARGET.arguments      if the target is a command-line program: its arguments, one to a line
#   samples/TARGET/       ordinary inputs from the target's own package, if it has any
#   results-*/            one folder for each measurement
#
# With $OPTIONS not empty, the judges run each input under the options that byway chose for it.
# $ARENA_AFL may name the folder of an AFL++, which then takes the place of the one in PATH.
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C
bench=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
ARENA=$(realpath -m "${ARENA:-$bench/../build/bench}")
export ARENA
export AFL_QUIET=1 AFL_NO_UI=1 AFL_SKIP_CPUFREQ=1 AFL_NO_AFFINITY=1
export AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1

# die MESSAGE [STATUS]
die() {
  echo "bench: error: $1" >&2
  exit "${2:-1}"
}

if [[ ${ARENA_AFL-} ]]; then
  [[ -x $ARENA_AFL/afl-fuzz ]] || die "ARENA_AFL is '$ARENA_AFL', which holds no afl-fuzz" 2
  ARENA_AFL=$(realpath "$ARENA_AFL")
  export AFL_PATH=$ARENA_AFL PATH=$ARENA_AFL:$PATH
fi

# need COMMAND...
need() {
  local name
  for name; do
    command -v "$name" >/dev/null || die "$name is not in PATH; 'make bench' sets up all that is needed"
  done
}

# check_numbers TEXT...
check_numbers() {
  local text
  for text; do
    [[ $text =~ ^[1-9][0-9]{0,8}$ ]] || die "'$text' is not a number from 1 to 999999999" 2
  done
}

# check_targets NAME...
check_targets() {
  local name
  for name; do
    [[ -f $bench/targets/$name.sh ]] ||
      die "there is no target '$name'; there are $(basename -s .sh "$bench"/targets/*.sh | xargs)" 2
  done
}

# on_one_core COMMAND...: runs it on the last of the cores that this process may use.
on_one_core() {
  taskset -c "$(taskset -cp $$ | grep -o '[0-9]*$')" "$@"
}

# seconds_since START: START is an earlier value of $EPOCHREALTIME.
seconds_since() {
  jq -n "$EPOCHREALTIME - $1"
}

# Makes a folder for the results of one measurement, and prints its path.
new_results() {
  mkdir -p "$ARENA"
  mktemp -d "$ARENA/results-$(date +%Y%m%d-%H%M%S).XXX"
}

# Prints the version of the AFL++ in use, such as 4.21c.
afl_version() {
  need afl-fuzz
  grep -aom 1 'afl-fuzz++[0-9][0-9a-z.]*' <(afl-fuzz -h) | cut -d + -f 3
}

# flavour_folder FLAVOUR: prints where its builds lie. Each version of AFL++ has builds of its own.
flavour_folder() {
  case $1 in
  afl | afl-asan | cmplog) echo "$ARENA/$1-$(afl_version)" ;;
  *) echo "$ARENA/$1" ;;
  esac
}

# program TARGET FLAVOUR: prints the path of that build, making it first if there is none.
program() {
  local folder
  folder=$(flavour_folder "$2")
  mkdir -p "$folder"
  {
    flock 9
    [[ -x $folder/$1.bin ]] || "$bench/build" "$1" "$2" >&2
  } 9>"$folder/$1.lock"
  echo "$folder/$1.bin"
}

# choose_subject TARGET FLAVOUR: sets the array `subject` to that build and its arguments, in which
# @@ stands for the input. A harness has none. A program may write files where it is run.
choose_subject() {
  subject=("$(program "$1" "$2")")
  [[ ! -f $ARENA/$1.arguments ]] || mapfile -t -O 1 subject <"$ARENA/$1.arguments"
}

# Whether the chosen subject is a libFuzzer harness, and not a command-line program.
subject_is_harness() {
  ((${#subject[@]} == 1))
}

# replay_with_options INPUT: as replay, with the options of the input's command in the place of the
# target's usual arguments. It is confined to the folder above the current one, and leaves that empty.
replay_with_options() {
  local options=() status=0 arguments=${1%/*}/../arguments
  [[ ! -f $arguments ]] || mapfile -t options <"$arguments"
  cp -- "$1" input
  TMPDIR=$PWD timeout -s KILL 5 bench-confine .. "${subject[0]}" "${options[@]/#@@/input}" input </dev/null ||
    status=$?
  find . -mindepth 1 -delete
  return $status
}

# list_inputs DIR...: prints the full path of each input in the folders, ended by a NUL. AFL++ puts
# a README.txt among its crashes.
list_inputs() {
  local folder
  for folder; do
    [[ -d $folder ]] || die "'$folder' is not a folder" 2
    find "$(realpath -- "$folder")" -maxdepth 1 -type f ! -name '.*' ! -name README.txt -print0 | sort -z
  done
}

# replay INPUT...: runs the subject in the current directory, on any number of inputs if it is a
# harness, and else on a copy of one. The outer time limit is there as libFuzzer's own can deadlock.
replay() {
  if subject_is_harness; then
    timeout -s KILL $((5 + $# / 4)) "${subject[0]}" -timeout=5 -detect_leaks=0 "$@"
  elif [[ ${OPTIONS-} ]]; then
    replay_with_options "$1"
  else
    cp -f -- "$1" input
    timeout -s KILL 5 "${subject[@]/#@@/input}" <input
  fi
}
