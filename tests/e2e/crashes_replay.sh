#!/bin/bash
# Old crashes on a new program: replay, resuming, --known, minimize, and the reports for CI.
# shellcheck source=../crashes.sh
source "$(dirname "$0")/../crashes.sh"

# Three bugs of one kind in one function, which are there or not as the words in $1 say. $2 is put
# before them all, and moves them.
build() {
  {
    printf '#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n%b' "${2-}"
    echo 'int main(void) { char word[5] = "", *volatile block = malloc(4); fread(word, 1, 4, stdin);'
    for word in $1; do
      case $word in
      STOP) echo 'if (!strcmp(word, "LAST")) abort();' ;;
      *) echo "if (!strcmp(word, \"$word\")) block[4] = 0;" ;;
      esac
    done
    echo 'free(block); }'
  } >program.c
  byway-cc program.c -o program
}

test_replay_says_fixed_still_there_or_changed() {
  give GONE STAY LAST
  build 'GONE STAY LAST'
  judge 3 -i in -o out -- ./program
  sha1sum out/{crashes,reports}/* >before
  build 'STAY STOP' '\n\n\n'
  expect_status 3 byway replay -i out --json -- ./program
  expect_json stdout '[.inputs[] | [.verdict, .status, .cause, .was[-2:], .known]] == [
    ["still there", "crashes", "heap-buffer-overflow in main at program.c:8", ":6", false],
    ["changed", "crashes", "SIGABRT in main at program.c:9", ":7", false],
    ["fixed", "passes", null, ":5", false]]'
  sha1sum --quiet -c before
  expect_status 3 byway replay -i out/crashes --sanitize none --json -- ./program
  expect_json stdout '[.inputs[] | [.verdict, .status]] ==
    [["unchecked", "crashes"], ["unchecked", "passes"], ["unchecked", "passes"]]'
  expect_status 0 byway replay -i out/crashes --sanitize none --known <(echo SIGABRT) -- ./program

  byway seeds --runs 1 -o out -- ./program >stdout
  expect_json out/run.json '.counts | .crashes == 2 and .fixed == 1'
  expect_text stdout '(changed)'
  grep crashes/ before | sha1sum --quiet -c
  build ''
  expect_status 0 byway replay -i out -- ./program
  expect_text stdout 'fixed: 3'
}

test_a_fixed_crash_fails_nothing_until_it_is_back() {
  printf X >input
  byway-cc "$wrong/fixed-crash.c" -o broken
  byway-cc -DFIXED "$wrong/fixed-crash.c" -o fixed
  judge 3 -i input -o out -- ./broken
  judge 0 -o out -- ./fixed
  expect_text stdout 'is fixed'
  expect_equal "$(cat out/crashes/*)" X
  expect_status 3 byway replay -i input --known out -- ./broken
  judge 3 -o out -- ./broken
}

test_a_stale_report_hides_no_new_crash() {
  byway-cc "$wrong/rebuilt-hides-crash.c" -o program
  byway seeds --runs 300 -o out -- ./program
  byway-cc -DFIXED "$wrong/rebuilt-hides-crash.c" -o program
  byway seeds --runs 300 -o out -- ./program
  expect_words out/crashes 'NEW! OLD!'
  expect_equal "$(head -c 4 "out/crashes/$(jq -r '.crashes[].name' out/run.json)")" 'NEW!'
}

test_known_causes_survive_moved_lines_and_excuse_no_neighbour() {
  give SEEN NEXT
  build SEEN
  judge 3 -i in -o old -- ./program
  printf '\357\273\277# accepted\r\n%s  # for now\r\n' "$(head -qn 1 old/reports/*)" >list
  build SEEN '\n\n'
  judge 0 -i in -o new --known old -- ./program
  expect_text stdout '(known)'
  build 'SEEN NEXT' '\n\n'
  for known in old old/run.json old/reports/* list; do
    expect_status 3 byway replay -i in --known "$known" --json -- ./program
    expect_json stdout '[.inputs[] | select(.known).file] == ["in/SEEN"]'
  done
  judge 1 --known absent -- ./program
  expect_text stderr "cannot read 'absent'"
}

test_the_crashes_of_the_first_release() {
  cp -r "$root"/tests/releases/5782c88/{seeds,fuzz} "$root"/tests/programs/ledger/* .
  byway-cc -O1 main.c book.c -o ledger
  expect_status 3 byway replay -t 200 -i seeds -i fuzz --json -- ./ledger @@
  expect_json stdout '[.inputs[].verdict] | length == 5 and unique == ["still there"]'
  expect_status 0 byway replay -t 200 -i fuzz/crashes --known fuzz -- ./ledger @@
  judge 3 -t 200 -o fuzz -- ./ledger @@
  diff -r fuzz/reports "$root/tests/releases/5782c88/fuzz/reports"
}

test_a_report_is_fit_to_send() {
  give HEAP
  cp "$programs/faults.c" .
  judge 3 -i in -o out -- faults.c
  expect_text out/reports/* '>    14 |   block[5] = 0;'
  expect_text out/reports/* '#0 overflow faults.c:14'
  expect_text out/reports/* '0x48, 0x45, 0x41, 0x50,'
  grep -A 2 '^Without byway' out/reports/* | tail -n 2 | sed 's/clang /clang-19 /' >script
  expect_status 1 bash -e script
  expect_text stderr heap-buffer-overflow
}

test_sarif_and_junit_keep_text_as_text() {
  local name='a <b>&"c'"'"' {0}.c'
  mkdir -p repository/{.git,src}
  cd repository/src || return
  printf '#include <stdio.h>\nint main(void) {\n  if (getchar() == 60)\n%s\n}\n' \
    $'    *(volatile int *)0 = 1; /* </failure> ]]> &amp; \001 \377 */' >"$name"
  printf '<' >'<in>'
  expect_status 3 byway replay -i '<in>' --sarif ci/one.sarif --junit ci/one.xml -- "$name"
  expect_json ci/one.sarif '.version == "2.1.0" and (.runs[0].results[0] |
    .level == "error" and (.message.text | contains("{{0}}")) and (.locations[0].physicalLocation |
      .artifactLocation.uri == "src/a%20%3Cb%3E%26%22c%27%20%7B0%7D.c" and .region.startLine == 4))'
  expect_equal "$(xmllint --xpath 'string(//testsuite/@name)' ci/one.xml)" "$name"
  xmllint --xpath 'string(//failure)' ci/one.xml | grep -qF '/* </failure> ]]> &amp; ? '

  sed -i '1s/^/\n\n/' "$name"
  judge 0 -i '<in>' -o out --known <(echo SIGSEGV) --sarif out/two.sarif --junit two.xml -- "$name"
  expect_equal "$(jq -c '.runs[0].results[].partialFingerprints' ci/one.sarif out/two.sarif | uniq -d | wc -l)" 1
  expect_equal "$(xmllint --xpath 'concat(count(//failure), count(//skipped))' two.xml)" 01
  expect_status 1 byway replay -i '<in>' --sarif "$name" -- "$name"
}

