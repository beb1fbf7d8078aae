#!/bin/bash
# byway cov --labels: coverage by criterion, in each report.
source "$(dirname "$0")/../lib.sh"

set_up() {
  cp "$root/tests/cases/labels/temperature.c" a.c
  mkdir warm cold
  printf '\0' >warm/mild
  printf '\144' >warm/hot
  touch -d '10 seconds ago' warm/mild
  printf '\234' >cold/cold
}

test_figures_and_uncovered_predicates() {
  set_up
  byway cov -i warm --json a.c >plain
  byway cov -i warm --labels mcc,limit --json a.c >report
  expect_json report '.labels | .covered == 2 and .total == 7 and .infeasible == 1'
  expect_json report '.labels.criteria.mcc | .covered == 2 and .total == 3'
  expect_json report '[.labels.uncovered[] | select(.criterion == "mcc") | [.predicate, .line, .reached]]
    == [["!(temperature > 50) && temperature < -50", 7, true]]'
  expect_json report '[.corpora[0].timeline[].labels] == [1, 2]'
  diff <(jq '.lines, .branches, .rarity' plain) <(jq '.lines, .branches, .rarity' report)

  expect_status 3 byway cov -i warm --labels mcc --fail-under labels=100 --html page.html a.c
  grep -E '^Labels +66.7% +2 of 3$' stdout
  expect_text stdout 'a.c:7: mcc: !(temperature > 50) && temperature < -50'
  expect_text page.html '"predicate":"!(temperature > 50) && temperature \u003c -50"'

  byway cov -i w=warm -i c=cold --labels mcc --fail-under labels=100 --json a.c >report
  expect_json report '[.corpora[].labels | [.criteria.mcc.covered, .exclusive]] == [[2, 2], [1, 1]]'
}

test_ltest_file_gathers_corpora() {
  set_up
  statuses() { sed 1d "$1" | cut -d, -f2 | xargs; }
  byway cov -i warm --labels mcc --write-labels a.labels a.c
  expect_equal "$(statuses a.labels)" 'uncoverable covered unknown covered'
  byway label --labels mcc --read-labels a.labels --json a.c >report
  expect_json report '.labels.kept == 1'
  byway cov -i cold --labels mcc --read-labels a.labels --write-labels a.labels --json a.c >report
  expect_json report '.labels.total == 1'
  expect_equal "$(statuses a.labels)" 'uncoverable covered covered covered'
}

# The slow twin: the labelled C itself, printing each label that it covers.
test_agrees_with_the_labelled_source() {
  mkdir corpus
  : >corpus/empty
  for program in "$root/tests/cases/labels/traps.c" "$root/tests/programs/labels/corners.c"; do
    byway label --labels all --no-prune -q -o out.c "$program"
    byway-cc -w out.c -o twin -include <(echo 'int dprintf(int, const char *, ...);') \
      '-DBYWAY_LABEL_HIT(n)=({ static char seen; if (!seen) dprintf(3, "%d\n", n); seen = 1; })'
    ./twin 3>hit >/dev/null
    byway label --labels all --json "$program" |
      jq -r --slurpfile hit hit '.list[] | select(.id | IN($hit[])) | .key' | sort >expected
    byway cov -i corpus --labels all --blockers 0 --json "$program" >report
    expect_equal "$(jq .labels.covered report)" "$(wc -l <expected)"
    expect_equal "$(jq -r '.labels.uncovered[].key' report | sort | comm -12 - expected)" ''
  done
}

test_entry_narrows_the_labels() {
  cat >a.c <<'END'
#include <stdio.h>
static int inner(int n) { return n > 3; }
int main(void) { int n = getchar(); return n == 9 ? 0 : inner(n); }
END
  printf a >input
  byway cov -i input --labels dc --entry inner --json a.c >report
  expect_json report '.labels | .covered == 1 and .total == 2'
}

test_rejections() {
  set_up
  expect_status 2 byway cov -i warm --labels typo a.c
  expect_status 2 byway cov -i warm --write-labels a.labels a.c
  expect_status 2 byway cov -i warm --fail-under labels=5 a.c
  expect_status 1 byway cov -i warm --labels mcc --write-labels a.c a.c
  cmp a.c "$root/tests/cases/labels/temperature.c"
}

run_tests
