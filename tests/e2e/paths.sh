#!/bin/bash
# byway paths, byway graph, and the strategies that follow paths.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
keywords=$root/tests/cases/paper/keywords.c
shapes=$root/tests/programs/model/shapes.c

test_the_papers_figures() {
  local kind
  for kind in intra inter ii; do
    byway paths --json --exact -k 99 --kind $kind --keep-infeasible -- "$keywords" @arg >all.json
    byway paths --json --exact -k 99 --kind $kind -- "$keywords" @arg >feasible.json
    jq -s ".[0].paths.$kind + {all: .[1], kept: .[2]}" "${keywords%.c}.json" {all,feasible}.json >both
    expect_json both '.all.total == "\(.total)" and .kept.total == "\(.feasible)"'
    expect_json both '(.kept.paths | length) == .feasible'
    expect_json both '[.log2_probability, [.all.paths[].log2_probability]] | transpose |
      all(.[0] - .[1] | fabs < 1e-5)'
  done
}

test_a_path_reads_as_source() {
  expect_status 0 byway paths --exact -k 2 -- "$keywords" @arg
  expect_text stdout "path 1: 1 in 1.4e17 (57.0 bits), 9 branches"
  expect_text stdout "1 in 256     at[0] == 'D' is true"
  expect_equal "$(grep -c '^ + ' stdout)" 1
  expect_status 0 byway paths --json --exact -k 1 -- "$keywords" @arg
  expect_json stdout '.paths[0].branches[3] | .line == 8 and .column == 7 and .taken == false and
    .function == "skip_bracket" and .calls[0].line == 25'
}

test_shares_and_dependence() {
  local program=$root/tests/programs/model/shares.c
  byway graph --json --no-prune -- "$program" >graph.json
  grep -n 'expect: ' "$program" | sed -E 's|^([0-9]+):.*expect: (.*) \*/|[\1, "\2"]|' >expected
  jq -s --slurpfile graph graph.json '[$graph[0].functions[].nodes[] | select(.kind == "branch")] as $all
    | map(. as [$line, $share] | [$all[] | select(.line == $line)][0] as $node
      | select(if $share == "independent" then $node.dependent != false
          else $share | split("/") | map(tonumber) | (.[0] / .[1] | log2) -
            $node.edges[0].log2_probability | fabs > 1e-6 or $node.dependent != true end)
      | {$share, $node})' expected >wrong
  (($(wc -l <expected) > 25))
  expect_json wrong '. == []'
  byway graph --json --domain-bits 8 --function main -- "$program" >graph.json
  expect_json graph.json '[.functions[0].nodes[] | select(.condition == "header.magic == 0xcafe")][0]
    .edges[0].log2_probability == -8'
}

test_counts_by_eye() {
  local entry all feasible
  sed -nE 's|^void (\w+).*all: (\w+), feasible: (\w+).*|\1 \2 \3|p' "$shapes" >cases
  expect_equal "$(wc -l <cases)" 8
  while read -r entry all feasible; do
    byway paths --json --kind inter --entry "$entry" --keep-infeasible -- "$shapes" >"$entry.json"
    expect_json "$entry.json" ".total == \"$all\""
    byway paths --json --kind inter --entry "$entry" -- "$shapes" >"$entry.json"
    expect_json "$entry.json" ".total == \"$feasible\""
  done <cases
}

