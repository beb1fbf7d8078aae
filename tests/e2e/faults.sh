#!/bin/bash
# byway faults: when planted faults fire, and the jumps that it reports.
source "$(dirname "$0")/../lib.sh"
parser=$root/examples/subjects/parser.c

# queue TEXT...: a corpus in the folder in, found a second apart.
queue() {
  local number=0 text
  mkdir in
  for text in "$@"; do
    number=$((number + 1))
    printf %s "$text" >"in/id:$number,time:${number}000"
  done
}

test_the_fault_that_lines_do_not_show() {
  queue x SET+x SETMAX SET+MAX SET-MAX
  byway faults -i in --json --pair parser.c:10,subjects/parser.c:32 "$parser" >report
  expect_json report '.planted == 1 and .fired == 1 and (.faults[0] |
    .position == 4 and .seconds == 4 and (.log2_probability | round) == -57 and
    .coverage.lines == 100 and .jump.lines == 0 and .jump.branches == 0 and .jump.rare_path > 49)'
  expect_json report '.rare.faults == 1 and .rare.mean_jump == .faults[0].jump'
  byway faults -i in --json --pair parser.c:10,parser.c:32 --threshold 1e-30 "$parser" >report
  expect_json report '.rare.faults == 0 and .rare.mean_jump == null'
}

test_order_matters() {
  cat >order.c <<'END'
#include <stdio.h>
int main(void) {
  for (int letter; (letter = getchar()) != EOF;) {
    if (letter == 'a')
      puts("a");
    if (letter == 'b')
      puts("b");
  }
}
END
  queue a b xbxa xaxb aa
  byway faults -i in --json --pair=order.c:{5,7},order.c:{5,7} order.c >report
  expect_json report '[.faults[] | [.first.line, .second.line, .position]] ==
    [[7, 5, 3], [5, 7, 4], [5, 5, 5], [7, 7, null]]'
}

test_jumps_add_up_to_what_cov_says() {
  queue x Sx SEx SETx SET+Mx SETMAx SET-MAX
  byway faults -i in --json "$parser" >report
  byway cov -i in --json --blockers 0 "$parser" >covered
  expect_json report '.planted == .blocks * (.blocks - 1) and .fired > 20 and .fired < .planted'
  expect_json report "[.faults[] | select(.position == 7).coverage] | unique == [$(
    jq '{lines, branches, rarity, rare_path, rare_path_by_function} | map_values(.percent)' covered)]"
  # shellcheck disable=SC2016 # the variables are jq's
  expect_json report '.faults as $all | .sweep | length > 13 and all(.threshold as $most |
    [$all[] | select(.fired and pow(2; .log2_probability) <= $most).jump.branches] as $jumps |
    .faults == ($jumps | length) and (.mean_jump.branches - ($jumps | add / length) | fabs) < 1e-6)'
  expect_status 0 byway faults -i in "$parser"
  expect_text stdout 'Mean jump at faults'
}

test_draws_repeat() {
  queue SET+MAX
  byway faults -i in --json --count 9 --seed 1 "$parser" >first
  byway faults -i in --json --count 9 --seed 1 "$parser" | cmp first
  byway faults -i in --json --count 9 --seed 2 "$parser" >other
  expect_json other '.faults | unique | length == 9'
  ! cmp -s first other || fail "the seed makes no difference"
}

test_every_subject() {
  queue 'Abcdef1!' '^b.*y$'
  for subject in "$root"/examples/subjects/*.c; do
    byway faults -i in --json "$subject" >report
    expect_json report '.blocks >= 5 and .inputs == 2'
  done
}

test_mistakes() {
  queue x
  expect_status 2 byway faults -i in --pair parser.c:10 "$parser"
  expect_text stderr 'no pair of places'
  expect_status 2 byway faults -i in --pair parser.c:22,parser.c:10 "$parser"
  expect_text stderr "no input-dependent block starts at 'parser.c:22'"
  expect_status 2 byway faults "$parser"
}

run_tests
