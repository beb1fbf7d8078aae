#!/bin/bash
# byway fuzz, with the real afl-fuzz and libFuzzer.
# shellcheck source=../campaign.sh
source "$(dirname "$0")/../campaign.sh"

# report_of INPUT: the path of that crash's report.
report_of() {
  echo "out/reports/$(printf %s "$1" | sha1sum | cut -c 1-40).txt"
}

# expect_fault WORD CAUSE: the crash is just WORD, and its report's command repeats it.
expect_fault() {
  local report
  report=$(report_of "$1")
  # shellcheck disable=SC2053 # a pattern
  [[ $(head -n 1 "$report") == $2 ]] || fail "no report of $2: $(head -qn 1 out/reports/*)"
  bash -c "$(tail -n 1 "$report")" >repeated 2>&1 || true
  expect_text repeated "SUMMARY: "
  expect_text repeated faults.c
}

test_crashes_are_found_grouped_and_shortened() {
  byway-cc -O1 -fsanitize=fuzzer "$programs/faults.c" -o faults
  start byway fuzz -o out --fail-on-crash --time 1h -- ./faults
  local word
  for word in ABRT HEAP READ WRAP; do # a crash is stored first, and shortened later
    await test -f "$(report_of $word)"
  done
  await grep -q execs_done out/fuzzer/afl/1/fuzzer_stats
  finish 3
  expect_equal "$(find out/crashes -type f | wc -l)" 4
  expect_fault ABRT 'SIGABRT in give_up at faults.c:9, from LLVMFuzzerTestOneInput at faults.c:30'
  expect_fault HEAP 'heap-buffer-overflow in overflow at faults.c:14, *'
  expect_fault READ 'heap-buffer-overflow in overread at faults.c:19, *'
  expect_fault WRAP 'signed-integer-overflow in wrap_around at faults.c:24'
  expect_text stdout RP-Coverage
  expect_text out/report.html '<html'
  expect_json out/run.json '.counts.crashes == 4 and .campaign.found_by.fuzzer.runs > 0'
  expect_json out/run.json "(.seeds | length) == $(find out/seeds -type f | wc -l)"
  expect_status 0 ./faults out/seeds/*

  expect_status 3 byway fuzz -o out --fail-on-crash --no-report --json -- ./faults
  expect_json stdout '.counts.crashes == 4 and all(.crashes[]; .found_by != "given")'
}

test_crashes_without_sanitizers_and_of_the_fuzzer() {
  echo '"ABRT"' >words
  for engine in afl libfuzzer; do
    expect_status 3 byway fuzz -o "$engine" --engine "$engine" -x words --seed-time 0 --no-solving \
      --fail-on-crash "${quick[@]}" --json -- "$programs/faults.c"
    expect_json stdout '.crashes[0] | .found_by == "fuzzer" and (.cause | test("^SIGABRT in give_up"))'
    expect_json stdout '.crashes[0].cause | test("server") | not'
    expect_equal "$(cat "$engine"/crashes/*)" ABRT
  done
}

test_a_fuzzer_with_sanitizers() {
  echo '"HEAP"' >words
  start byway fuzz -o out --sanitize address --sanitize-fuzzer -x words --seed-time 0 --no-solving \
    --no-report --labels none -- "$programs/faults.c"
  await grep -rq '^heap-buffer-overflow' out/reports
  finish 0
  expect_json out/run.json '.campaign.restarts == 0'
}

test_a_running_fuzzer_gets_the_solvers_answers() {
  start byway fuzz -o out -j 2 --seed-time 0 --no-cmplog "${quick[@]}" -- "$programs/locked.c" @@
  await has_files 1 'out/fuzzer/afl/*/queue/*byway*' # the other may get it by syncing
  await has_files 1 'out/fuzzer/afl/2/queue/*'
  finish 0
  expect_json out/run.json '.campaign.found_by.search.branches > 0'
}

test_the_fuzzers_counts_rank_blockers() {
  start byway fuzz -o out --seed-time 0 --odds measured "${quick[@]}" -- "$programs/sealed.c"
  await jq -e '.campaign.ranked_paths > 0' out/run.json
  finish 0
}

test_by_default_only_tasks_that_share_work_rank_blockers() {
  start byway fuzz -o task --seed-time 0 --task 1/2 "${quick[@]}" -- "$programs/sealed.c"
  await jq -e '.campaign.ranked_paths > 0' task/run.json
  finish 0
  start byway fuzz -o alone --seed-time 0 "${quick[@]}" -- "$programs/sealed.c"
  await jq -e '.campaign.found_by | .fuzzer.seconds > 0 and .search.seconds > 1' alone/run.json
  finish 0
  expect_json alone/run.json '.campaign.ranked_paths == 0'
}

test_libfuzzer_keeps_the_harnesss_mutator_and_its_rejections() {
  expect_status 0 byway fuzz -o out --engine libfuzzer --target unsealed --no-report --labels none \
    --json -- "$programs/sealed.c"
  expect_json stdout '.campaign.found_by.fuzzer | .branches == 1 and .runs > 0'
  expect_equal "$(head -qc 1 out/seeds/* | tr -cd R)" ""
}

test_labels_find_a_fault_that_has_no_branch() {
  expect_status 3 byway fuzz -o out --fail-on-crash --no-report --json -- "$programs/boundary.c"
  expect_json stdout '.crashes[0].cause | startswith("SIGFPE")'
}

runs_another_build() {
  local line
  line=$(grep command_line out/fuzzer/afl/1/fuzzer_stats) && [[ ${line##* } != "${1##* }" ]]
}

test_the_fuzzer_gets_the_labels_that_are_left() {
  start byway fuzz -o out --no-report --sanitize none --labels limit -- "$programs/sealed.c"
  await grep -q command_line out/fuzzer/afl/1/fuzzer_stats
  local plain
  plain=$(grep command_line out/fuzzer/afl/1/fuzzer_stats)
  await runs_another_build "$plain"
  finish 0
  expect_json out/run.json '.labels | .covered > 0 and .covered < .total'
  expect_text stdout " labels"
}

test_the_fuzzer_goes_on_from_a_papers_strategy() {
  expect_status 0 byway fuzz --strategy ip --engine libfuzzer --target unsealed "${quick[@]}" \
    -- "$programs/sealed.c"
}

test_a_given_corpus_is_merged_and_replayed() {
  mkdir given
  printf 'one of two alike' >given/a
  printf 'two of two alike' >given/b
  printf '........HEA' >given/c
  printf '...HEAP.........' >given/d
  expect_status 0 byway fuzz -i given -o out --runs 1 --no-report --json -- "$programs/faults.c"
  expect_json stdout '.crashes[0].found_by == "given" and .campaign.found_by.given.seeds >= 2'
  expect_named_by_content out/seeds/*
  grep -qF ...HEAP......... out/seeds/*
  expect_equal "$(ls given)" $'a\nb\nc\nd'
}

test_sanitizers_find_no_fault_in_the_arguments() {
  mkdir given
  printf 'sound' >given/a
  printf '!' >given/b
  expect_status 0 byway fuzz -i given -o out --runs 1 --no-report --json \
    -- "$programs/arguments.c" @@
  expect_json stdout '[.crashes[].cause] == ["heap-buffer-overflow in main at arguments.c:13"]'
}

test_oss_fuzzs_files_are_used() {
  byway-cc -fsanitize=fuzzer "$programs/sealed.c" -o target
  mkdir deep
  printf 'opensesame!!' >deep/seed
  cmake -E tar cf target_seed_corpus.zip --format=zip deep
  echo 'word="zebra"' >target.dict
  printf '# limits\n[libfuzzer]\nmax_len = 40\nuse_value_profile=1\n[asan]\nredzone=32\n' >target.options
  start byway fuzz -o out --engine libfuzzer --seed-time 0 "${quick[@]}" -- ./target
  await grep -q INITED out/fuzzer/1.log
  tr '\0' ' ' <"/proc/$(pgrep -P "$(pgrep -P "$campaign" -x keeper)")/cmdline" >arguments
  finish 0
  expect_text arguments "-max_len=40 "
  expect_text arguments -use_value_profile=1
  expect_text out/fuzzer/dictionary zebra
  grep -qF 'opensesame!!' out/seeds/*

  echo 'max_len = many' >>target.options
  sed -i /asan/d target.options
  expect_status 1 byway fuzz -o out -- ./target
  expect_text stderr "target.options:6: cannot read this option"
  rm target.options
  echo text >target_seed_corpus.zip
  expect_status 1 byway fuzz -o out -- ./target
  expect_text stderr "as a zip archive"
}

test_an_argument_as_input_leaves_the_search_alone() {
  echo '#include <string.h>
    int main(int c, char **v) { char b[4]; if (!strcmp(v[1], "long")) strcpy(b, v[1]); }' >copy.c
  expect_status 3 byway fuzz --fail-on-crash --no-report -- copy.c @arg
  expect_text stderr "the search works alone"
  expect_text stdout "stack-buffer-overflow in main at copy.c:2"
}

test_a_terminal_gets_a_screen() {
  TERM=xterm script -qec "byway fuzz --runs 60000 --no-report --labels none --sanitize none \
    --seed-time 0.1 --json -- '$programs/sealed.c' >/dev/null" screen </dev/null >/dev/null
  expect_text screen "Found by"
  expect_text screen RP-Coverage
  expect_text screen ": winding down; "
  expect_text screen " runs/s"
  expect_text screen "in LLVMFuzzerTestOneInput: 1 behind it"
}

test_wrong_usage() {
  expect_status 2 byway fuzz
  expect_status 2 byway fuzz --seed-time soon -- "$programs/locked.c"
  expect_text stderr "--seed-time takes"
  expect_status 2 byway fuzz --task 3/2 -- "$programs/locked.c"
  expect_status 2 byway fuzz --labels nothing -- "$programs/locked.c"
  expect_status 2 byway fuzz --sanitize none --sanitize-fuzzer -- "$programs/locked.c"
  expect_status 1 byway fuzz --sanitize speling -- "$programs/locked.c"
  expect_text stderr "Sanitizers go by clang's names"
  [[ ! -e byway-out ]] || fail "a refused run left files"
  expect_status 1 byway fuzz --engine libfuzzer -- "$programs/locked.c"
  expect_text stderr "has a main"
}

# The search and the sanitizers word each of these differently.
test_a_crash_counts_once_whichever_run_found_it() {
  mkdir given
  printf N... >given/null
  printf A... >given/abort
  printf R... >given/recursion
  local program=$programs/plain_faults.c found
  byway seeds -i given -o out --runs 1 -- "$program" >/dev/null
  found=$(ls out/crashes)
  expect_equal "$(wc -l <<<"$found")" 3
  local again=(byway fuzz -i given -o out --runs 1 --no-report --labels none --json)
  for sanitizers in address,undefined none address,undefined; do
    expect_status 0 "${again[@]}" --sanitize "$sanitizers" -- "$program"
    expect_json stdout '[.crashes[].cause[:12]] | sort == ["SIGABRT in g", "SIGSEGV in s", "stack-overfl"]'
    expect_equal "$(ls out/crashes)" "$found"
  done
  expect_equal "$(grep -l '^Without sanitizers: ' out/reports/* | wc -l)" 3

  rm -r out
  expect_status 0 "${again[@]}" -- "$program"
  expect_status 0 "${again[@]}" --sanitize none -- "$program"
  expect_json stdout '.counts.crashes == 3'
  byway seeds -i given -o out --runs 1 --json -- "$program" >stdout
  expect_json stdout '.counts.crashes == 3'
}

test_a_count_of_one_has_a_singular_noun() {
  echo 'int main(void) { return 0; }' >idle.c
  expect_status 0 byway fuzz --runs 1 "${quick[@]}" -- idle.c
  grep -q '^Fuzzed .* runs\?$' stdout
  ! grep -E '\b1 (runs|seeds|inputs)' stdout stderr || fail "a noun does not agree"
}

test_an_interrupted_build_leaves_no_unpacked_corpus_behind() {
  cp "$programs/sealed.c" target.c
  printf 'opensesame!!' >seed
  cmake -E tar cf target_seed_corpus.zip --format=zip seed
  mkdir afl temporary
  cat >afl/afl-clang-fast <<END
#!/bin/sh
touch '$PWD/building'
while [ -e '$PWD/building' ]; do sleep 0.1; done
exit 1
END
  printf '#!/bin/sh\nexec afl-clang-fast++ "$@"\n' >afl/afl-clang-fast++
  chmod +x afl/*
  AFL_PATH=$PWD/afl TMPDIR=$PWD/temporary start byway fuzz -o out "${quick[@]}" -- target.c
  await test -e building
  finish 130
  rm building
  ! grep -rq opensesame temporary || fail "the corpus is left in TMPDIR"
  byway seeds -o out --runs 1 -- target.c >/dev/null
  expect_equal "$(find out -name '.*')" ""
}

run_tests