test_prolog_derives_the_same_paths() {
  local case kind depth reductions
  for case in "ii 6" "inter 60" "intra 60" "inter 5 --no-fold --no-prune"; do
    read -r kind depth reductions <<<"$case"
    # shellcheck disable=SC2086
    byway graph -o facts.pl $reductions -- "$shapes" @arg
    swipl "$root/src/model/export/paths.pl" -- facts.pl "$kind" "$depth" |
      awk '{ $1 = int($1 * -1000 + 0.5); print }' | sed -E 's/=(case|default)[^ ]*/=/g' | sort >derived
    byway paths --json --exact -k 9999 --keep-infeasible --kind "$kind" --depth "$depth" -- "$shapes" @arg |
      jq -r 'def at: "\(.line):\(.column)"; .paths[] | [(0 - .log2_probability * 1000 + 0.5 | floor),
        (.branches[] | ([.calls[], . | at] | join(">")) + "=" + ({"true": "1", "false": "0"}[.side] // ""))]
        | join(" ")' | sort >native
    (($(wc -l <native) > 10))
    diff derived native
  done
}

test_each_reduction_shrinks_the_graph() {
  byway graph --counts --json -- "$shapes" @arg >counts
  expect_json counts '.reductions | .both.facts < .prune.facts and .prune.facts < .none.facts and
    .fold.edges < .none.edges and .prune.methods < .none.methods and .prune.calls < .none.calls'
  byway graph --format problog -- "$shapes" @arg >facts
  expect_equal "$(grep -c cfg_edge facts)" "$(jq .reductions.both.edges counts)"
}

test_source_stays_text() {
  local name=$'it\'s "a\\\e.c'
  printf '%s\n' '#include <stdio.h>' '#include <string.h>' '#define BLANK(c) (c == 9)' \
    'int main(void) { char s[9] = {0}; fread(s, 1, 8, stdin);' \
    $'if (!strcmp(s, "\\"]<b>&lt;\e\xff")) return 1;' \
    'if ((s[1] & 3) == 2 || BLANK(s[0])) return 2; }' >"$name"
  expect_status 0 byway paths -- "$name"
  expect_text stdout "(s[1] & 3) == 2 is"
  expect_text stdout "s[0] == 9 is"
  if grep -q $'\e' stdout; then fail "a control character got through"; fi
  expect_status 0 byway graph -o graph.svg -- "$name"
  expect_text graph.svg '\&quot;]&lt;b&gt;&amp;lt;?'
  expect_text graph.svg '#a50f15'
  byway graph -o facts.pl -- "$name"
  expect_equal "$(swipl "$root/src/model/export/paths.pl" -- facts.pl | wc -l)" 4
}

# Asking anew, for each load, where its pointer comes from would take many minutes here.
test_a_table_with_many_users_is_modelled() {
  {
    echo 'int getchar(void); static unsigned table[2000], *at = table; static volatile int hits;'
    echo 'int main(void) { unsigned c = getchar();'
    seq 10 | sed 's/.*/if (c == &) at = at + &;/'
    seq 5000 | sed 's/.*/hits = table[c % &];/'
    seq 800 | sed 's/.*/if (at[c % &] == c) hits++;/'
    echo '}'
  } >table.c
  expect_status 0 timeout 100 byway paths --json -k 1 --depth 3 -- table.c
  expect_json stdout '.paths | length == 1'
}

test_named_input_functions() {
  printf '#include <stdlib.h>\nint main(void) { return rand() == 5 ? 1 : 0; }\n' >random.c
  expect_status 0 byway paths -- random.c
  expect_text stderr "no branch depends on the input"
  expect_status 0 byway paths --json --input-function rand -- random.c
  expect_json stdout '.total == "2"'
}

test_wrong_requests() {
  expect_status 2 byway paths
  expect_status 2 byway paths --depth 0 -- "$keywords"
  expect_status 1 byway paths --entry absent -- "$keywords"
  expect_text stderr "no function 'absent'"
  expect_status 1 byway graph --function absent -- "$keywords"
  expect_status 2 byway graph --format png -- "$keywords"
  expect_status 2 byway graph --json --format dot -- "$keywords"
  cp "$keywords" own.c
  expect_status 2 byway graph -o own.c -- own.c
  mkdir bin
  byway-cc own.c -o bin/own
  expect_status 2 byway graph -o own.c -- bin/own
  expect_status 2 byway build --for afl -o own.c -- bin/own
  PATH=$PWD/bin:$PATH expect_status 2 byway graph -o bin/own -- own
  cmp own.c "$keywords"
  expect_status 2 byway seeds --kind intra -- "$keywords" @arg
  expect_status 2 byway seeds --strategy ip --kind ii -- "$keywords" @arg
}

test_each_strategy_finds_the_papers_input() {
  local strategy
  for strategy in auto ip iip; do
    expect_status 0 byway seeds --strategy $strategy --runs 5000 -o $strategy -- "$keywords" @arg
    expect_json $strategy/run.json 'any(.seeds[].first_to_reach[]; . == "exit 42")'
  done
  # A way to each of the 18 outcomes, and the 12 of the paper's 15 paths that go on beyond one.
  expect_json ip/run.json '[.paths[].fate] == [range(30) | "reached"]'
  expect_json iip/run.json '[.paths[].fate] == [range(40) | "reached"]'
  expect_status 0 byway seeds --strategy ip --keep-infeasible -j 2 -o kept -- "$keywords" @arg
  expect_text stdout "27 ranked: 15 reached, 12 infeasible"
}

test_the_strategies_find_a_functions_name() {
  local strategy
  for strategy in ip iip; do
    byway seeds --strategy $strategy --runs 20000 --json -o $strategy -- "$root/examples/calculator.c" >record
    grep -q arcsin $strategy/seeds/*
  done
}

test_the_strategies_find_if_and_else() {
  local strategy line
  line=$(grep -n 'if (symbol == ELSE)' "$root/examples/statements.c" | cut -d : -f 1)
  byway-cc "$root/examples/statements.c" -o statements
  for strategy in ip iip; do
    byway seeds --strategy $strategy --runs 30000 --json -o $strategy -- ./statements >record
    byway cov --outcomes --json -i $strategy/seeds -- ./statements >covered
    expect_json covered "any(.outcomes[]; .line == $line and .side == \"true\" and .covered)"
  done
}

test_a_strategy_says_when_the_input_is_never_read() {
  expect_status 1 byway seeds --strategy ip -o out -- "$root/examples/statements.c" @@
  expect_text stderr 'never reads its input'
}

test_a_blocked_path_names_its_branch() {
  cat >blocked.c <<'END'
static int count;
static void again(const char *in) { if (in[0] == 'b') count++; }
int main(int argc, char **argv) {
  if (argv[1][0] == 'a') again(argv[1]);
  return count;
}
END
  local strategy
  for strategy in ip iip; do
    expect_status 0 byway seeds --strategy $strategy --json -o $strategy -- blocked.c @arg
    expect_json stdout '.paths[0] | .fate == "blocked" and .overlap == 1 and .blocked_at.line == 2'
  done
}

test_a_function_goes_by_its_symbol_too() {
  echo 'int inner(int c) __asm__("symbol"); int inner(int c) { return c > 3 ? 1 : 2; }
    int getchar(void); int main(void) { return inner(getchar()); }' >named.c
  byway graph --json --function inner -- named.c >by_name
  byway graph --json --function symbol -- named.c >by_symbol
  expect_json by_symbol '.functions | length == 1'
  cmp by_name by_symbol
}

run_tests