test_minimize_keeps_a_cause() {
  mkdir in
  printf '..HEAP.....ABRT..' >in/a
  printf '.HEAP' >in/b
  printf '...ABRT...' >in/c
  expect_status 0 byway minimize -i in/a -o short -- "$programs/faults.c"
  expect_equal "$(cat short)" HEAP
  expect_text stdout heap-buffer-overflow
  expect_status 0 byway minimise -i in -o few -- "$programs/faults.c"
  expect_words few 'ABRT HEAP'
  expect_status 1 byway minimize -i in -o few -- "$programs/faults.c"
  expect_status 1 byway minimize -i in/a -o in/a -- "$programs/faults.c"
  expect_status 2 byway minimize -i in/a -- "$programs/faults.c"
}

test_minimize_keeps_coverage() {
  local program=(-- "$root/examples/subjects/parser.c") corpus
  byway seeds --runs 2000 -o out "${program[@]}"
  cp -r out/seeds in
  for seed in out/seeds/*; do
    cat "$seed" "$seed" >"in/twice-${seed##*/}"
  done
  expect_status 0 byway minimize -i in -o few --sanitize none --json "${program[@]}"
  expect_json stdout '.after.inputs * 2 <= .before.inputs'
  for corpus in in few; do
    byway cov -i $corpus --blockers 0 --json "${program[@]}" | jq -c '[.branches, .lines | .covered]'
  done >covered
  expect_equal "$(uniq -d covered | wc -l)" 1
}

run_tests
