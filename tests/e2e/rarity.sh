#!/bin/bash
# Measured rarity, the model's ways, and the measures of coverage that rest on them.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
programs=$root/tests/programs/rarity
keywords=$root/tests/cases/paper/keywords.c

# inputs DIR TEXT...: writes each TEXT to a file of its own.
inputs() {
  local folder=$1 number=0 text
  shift
  mkdir -p "$folder"
  for text; do
    number=$((number + 1))
    printf %s "$text" >"$folder/$number"
  done
}

repeat() {
  head -c "$2" /dev/zero | tr '\0' "$1"
}

priced_corpus() {
  inputs corpus 'kMAGIC and much more' 'c 70 padding' "$(repeat '(' 55)x" \
    "f$(repeat x 2999)Zq$(repeat y 2000)"
}

# expect_marked FILE MARK REPORT FIELD TOLERANCE: on each line with "MARK: N", the true side has N.
expect_marked() {
  grep -nE "$2: [0-9]" "$1" | sed -E "s|^([0-9]+):.*$2: ([0-9.]+).*|[\1, \2]|" >expected
  (($(wc -l <expected) > 3))
  jq -s --slurpfile report "$3" "map(. as [\$line, \$bits]
    | first(\$report[0].outcomes[] | select(.line == \$line and .side == \"true\"))
    | select((.$4 // -9) - \$bits | fabs > $5))" expected >wrong
  expect_json wrong '. == []'
}

test_prices_are_exact_where_they_can_be_counted() {
  priced_corpus
  byway cov --json --blockers 0 --outcomes -i corpus --reference corpus -- "$programs/prices.c" >report
  expect_marked "$programs/prices.c" bits report bits 0.01
  expect_json report '.witnessed.percent == 100 and all(.outcomes[]; .covered == (.bits != null))'
  expect_json report 'first(.outcomes[] | select(.bits == 320)).weight == 16'
}

test_the_rarest_come_first_with_their_witnesses() {
  priced_corpus
  expect_status 0 byway paths --json -k 3 --time 1h -i corpus --save saved -- "$programs/prices.c"
  expect_json stdout '[.paths[].outcome.function] == ["keyword", "far", "classes"]'
  expect_json stdout '.paths[0] | .bits == 48 and .witness.preview == "kMAGIC" and
    .witness.hex == "6b4d41474943" and .branches[-1].line == .outcome.line and
    (.branches[-1].calls | length) == 1 and [.decisions[].bits] == [8, 40]'
  expect_json stdout '.paths[1].witness | .size == 4096 and ([.byte_bits[] | select(. > 0)] == [8, 8, 8])'
  expect_equal "$(cat "$(jq -r '.paths[0].witness.file' stdout)")" kMAGIC
  expect_status 0 byway paths -k 20 --time 1h -i corpus -- "$programs/prices.c"
  expect_text stdout 'path 1: 48 bits, to '
  expect_text stdout 'if (memcmp(data + 1, "MAGIC", 5) == 0)'
  expect_text stdout '    ^^^^^^'
  expect_text stdout 'f...(2999 free bytes)...Zq'
  expect_text stdout '320 bits (16 without repeats)'
}

test_every_witness_takes_its_outcome_in_a_fresh_process() {
  local program=$root/examples/subjects/regex.c path
  byway seeds --runs 3000 --seed 1 -j 1 -o out -- "$program" >/dev/null
  byway paths --json -k 6 --time 1h -i out --save saved -- "$program" >listed
  expect_json listed '.paths | length == 6 and (map(.witness.hex) | unique | length) == 6'
  while read -r path; do
    byway cov --json --blockers 0 --outcomes -i "$(jq -r .witness.file <<<"$path")" -- "$program" >report
    expect_json report "any(.outcomes[]; .covered and contains($(jq -c .outcome <<<"$path")))"
  done < <(jq -c '.paths[]' listed)
}

test_a_witness_that_needs_an_earlier_run_is_not_believed() {
  cat >leaky.c <<'END'
#include <string.h>
static int has_seen;
int LLVMFuzzerTestOneInput(const char *data, unsigned long size) {
  has_seen |= size >= 4 && memcmp(data, "open", 4) == 0;
  static volatile int count;
  if (has_seen && size && data[size - 1] == '!') count++;
  return 0;
}
END
  inputs corpus 'open the door!'
  byway paths --json -k 2 --time 1h -i corpus -- leaky.c >listed
  expect_json listed '.paths[0] | .witness.preview == "open!" and .bits == 40'
}

test_only_the_stored_sum_of_a_checksum_costs_bits() {
  local text='OK, and forty more bytes that do not matter' sum=0 i
  for ((i = 0; i < ${#text}; i++)); do
    sum=$(((sum * 31 + $(printf %d "'${text:i:1}")) & 0xffffffff))
  done
  mkdir corpus
  printf "%b$text" "$(printf '\\x%02x' $((sum & 255)) $((sum >> 8 & 255)) $((sum >> 16 & 255)) $((sum >> 24)))" >corpus/a
  byway paths --json -k 1 --time 1h -i corpus --save saved -- "$programs/sealed.c" @@ >listed
  expect_json listed '.paths[0] | .bits == 48 and .witness.size == 16'
  byway-cc "$programs/sealed.c" -o sealed
  expect_status 42 ./sealed saved/*
}

test_witnessed_coverage_rises_with_the_corpus() {
  inputs reference xxx DOCxxx 'DOC<ATT'
  local count
  for count in 1 2 3; do
    mkdir -p corpus && cp "reference/$count" corpus
    byway cov --json --blockers 0 --outcomes -i corpus --reference reference -- "$keywords" @arg >"$count.json"
  done
  jq -s . {1,2,3}.json >all
  # DOC takes outcomes of 8, 16 and 24 bits, and four more of 24 where no keyword follows.
  expect_json all 'map(.witnessed | [.covered, .total]) == [[0, 344], [144, 344], [344, 344]]'
  expect_json all 'map(.rare_path_by_function.percent) | .[0] < .[1] and .[1] < .[2]'
  expect_json all 'map(.outcomes | map(del(.covered, .input))) | unique | length == 1'
  expect_json all 'map(.witnesses[0] | [.bits, .covered]) == [[48, false], [48, false], [48, true]]'
  expect_status 3 byway cov -i corpus/2 --reference reference --fail-under witnessed=50 --outcomes \
    -- "$keywords" @arg
  expect_text stdout Witnessed
  expect_text stdout 'keywords.c:15:39 true in at_attribute'
  if grep -qF '2^' stdout; then fail "a power of two is shown"; fi
}

test_rp_coverage_by_function() {
  inputs corpus 'DOC<xxx'
  byway cov --json --blockers 0 -i corpus -- "$keywords" @arg >report
  # In skip_bracket, '<' weighs 256, '>' 257 and neither 1.008.
  expect_json report '.by_function[] | select(.function == "skip_bracket").rare_path.percent - 49.804 | fabs < 0.001'
  # shellcheck disable=SC2016 # a variable of jq
  expect_json report '.rare_path_by_function as $mean | $mean.total == 3 and
    (([.by_function[].rare_path.percent] | add / 3) - $mean.percent | fabs) < 1e-6'
}

test_a_dull_input_gets_little_of_the_rarity() {
  inputs corpus x
  byway cov --json --blockers 0 -i corpus -- "$programs/flags.c" @@ >report
  expect_json report '.rarity.percent < .branches.percent / 2'
}

test_ways_take_in_results_states_and_arguments() {
  local program=$programs/ways.c
  inputs corpus x
  byway cov --json --blockers 0 --outcomes -i corpus -- "$program" >report
  expect_marked "$program" way report model_bits 0.9
  byway graph --json -- "$program" >graph.json
  expect_json graph.json '[.functions[].nodes[] | select(.condition // "" | test("== ARROW|size < 8"))
    | 1 / (.edges[0].log2_probability | exp2) | round] | sort == [3, 4]'
  byway paths --json -k 3 -- "$program" >listed
  expect_json listed ".paths[0] | .outcome.line == $(grep -n 'way: 24' "$program" | cut -d : -f 1) and
    any(.branches[]; .function == \"is_arrow\" and (.calls | length) == 2)"
  expect_json listed 'all(.paths[]; (.branches | map(.log2_probability) | add) - .log2_probability | fabs < 1e-6)'
  byway paths --json -k 1 --keep-infeasible -- "$program" >listed
  expect_json listed ".paths[0].outcome.line == $(grep -n doubtful "$program" | cut -d : -f 1)"
  byway paths --json --depth 2 -- "$program" >listed
  expect_json listed '.paths | length > 0 and all(.branches | length <= 2)'
}

test_a_constant_argument_is_known_in_the_callee() {
  cat >constant.c <<'END'
int getchar(void);
static int check(int c) { return c == 0 ? 1 : 2; }
int main(void) { check(16); check(0); check(getchar()); return 0; }
END
  byway paths --json --exact --kind inter -- constant.c >listed
  expect_json listed '.total == "2" and all(.paths[]; [.branches[:2][].taken] == [false, true])'
}

test_wrong_requests() {
  mkdir empty
  inputs corpus DOC
  expect_status 2 byway paths --save saved -- "$keywords" @arg
  expect_status 2 byway paths --exact -i corpus -- "$keywords" @arg
  expect_status 1 byway paths -i empty -- "$keywords" @arg
  expect_text stderr "no inputs in 'empty'"
  expect_status 1 byway paths -i absent -- "$keywords" @arg
  expect_status 1 byway paths -i corpus --save corpus/1 -- "$keywords" @arg
  expect_equal "$(cat corpus/1)" DOC
  expect_status 1 byway cov -i corpus --reference empty -- "$keywords" @arg
  expect_text stderr "no inputs in the reference"
}

test_a_rare_condition_in_a_macro_is_spelt_out() {
  printf '%s\n' '#define EXPECT(text) if ((text)[0] == 113 && (text)[1] == 122) return 3' \
    'int main(int argc, char **argv) {' '  EXPECT(argv[1]);' '}' >macro.c
  inputs corpus qz q
  expect_status 0 byway paths -i corpus -k 1 -- macro.c @arg
  expect_text stdout '== 122 is true, in macro EXPECT'
}

run_tests
