#!/bin/bash
# byway seeds --labels: the search solves for labels.
source "$(dirname "$0")/../lib.sh"

write_harness() {
  cat >harness.c <<'END'
#include <stddef.h>
#include <string.h>
volatile int sink;
int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size) {
  int a, b;
  if (size < 8)
    return 0;
  memcpy(&a, data, 4);
  memcpy(&b, data + 4, 4);
  if (a < 0x12345678)
    sink = 1;
  if (a == 0x0badcafe && b == 0x600dd00d)
    sink = 2;
  return 0;
}
END
}

test_solves_for_labels_that_no_branch_asks_for() {
  write_harness
  byway seeds --runs 20000 -o plain harness.c
  byway seeds --labels mcc,ror,limit --runs 20000 --json -o labelled harness.c >report
  expect_json report '.labels.covered == .labels.total and .labels.criteria.mcc.total == 8'
  expect_json report '[.seeds[].first_to_reach[] | select(test("label .* a == 0x12345678"))] != []'
  # The plain seeds do not have them, and a search from those finds only what is missing.
  byway seeds --labels mcc,ror,limit --runs 20000 --json -i plain -o more harness.c >report
  expect_json report '.labels.covered == .labels.total and .counts.seeds > 0'
  expect_json report '.branches.covered == .branches.given'
}

test_choice_and_summary() {
  write_harness
  expect_status 0 byway seeds --labels mcc --only-file 'harness.*' --runs 20000 harness.c
  expect_text stdout 'Labels    8 of 8: mcc 8 of 8'
  eval "$(grep 'byway build' stdout)" >report
  grep -E '^total .* 7 +0$' report
  expect_status 2 byway seeds --labels typo harness.c
  expect_status 2 byway seeds --diff HEAD harness.c
}

test_many_labels_start_with_the_plain_program() {
  {
    echo '#include <stddef.h>
volatile int sink;
int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size) {
  if (size < 200) return 0;
  if (data[0] == 1) __builtin_trap();'
    for i in {2..99}; do
      echo "{ int a = data[$i], b = data[$i + 100];
        if (a == 3 || b == 4 || a + b == 9 || a == b * 2 + 1 || a > 200) sink = $i; }"
    done
    echo 'return 0; }'
  } >many.c
  byway seeds --labels mcc,ror --runs 6000 --json many.c >report
  byway cov --labels mcc,ror --blockers 0 --paths 0 --json -i byway-out many.c >measured
  expect_json report ".labels.covered == $(jq .labels.covered measured) and .counts.runs < 6100"
  expect_json report ".counts.seeds == $(find byway-out/seeds -type f | wc -l)"
  expect_json report '.counts.seeds == (.seeds | length) and .counts.crashes == 1'
  expect_json report '(.crashes | length) == 1'
  byway seeds --runs 6000 --json -o plain many.c >alone
  expect_json report ".techniques.start.runs >= 2 * $(jq .techniques.start.runs alone)"
  byway cov --labels mcc,ror --blockers 0 --paths 0 --json -i plain many.c >plain.json
  expect_json report ".labels.covered > $(jq .labels.covered plain.json)"
}

run_tests
