#!/bin/bash
# The parts of the benchmark that need no download: its options, its judges and its tables.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

test_wrong_options_are_refused_before_any_work() {
  export ARENA=$PWD/arena
  expect_status 2 "$root/bench/run" --targets nothing
  expect_text stderr "no target 'nothing'"
  expect_status 2 "$root/bench/run" --runners nobody
  expect_status 2 "$root/bench/run" --seconds 0
  expect_status 2 "$root/bench/run" --repeats
  expect_status 2 "$root/bench/run" --targets cjson --start samples
  expect_text stderr "cjson has no samples"
  expect_status 2 "$root/bench/run" --start nowhere
  expect_status 2 "$root/bench/run" --targets nasm --runners libfuzzer
  expect_text stderr "nasm is a command-line program"
  ARENA_AFL=$PWD expect_status 2 "$root/bench/run"
  expect_text stderr "holds no afl-fuzz"
  expect_status 2 "$root/bench/ablation" --runs many
  expect_status 2 "$root/bench/ablation" --targets nothing
  [[ ! -e arena ]] || fail "a refused run left files"
}

# Makes a copy of the benchmark with two targets of its own: one program, as the harness `library`
# and as the command-line program `tool`. It has a different fault for each first byte.
small_benchmark() {
  export ARENA="$PWD/an arena"
  cp -r "$root/bench" .
  mkdir -p "$ARENA" sound faulty
  cat >"$ARENA/small.c" <<'END'
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static void overflow(char *block, size_t size) { memset(block, 0, size + 1); }
static int dereference(volatile int *pointer) { return *pointer; }
static int recurse(volatile char *depth) { char next[64] = {*depth}; return recurse(next) + next[1]; }
char *volatile block;
int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  block = malloc(size);
  if (size == 0) return 0;
  if (*data == 'o') overflow(block, size);
  if (*data == 'd') dereference(NULL);
  if (*data == 'r') recurse(block);
  if (*data == 'a') abort();
  if (*data == 's') puts("sound");
  return 0;
}
#ifdef TOOL
int main(int count, char **arguments) {
  char data[16];
  FILE *file = fopen(arguments[2], "r");
  return LLVMFuzzerTestOneInput(data, fread(data, 1, sizeof data, file));
}
#endif
END
  echo "#include \"$ARENA/small.c\"" >bench/targets/library.c
  echo harness >bench/targets/library.sh
  cat >bench/targets/tool.sh <<'END'
compile -DTOOL "$ARENA/small.c" -o "$ARENA/tool"
command_line "$ARENA/tool" --first @@
samples "$ARENA"/../sound/*
END
  printf s >sound/s
  printf x >sound/x
  for input in o ooo d r a; do printf %s $input >faulty/$input; done
}

test_the_judges() {
  small_benchmark
  mkdir empty
  for target in library tool; do
    expect_equal "$(bench/judge $target empty)" 0
    # Each of the six tests is false for x, and the last is true for s.
    expect_equal "$(bench/judge $target sound)" 7
    # A crash leaves no profile, so only the overflow adds one.
    expect_equal "$(bench/judge $target faulty sound)" 8
    bench/bugs $target sound faulty >bugs
    expect_equal "$(<bugs)" "dereference SEGV $PWD/faulty/d
overflow heap-buffer-overflow $PWD/faulty/o"
  done
  expect_status 2 bench/judge tool nowhere
}

test_a_race_from_samples() {
  small_benchmark
  START=samples BUGS=yes bench/race tool byway 2 1 run >figures
  expect_json figures '.start == "samples" and .covered >= 7 and (.version | startswith("byway "))'
  expect_equal "$(jq .bugs figures)" "$(wc -l <run/bugs)"
  expect_json run/out/run.json '.branches.given > 0 and (.command | index("--first"))'
}

# race RUNNER COVERED [BUGS]
race() {
  jq -nc --arg runner "$1" "{target: \"t\", \$runner, version: \"$1 1.0\", start: \"nothing\",
    seconds: 1, covered: $2, bugs: ${3:-null},
    runs_per_second: 5, peak_megabytes: 6, seeds: 7, median_size: 8}"
}

test_tables_give_medians_and_ratios() {
  {
    race byway 900 && race byway 410 && race byway 100
    race afl 100 && race afl 300
    race libfuzzer 150
    echo '{"target": "t", "build_seconds": 4, "first_seconds": 6, "cached_seconds": 0.05}'
  } | jq -rs -L "$root/bench" 'include "figures"; report' | tr -s ' ' >report
  expect_text report "| t | byway | 1 | 410 | 100 to 900 | 2.05 | 5 | 6 | 7 | 8 |"
  expect_text report "| t | afl | 1 | 200 | 100 to 300 | 1.00 |"
  expect_text report "| t | 4.00 | 6.00 | 1.50 | 0.05 |"
  expect_text report "From nothing. Versions: afl 1.0; byway 1.0; libfuzzer 1.0."
  { race afl 100 0 && race byway 200 3; } |
    jq -rs -L "$root/bench" 'include "figures"; report' | tr -s ' ' >report
  expect_text report "| median bytes | bugs |"
  expect_text report "| 2.00 | 5 | 6 | 7 | 8 | 3 |"
}

# search TARGET PART COVERED...
search() {
  printf '%s\n' "${@:3}" | jq -c --arg target "$1" --arg without "$2" \
    '{$target, $without, kind: "stage", covered: ., cpu_seconds: (if $without == "idle" then 1 else 2 end)}'
}

test_a_part_pays_only_beyond_the_spread() {
  {
    search a '' 98 100 104 && search b '' 1000 1000 1000
    search a idle 98 && search b idle 1015
    search a useful 101 && search b useful 700 900 2000
    echo '{"without": "idle", "unsolved": ["mmap", "digits"]}'
  } >figures
  expect_equal "$(jq -rs -L "$root/bench" 'include "ablation"; idle_parts' figures)" idle
  jq -rs -L "$root/bench" 'include "ablation"; ablation' figures | tr -s ' ' >report
  expect_text report "| its range | | 98 to 104 | 1000 to 1000 |"
  expect_text report "| idle | stage | -2% | +1.5% | -50% | mmap, digits |"
  expect_text report "| useful | stage | +1% | **-10%** | 0% | |"
}

test_tables_of_campaigns() {
  { race afl 1010 && race byway-fuzz 1035; } |
    jq -rs -L "$root/bench" 'include "campaigns"; additions(1000)' | tr -s ' ' >report
  expect_text report "| t | byway-fuzz | 1 | 1000 | 35 | 35 to 35 | 3.50 |"
  printf '{"target": "t", "part": "all", "index": 0, "covered": 9, "faults": %s}' \
    '{"a": 1, "b": 5}' '{"a": 2.04}' '{}' |
    jq -rs -L "$root/bench" 'include "campaigns"; parts' | tr -s ' ' >report
  expect_text report "| all | 9 |"
  expect_text report "| all | 1 | 2 | - |"
}

run_tests
