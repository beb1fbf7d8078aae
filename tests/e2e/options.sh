#!/bin/bash
# @options: finding a program's options, and working with a folder that has commands.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
programs=$root/tests/programs/options

if ! byway doctor | grep -q '^ok *confine'; then
  echo 'skipped: this kernel cannot confine a program'
  exit 0
fi

# search PARSER ARGUMENT...: builds the formatter with that parser, and searches it into `out`.
search() {
  byway-cc -w "-D$1" "$programs/formatter.c" -o formatter
  byway seeds --runs 3000 -o out -- ./formatter "${@:2}" >summary
}

# Takes a copy of one such search, which is made once.
set_up() {
  [[ -d $work/searched ]] || (mkdir "$work/searched" && cd "$work/searched" && search GETOPT @options @@)
  cp -r "$work/searched"/* .
}

# expect_crash WORD...: the null pointer's crash has just these options, in any order, and the last
# line of its report repeats it on a program that byway had no part in.
expect_crash() {
  local name
  name=$(jq -r '.crashes[] | select(.cause | startswith("SIGSEGV")).name' out/run.json)
  expect_equal "$(jq -r ".crashes[] | select(.name == \"$name\").options[]" out/run.json | sort)" \
    "$(printf '%s\n' "$@" | sort)"
  expect_equal "$(head -c 5 "out/crashes/$name")" TABLE
  expect_text "out/reports/$name.txt" 'Options: -'
  cp formatter formatter.byway
  cc -w "-D$parser" "$programs/formatter.c" -o formatter
  expect_status 139 bash -c "$(tail -n 1 "out/reports/$name.txt")"
  mv formatter.byway formatter
}

# Prints the exit status of each seed of each command, on the plain program.
list_statuses() {
  local command seed options
  for command in "$1"/commands/*; do
    mapfile -t options <"$command/arguments"
    for seed in "$command"/seeds/*; do
      [[ ! -f $seed ]] || { ./formatter "${options[@]/#@@/$seed}" "$seed" >/dev/null 2>&1 && echo 0 || echo $?; }
    done
  done
}

test_getopt_long() {
  parser=GETOPT
  set_up
  expect_crash --style=columns -w 1234
  expect_json out/run.json '.options == ["--style", "-c", "-v", "-w"]'
  expect_text summary '4 options were found'
  expect_text summary 'byway fuzz -o out -- ./formatter @options @@'
}

test_argp_and_standard_input() {
  parser=ARGP
  search ARGP @options
  expect_crash --style=columns -w 1234
}

test_a_loop_over_a_table() {
  parser=BY_HAND
  search BY_HAND @options @@
  expect_crash --style columns -w 1234
}

test_a_crash_that_needs_no_option_says_so() {
  set_up
  expect_json out/run.json '[.crashes[] | select(.cause | startswith("SIGABRT")).options] == [[]]'
  expect_text summary 'with no option'
  expect_equal "$(grep -l 'Options: none; it needs no option' out/reports/* | wc -l)" 1
}

test_a_crash_without_options_replaces_the_same_with_some() {
  cat >locks.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main(int argc, char **argv) {
  int letter = getopt(argc, argv, "fp"), is_forced = letter == 'f', ends[2];
  if (letter == 'p' && pipe(ends) == 0 && close(ends[0]) == 0) write(ends[1], "", 1); /* no crash */
  if (getchar() == 'k' && getchar() == 'e' && getchar() == 'y' && getchar() == 's') is_forced = 1;
  if (is_forced) abort();
}
END
  byway seeds --runs 1500 -o out --json -- locks.c @options >record
  expect_json record '[.crashes[].options] == [[]] and .parts.options.runs > 0'
  expect_equal "$(head -c 4 out/crashes/*)" keys
  expect_equal "$(find out/reports -type f | wc -l)" 1
}

# Status 10 takes two flags in one condition, and 11 a value that agrees with the input.
test_seeds_lie_under_their_shortest_command() {
  set_up
  list_statuses out >statuses
  grep -qx 10 statuses
  grep -qx 11 statuses
  expect_equal "$(grep -cx 12 statuses)" 1
  expect_json out/run.json 'all(.commands[]; .options | length <= 3) and (.commands | length < 16)'
  expect_json out/run.json 'any(.seeds[]; .command == null and (.first_to_reach | index("exit 0")))'
  expect_json out/run.json '([.commands[].seeds] | add) == ([.seeds[] | select(.command)] | length)'
  expect_equal "$(find out/seeds out/commands/*/seeds -type f | wc -l)" "$(jq .counts.seeds out/run.json)"
}

test_a_folder_resumes_with_and_without_options() {
  set_up
  find out/{seeds,commands,crashes} -type f | sort >before
  byway seeds --runs 1 -o out --json -- ./formatter @options @@ >record
  expect_json record ".counts.seeds >= $(jq .counts.seeds "$work/searched/out/run.json")"
  expect_json record 'any(.seeds[]; .command and (.first_to_reach | index("exit 11")))'
  expect_json record '[.crashes[].verdict] == ["still there", "still there"]'
  byway seeds --runs 1 -o out --json -- ./formatter @@ >record
  expect_json record '[.crashes[].verdict] | sort == ["still there", "unchecked"]'
  expect_equal "$(find out -type f | sort | comm -23 before -)" ''
}

