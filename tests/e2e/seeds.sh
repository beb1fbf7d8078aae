#!/bin/bash
# byway seeds, from its first run to the folder that it leaves.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
programs=$root/tests/programs/seeds
byway-cc -O2 "$root/examples/jobfile.c" -o "$work/jobfile"

# seed_reaching POINT: the path of the seed that was the first to reach it.
seed_reaching() {
  jq -er --arg point "$1" \
    'first(.seeds[] | select(.first_to_reach | any(endswith($point))) | "out/seeds/" + .name)' \
    out/run.json
}

test_the_output_folder() {
  expect_status 0 byway seeds --runs 20000 -o out -- "$work/jobfile" @@
  expect_json out/run.json '.format == 1 and .command[1] == "seeds" and .counts.runs >= 20000'
  expect_json out/run.json '.branches.covered > 0.85 * .branches.total'
  expect_equal "$(jq -r '.seeds[].name' out/run.json | sort)" "$(ls out/seeds)"
  expect_json out/run.json 'all(.seeds[]; .first_to_reach != [])'
  for seed in out/seeds/*; do
    expect_equal "$(sha1sum <"$seed" | cut -c 1-40)" "${seed##*/}"
    "$work/jobfile" "$seed" >/dev/null 2>&1 || (($? == 1))
  done
  "$work/jobfile" "$(seed_reaching 'exit 0')"
  expect_text out/dictionary '"wednesday"'
  expect_equal "$(tail -n 1 stdout)" \
    "  afl-fuzz -i out/seeds -x out/dictionary -o out/afl -- out/program.afl @@"
}

test_equal_seeds_give_equal_results() {
  for out in a b; do
    byway seeds --runs 6000 --seed 7 -j 1 -o $out -- "$work/jobfile" @@
  done
  byway seeds --runs 6000 --seed 8 -o c -- "$work/jobfile" @@
  diff -r a/seeds b/seeds
  cmp a/dictionary b/dictionary
  [[ $(ls a/seeds) != "$(ls c/seeds)" ]]
}

test_a_second_run_resumes() {
  byway seeds --runs 150 -o out --json -- "$work/jobfile" @@ >first
  byway seeds --runs 8000 -o out --json -- "$work/jobfile" @@ >second
  jq -s . first second >both
  expect_json both '.[0].seeds - .[1].seeds == [] and .[1].branches.covered > .[0].branches.covered'
  expect_equal "$(jq .counts.seeds second)" "$(find out/seeds -type f | wc -l)"
}

test_a_seed_that_failed_on_resuming_is_not_removed() {
  cat >cold.c <<END
#include <stdio.h>
#include <stdlib.h>
int main(void) {
  int size = 0;
  while (getchar() != EOF)
    if (++size == 100)
      fclose(fopen("$PWD/warm", "w"));
  if ((size == 1) & !fopen("$PWD/warm", "r"))
    abort();
}
END
  local seed
  seed=out/seeds/$(printf a | sha1sum | cut -c 1-40)
  byway seeds --runs 200 -o out -- cold.c
  rm warm out/seeds/*
  printf a >"$seed"
  byway seeds --runs 200 -o out -- cold.c
  expect_text "$seed" a
}

test_an_input_that_goes_two_ways_is_one_seed() {
  cat >moody.c <<END
#include <stdio.h>
int main(void) {
  FILE *runs = fopen("$PWD/runs", "a");
  fputc(getchar(), runs);
  fflush(runs);
  if (ftell(runs) > 2)
    puts("later");
}
END
  byway seeds --runs 10 -o out -- moody.c
  rm runs out/seeds/*
  printf a >"out/seeds/$(printf a | sha1sum | cut -c 1-40)"
  byway seeds --runs 10 -o out -- moody.c
  expect_equal "$(jq -r '.seeds[].name' out/run.json | sort)" "$(ls out/seeds)"
}

test_a_file_that_the_user_put_among_the_seeds_is_handed_on() {
  byway seeds --runs 10 -o out -- "$work/jobfile" @@
  echo 'not named by its hash' >out/seeds/mine
  mkdir corpus
  expect_status 0 byway seeds --runs 10 --attach corpus -o out -- "$work/jobfile" @@
  cmp out/seeds/mine "corpus/$(sha1sum <out/seeds/mine | cut -c 1-40)"
}

test_only_what_a_corpus_misses_is_written() {
  byway seeds --runs 400 -o given -- "$work/jobfile" @@
  byway seeds --runs 8000 -i given -o out --json -- "$work/jobfile" @@ >record
  expect_json record ".branches.given == $(jq .branches.covered given/run.json)"
  expect_json record '.branches.covered > .branches.given'
  expect_equal "$(comm -12 <(ls given/seeds) <(ls out/seeds))" ""
}

test_the_model_changes_the_order_of_work() {
  byway seeds --runs 8000 -o plain -- "$work/jobfile" @@
  byway seeds --runs 8000 --model -o out --json -- "$work/jobfile" @@ >record
  expect_json record '.branches.covered > 0.75 * .branches.total'
  [[ $(ls plain/seeds) != "$(ls out/seeds)" ]]
}

test_a_search_closes_with_rare_finds() {
  expect_status 0 byway seeds --runs 500 -o out -- "$root/tests/cases/paper/keywords.c" @arg
  expect_equal "$(grep -c ' bits at .*keywords.c:[0-9]* in ' stdout)" 3
  expect_text stdout '    DOC'
}

test_cores_share_one_search() {
  byway seeds --runs 20000 -j 3 -o out --json -- "$work/jobfile" @@ >record
  expect_json record '.branches.covered > 0.8 * .branches.total and .counts.seeds < 60'
}

test_input_on_standard_input_and_as_an_argument() {
  byway-cc "$programs/word.c" -o word
  byway seeds --runs 500 -o out -- ./word -q
  expect_json out/run.json '.counts.crashes == 0 and .forked == false'
  expect_text "$(seed_reaching 'exit 42')" 'open sesame'
  rm -r out
  byway seeds --runs 500 -o out -- ./word -q -- @arg
  expect_text "$(seed_reaching 'exit 42')" 'open sesame'
  rm -r out
  byway seeds --runs 500 -o out -- ./word -q 'open @arg'
  expect_equal "$(head -c 6 "$(seed_reaching 'exit 42')")" sesame
  [[ ! -e left-behind ]]
}

test_a_main_that_cannot_run_twice_is_forked() {
  byway seeds --runs 2000 -o out -- "$programs/once.c"
  expect_json out/run.json .forked
  expect_text "$(seed_reaching 'exit 42')" 'first '
}

test_a_target() {
  expect_status 0 byway seeds --runs 50000 --target parse_time -o out -- "$work/jobfile" @@
  expect_text stdout 'parse_time: reached by'
  expect_text "out/seeds/$(jq -r '.targets[0].seed' out/run.json)" 'every'
  expect_json out/run.json '.counts.runs < 50000'
  expect_status 3 byway seeds --runs 10 --target parse_time -o short -- "$work/jobfile" @@
  expect_status 2 byway seeds --target no_such_function -- "$work/jobfile" @@
}

test_one_side_of_a_branch_as_the_target() {
  cat >sides.c <<'END'
#include <stdio.h>
int main(void) {
  if (getchar() == 'o')
#line 3
  if (getchar() == 'k')
    switch (getchar()) { case 33: case 63: return 1; }
}
END
  byway seeds --runs 500 --target sides.c:3:7:true@2 -o out -- sides.c
  expect_equal "$(head -c 2 "out/seeds/$(jq -r '.targets[0].seed' out/run.json)")" ok
  byway seeds --runs 500 --target sides.c:4:9:case=63 -o out -- sides.c
  expect_equal "$(head -c 3 "out/seeds/$(jq -r '.targets[0].seed' out/run.json)")" 'ok?'
  expect_status 2 byway seeds --target sides.c:3:7:true@3 -o out -- sides.c
  expect_text stderr 'has no branch sides.c:3:7:true@3'
}

test_one_input_for_each_cause_of_a_fault() {
  byway-cc -O1 -fsanitize=fuzzer "$programs/faulty.c" -o faulty
  byway seeds --runs 600 -t 200 -o out -- ./faulty
  expect_equal "$(jq -r '(.crashes + .hangs)[].cause' out/run.json | cut -d ' ' -f 1-3 | sort)" \
    "$(printf '%s\n' 'SIGABRT in LLVMFuzzerTestOneInput' 'SIGSEGV in LLVMFuzzerTestOneInput' \
      'hang in spin' 'stack overflow in' | sort)"
  expect_equal "$(head -qc 4 out/hangs/*)" spin
  expect_equal "$(for seed in out/seeds/*; do head -c 5 "$seed" | tr '\0\n' . && echo; done |
    grep -aoP '^(null|fail|dive|spin|exit|leak|talk|nope|last)(?=.)' | sort | xargs)" 'exit last leak talk'
  local crash
  crash=$(jq -r '.crashes[] | select(.cause | startswith("SIGSEGV")).name' out/run.json)
  expect_text "out/reports/$crash.txt" 'faulty.c:27'
  bash -c "$(tail -n 1 "out/reports/$crash.txt")" && fail "the report's command does not crash"
  byway seeds --runs 600 --seed 1 -t 200 -o out -- ./faulty
  expect_equal "$(find out/crashes out/hangs -type f | wc -l)" 4
}

test_what_needs_earlier_runs_is_not_kept() {
  byway seeds --runs 2000 -o out -- "$programs/stateful.c"
  expect_json out/run.json '.counts.crashes == 0 and .branches.covered <= .branches.total - 2'
  expect_equal "$(head -c 1 "$(seed_reaching '12:19 LLVMFuzzerTestOneInput true')")" x
}

test_crashes_that_need_earlier_runs_hide_no_other() {
  cat >shared.c <<'END'
#include <stdint.h>
#include <stdlib.h>
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static int runs;
  int depth = 0;
  if (size > 3 && data[0] == 'd' && data[1] == 'e' && data[2] == 'e' && data[3] == 'p')
    depth = 4;
  volatile int *place = (volatile int *)((uintptr_t)&runs * ((++runs < 3) & (depth < 4)));
  return *place * 0;
}
END
  byway seeds --runs 600 -o out -- shared.c
  expect_equal "$(head -qc 4 out/crashes/*)" deep
}

test_a_cxx_harness_with_a_data_provider() {
  byway-c++ -fsanitize=fuzzer "$programs/provider.cc" -o provider
  byway seeds --runs 5000 -o out -- ./provider
  expect_text out/crashes/* 'provider!'
}

test_words_of_a_given_dictionary() {
  cat >hashed.c <<'END'
#include <stdio.h>
int main(void) {
  unsigned long hash = 0;
  for (int c; (c = getchar()) >= 'a';)
    __asm__("imul $131, %0, %0; add %1, %0" : "+r"(hash) : "r"((long)c));
  return hash == ((('w' * 131L + 'o') * 131 + 'r') * 131 + 'd') * 131 + 'y' ? 42 : 0;
}
END
  [[ $(uname -m) == x86_64 ]] || return 0
  echo 'name="wordy"' >words
  expect_status 0 byway seeds --runs 20000 -x words -o out -- hashed.c
  expect_text stdout '-x out/dictionary -x words -o'
  expect_text "$(seed_reaching 'exit 42')" wordy
}

test_a_function_without_a_model_is_named() {
  cat >lost.c <<'END'
#include <fnmatch.h>
int main(int argc, char **argv) { return fnmatch("*.tar.[gx]z", argv[1], 0) ? 1 : 0; }
END
  expect_status 0 byway seeds --runs 100 -o out -- lost.c @arg
  expect_text stdout 'no model: fnmatch'
}

test_a_small_program_ends_early() {
  expect_status 0 byway seeds -o out -- "$root/tests/cases/reach/memcmp.c" @@
  expect_text stdout 'nothing was left to try'
}

test_runs_are_all_made_unless_time_or_inputs_run_out() {
  echo 'int LLVMFuzzerTestOneInput(const char *data, long size) { return size && *data ? 0 : 1; }' >plain.c
  expect_status 0 byway seeds --runs 150000 --time 1h -o a -- plain.c
  expect_json a/run.json '.counts.runs >= 150000'
  expect_status 0 byway seeds --runs 4000000000 --time 0.3 -o b -- plain.c
  expect_status 0 byway seeds --runs 100000 --max-size 1 -o c -- plain.c
  expect_text stdout 'nothing was left to try'
}

test_a_set_up_that_starts_a_thread() {
  local program=$root/tests/cases/wrong/thread-in-initialize.c
  expect_status 0 byway seeds --runs 400 -o out -- "$program"
  expect_json out/run.json '.counts.hangs == 0 and (.crashes[0].cause | startswith("SIGSEGV in work"))'
  expect_text out/crashes/* BUG1
  sed 's/^int LLVMFuzzerInitialize(.*)/__attribute__((constructor)) static int start(void)/' "$program" >early.c
  expect_status 0 byway seeds --runs 400 -o early -- early.c
  expect_text early/crashes/* BUG1
}

test_a_set_up_that_changes_directory_loses_no_file_there() {
  mkdir data
  touch data/kept
  cat >moves.c <<END
#include <unistd.h>
int LLVMFuzzerInitialize(int *count, char ***arguments) { return chdir("$PWD/data"); }
int LLVMFuzzerTestOneInput(const char *data, long size) { return size && *data ? 0 : 1; }
END
  expect_status 0 byway seeds --runs 50 -o out -- moves.c
  [[ -e data/kept ]] || fail "the program's own folder was emptied"
}

test_programs_that_cannot_be_searched() {
  expect_status 1 byway seeds -- ./absent
  expect_text stderr absent
  expect_status 1 byway seeds -- /bin/true
  expect_text stderr byway-cc
  echo 'int main(void) { return *(volatile int *)0; }' >crashes.c
  expect_status 1 byway seeds -o a -- crashes.c
  expect_text stderr 'crashes on every input: SIGSEGV in main'
  echo 'int main(void) { for (;;) {} }' >hangs.c
  expect_status 1 byway seeds -t 50 -o b -- hangs.c
  expect_text stderr 'hangs on every input'
  expect_status 1 byway seeds --time 50 -o c -- "$work/jobfile"
  expect_text stderr 'never reads its input, which it gets on standard input'
  expect_text stderr '@@ stands for a file'
}

descendants() {
  local child
  for child in $(pgrep -P "$1"); do
    echo "$child"
    descendants "$child"
  done
}

test_an_interrupt_leaves_a_valid_folder_and_no_process() {
  mkdir scratch
  TMPDIR=$PWD/scratch env --default-signal=INT \
    byway seeds --time 10m -j 2 -o out -- "$work/jobfile" @@ >stdout &
  local tool=$! processes
  until compgen -G 'out/seeds/*' >/dev/null; do sleep 0.1; done
  processes=$(descendants $tool)
  kill -INT $tool
  wait $tool
  expect_text stdout interrupted
  expect_equal "$(jq -r '.seeds[].name' out/run.json | sort)" "$(ls out/seeds)"
  [[ $processes && ! $(ls -A scratch) ]]
  ! ps -o stat= -p "$(paste -sd , <<<"$processes")" | grep -v Z
}

test_a_killed_search_leaves_no_scratch_folder() {
  mkdir scratch
  TMPDIR=$PWD/scratch byway seeds --time 10m -o out -- "$work/jobfile" @@ &
  local tool=$!
  until compgen -G 'out/seeds/*' >/dev/null; do sleep 0.1; done
  kill -KILL $tool
  for _ in {1..300}; do
    [[ $(ls -A scratch) ]] || break
    sleep 0.1
  done
  expect_equal "$(ls -A scratch)" ""
  byway seeds --runs 100 -o out -- "$work/jobfile" @@
}

test_progress_is_one_live_line_on_a_terminal() {
  TERM=xterm script -qec "byway seeds --time 1 -o a -- '$work/jobfile' @@" live </dev/null
  grep -aqP '\r0:00  [\d,]+ runs/s  \d+ seeds  \d+ of \d+ branches.*\e\[K' live
  expect_status 0 byway seeds --time 3 -o b -- "$work/jobfile" @@
  grep -qP '^byway: 0:0\d  [\d,]+ runs/s' stderr
  ! grep -qP '[\r\e]' stderr
}

test_a_target_behind_a_call_that_exits() {
  cat >late.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static void check(const char *text) { if (text[1] != 'B' || text[2] != 'C') exit(1); }
static void greet(void) { puts("hello"); }
int main(void) {
  char text[8] = "";
  unsigned magic;
  fread(text, 1, 7, stdin);
  if (text[0] == 'A') {
    check(text);
    greet();
  }
  memcpy(&magic, text, 4);
  switch (magic) { case 0x89504e47: puts("big"); break; case 7: puts("small"); }
}
END
  local target
  for target in late.c:12 greet; do
    byway seeds --target $target --runs 20000 --json -o "out-$target" late.c >report
    expect_equal "$(head -c 3 "out-$target/seeds/$(jq -r '.targets[0].seed' report)")" ABC
  done
  for target in 2303741511 -1991225785; do
    byway seeds --target late.c:15:11:case=$target --runs 20000 -o "out$target" late.c
  done
}

# Each state's `mode` may be any other state's, so the ways back from one are astronomically many.
test_a_machine_whose_states_all_lead_to_one_another() {
  local state jumps=''
  for state in {1..80}; do jumps+="case $state: goto s$state; "; done
  {
    echo '#include <stdio.h>
int main(void) { int mode = 0;'
    for state in {1..80}; do
      echo "s$state: if (mode == $state) { if (getchar() == 255) return 42; mode = getchar(); }
        switch (getchar()) { $jumps default: return 0; }"
    done
    echo '}'
  } | sed '3s/mode == 1/mode == 0/' >machine.c
  byway seeds --runs 300 --json machine.c >report
  expect_json report '[.seeds[].first_to_reach[]] | index("exit 42")'
}

test_an_earlier_run_hides_neither_the_given_nor_a_deaf_program() {
  cat >tool.c <<'END'
#include <stdio.h>
int main(int argc, char **argv) {
  FILE *file = argc > 1 ? fopen(argv[1], "r") : NULL;
  return file && getc(file) == 'a' && getc(file) == 'b' && getc(file) == 'c';
}
END
  mkdir given
  printf ax >given/sample
  byway seeds --runs 2000 --json -i given -- tool.c @@ >first
  byway seeds --runs 2000 --json -i given -- tool.c @@ >second
  expect_json first '.branches.given > 0 and .branches.given < .branches.covered'
  expect_json second ".branches == $(jq -c .branches first)"
  expect_status 1 byway seeds --runs 2000 -- tool.c
  expect_text stderr 'never reads its input'
}

test_a_long_idle_search_starts_afresh_and_keeps_its_seeds() {
  cat >idle.c <<'END'
#include <stddef.h>
volatile int sink;
static void step(int byte) { if (byte & 1) sink++; if (byte & 2) sink++; if (byte & 4) sink++; }
int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size) {
  for (size_t i = 0; i + 1 < size && i < 64; i += 2)
    data[i] < 99 ? step(data[i + 1]) : step(data[i]);
  return 0;
}
END
  byway seeds --time 20 --json idle.c >report
  expect_json report '.counts.renewals > 0 and .branches.covered == .branches.total'
  expect_json report ".counts.seeds == $(find byway-out/seeds -type f | wc -l)"
}

run_tests