test_cov_says_what_each_option_opens() {
  set_up
  byway cov -i out --blockers 0 --html report.html --json -- ./formatter @options @@ >with
  expect_json with ".inputs == $(jq .counts.seeds out/run.json)"
  expect_json with '.options | map(.option) | contains(["-w", "--style", "-c"])'
  expect_json with '.options[] | select(.option == "-w") | any(.functions[]; .function == "main")'
  expect_text report.html optionsTab
  expect_status 0 byway cov -i out --blockers 0 --json -- ./formatter @@
  expect_text stderr 'they need @options'
  expect_json stdout ".branches.covered < $(jq .branches.covered with)"
}

test_paths_gives_a_witness_its_options() {
  set_up
  byway paths -i out -k 20 --save rare --json -- ./formatter @options @@ >found
  expect_json found 'any(.paths[].witness; .options == ["--style=columns"] and .size < 3)'
  expect_json found 'all(.paths[].witness; .byte_bits | length < 9)'
  list_statuses rare >statuses
  grep -qx 11 statuses
}

test_replay_and_minimize_run_each_input_under_its_command() {
  set_up
  expect_status 3 byway replay --sanitize none -i out --json -- ./formatter @options @@
  expect_json stdout '[.inputs[] | select(.status == "crashes").options | length] | sort == [0, 3]'
  expect_status 1 byway replay --sanitize none -i out -- ./formatter @@
  expect_text stderr 'Put @options among the arguments'
  byway minimize --sanitize none -i out/crashes -o crashes -- ./formatter @options @@
  expect_equal "$(list_statuses crashes)" 139
  expect_equal "$(cat crashes/commands/*/seeds/*)" TABLE
  byway minimize --sanitize none -i out -o small -- ./formatter @options @@
  expect_equal "$(list_statuses small | sort -u)" "$(list_statuses out | sort -u)"
}

test_the_fuzzer_takes_the_commands_in_turn() {
  set_up
  byway fuzz -o out --seed-time 0 --no-solving --sanitize none --labels none --no-cmplog --no-report \
    -- ./formatter @options @@ >summary &
  local campaign=$! waits=0
  until grep -qs . out/fuzzer/commands/*/afl/1/cmdline || ((++waits > 300)); do sleep 0.1; done
  kill -INT "$campaign"
  wait "$campaign"
  expect_json out/run.json 'any(.campaign.commands[]; .options != [] and .seconds > 0)'
  local command
  command=$(basename "$(compgen -G 'out/fuzzer/commands/*' | head -n 1)")
  expect_text "out/fuzzer/commands/$command/afl/1/cmdline" "$(head -n 1 "out/commands/$command/arguments")"
  expect_json out/run.json 'all(.campaign.commands[]; .options != ["-h"])'
}

test_a_search_that_options_block_suggests_them() {
  byway-cc -w "$programs/formatter.c" -o formatter
  expect_status 0 byway seeds --runs 300 -o out -- ./formatter @@
  expect_text stdout './formatter @options @@'
  expect_status 0 byway cov -i out --blockers 3 -- ./formatter @@
  expect_text stdout './formatter @options @@'
}

test_beside_an_argument_as_input_and_on_two_cores() {
  cat >echo.c <<'END'
#include <stdlib.h>
#include <string.h>
int main(int argc, char **argv) {
  if (argc == 3 && strcmp(argv[1], "-upper") == 0 && strcmp(argv[2], "it's") == 0) abort();
}
END
  byway seeds --runs 1500 -j 2 -o out --json -- echo.c @options @arg >record
  expect_json record '[.crashes[].options] == [["-upper"]]'
  expect_equal "$(tr '\0' '\n' <"$(compgen -G 'out/crashes/*')" | head -n 1)" "it's"
}

test_comparing_a_short_option_with_a_long_name_is_no_overflow() {
  printf '%s\n' '#include <string.h>' \
    'int main(int n, char **v) { return n > 1 && memcmp(v[1], "-verbose", 8) < 0; }' >prefix.c
  mkdir -p given/commands/short/seeds
  echo -v >given/commands/short/arguments
  echo text >given/commands/short/seeds/input
  expect_status 0 byway replay -i given --json -- prefix.c @options
  expect_json stdout '[.inputs[] | .status, .options] == ["passes", ["-v"]]'
}

test_mistakes() {
  set_up
  expect_status 2 byway seeds -- ./formatter --x=@options @@
  expect_text stderr 'an argument of its own'
  expect_status 2 byway seeds -- ./formatter @options @options
  echo /etc/passwd >>"$(compgen -G 'out/commands/*/arguments' | head -n 1)"
  expect_status 1 byway seeds --runs 1 -o out -- ./formatter @options @@
  expect_text stderr 'holds options that byway cannot use'
}

run_tests
