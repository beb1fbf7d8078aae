#!/bin/bash
# byway cov: its figures, the corpora that it reads, and its blockers.
source "$(dirname "$0")/../lib.sh"
keywords=$root/tests/cases/paper/keywords.c
programs=$root/tests/programs/coverage

# corpus DIR TEXT...: a file for each text, named from 1.
corpus() {
  local folder=$1 number=0 text
  shift
  mkdir -p "$folder"
  for text in "$@"; do
    number=$((number + 1))
    printf %s "$text" >"$folder/$number"
  done
}

# measure OPTION...: the figures of keywords.c, in the file report.
measure() {
  byway cov --json --blockers 0 "$@" -- "$keywords" @arg >report
}

# line_of FILE COMMENT
line_of() {
  grep -nF "/* $2 */" "$1" | cut -d: -f1
}

test_figures_of_the_paper() {
  local answers=${keywords%.c}.json index inputs
  for index in $(jq '.coverage | keys[]' "$answers"); do
    mapfile -t inputs < <(jq -r ".coverage[$index].inputs[]" "$answers")
    corpus "in$index" "${inputs[@]}"
    measure -i "in$index"
    expect_json report ".rare_path.total == \"15\" and
      (.rare_path.percent / $(jq ".coverage[$index].percent" "$answers") - 1 | fabs) < 1e-5"
    measure -i "in$index" --keep-infeasible
    expect_json report ".rare_path.total == \"27\" and (.rare_path.percent /
      $(jq ".coverage[$index].percent_keep_infeasible" "$answers") - 1 | fabs) < 1e-5"
  done
  expect_equal "$index" 3
}

test_all_and_nothing() {
  corpus all x Dx DOx DOC{,\<,\>}{x,Ax,ATx,ATT}
  measure -i all
  expect_json report '[.lines, .branches, .functions, .rarity, .rare_path | .percent] | unique == [100]'
  expect_json report '.blocker_count == 0 and .uncovered_paths == [] and .rare_path.covered == 15'
  mkdir none
  measure -i none 2>stderr
  expect_text stderr "no inputs in 'none'"
  expect_json report '.inputs == 0 and .lines.covered == 0 and .rare_path.percent == 0 and
    .rare_path.log2_share == null'
}

test_rarest_paths_are_the_same_from_the_cache() {
  corpus in 'DOC<ATT' x
  XDG_CACHE_HOME=$PWD/cache measure -i in --paths 3
  expect_json report '[.covered_paths[] | .input, (.log2_probability | round)] == ["in/1", -57, "in/2", 0]'
  expect_json report '[.uncovered_paths[].log2_probability | round] == [-57, -49, -49]'
  expect_json report '.covered_paths[0].branches[3] |
    .line == 8 and .taken and .function == "skip_bracket" and .calls[0].line == 25'
  mv report first
  XDG_CACHE_HOME=$PWD/cache measure -i in --paths 3
  cmp first report
}

test_cached_counts_belong_to_their_options() {
  corpus in 'DOC<ATT' x
  XDG_CACHE_HOME=$PWD/alone measure -i in --domain-bits 3
  mv report narrow
  XDG_CACHE_HOME=$PWD/shared measure -i in
  ! cmp -s narrow report || fail 'the option changes nothing'
  XDG_CACHE_HOME=$PWD/shared measure -i in --domain-bits 3
  cmp narrow report
}

test_entry_and_depth() {
  corpus in DOCATT
  measure -i in --entry at_attribute
  expect_json report '.entry == "at_attribute" and .functions.total == 1 and .branches.total == 6 and
    .rare_path.total == "4" and (.covered_paths[0].log2_probability | round) == -24'
  measure -i in --depth 2
  expect_json report '.rare_path.total == "3" and .rare_path.percent > 99'
}

test_each_activation_covers_a_path() {
  cat >each.c <<'END'
#include <stdio.h>
static volatile int sink;
static void step(int letter) {
  if (letter == 'a')
    sink = 1;
}
int main(void) {
  for (int letter; (letter = getchar()) != EOF;)
    step(letter);
}
END
  mkdir in
  { head -c 100000 /dev/zero && printf a; } >in/long
  byway cov -i in --json --blockers 0 -t 20000 --entry step each.c >report
  expect_json report '.rare_path.covered == 2 and .rare_path.percent == 100 and .long_runs == []'
}

test_every_ending_counts_as_far_as_it_got() {
  local source=$programs/endings.c
  corpus in c h e j
  byway cov -i in -t 300 --blockers 0 --json --lcov lines "$source" >report
  expect_json report '[.crashes[] | .file, .signal] == ["in/1", 11] and [.hangs[].file] == ["in/2"]'
  for comment in landed 'before the crash' spinning; do
    grep -qx "DA:$(line_of "$source" "$comment"),1" lines
  done
  for comment in 'after the crash' stayed; do
    grep -qx "DA:$(line_of "$source" "$comment"),0" lines
  done
  expect_json report '[.covered_paths[].input] | index("in/3")'
  expect_status 0 byway cov -i in/1 --blockers 0 "$source"
  expect_text stdout 'in/1 (Segmentation fault)'

  corpus nested '(' '(((('
  byway cov -i nested --blockers 0 --json "$source" >report
  expect_json report '.rare_path.covered == 1' # recursive calls are stepped over
}

test_astronomically_many_paths() {
  {
    echo 'static volatile int sink;'
    echo 'int LLVMFuzzerTestOneInput(const unsigned long *words, unsigned long size) {'
    for i in $(seq 0 199); do echo "  if (words[$i] == 7) sink++;"; done
    echo '  return 0; }'
  } >wide.c
  mkdir in
  head -c 1600 /dev/zero >in/zeros
  byway cov -i in --json --blockers 0 --depth 200 --paths 1 wide.c >report
  expect_json report '.rare_path.total == "1606938044258990275541962092341162602522202993782792835301376"
    and (.rare_path.log2_share | round) == -12800 and .branches.percent == 50'
}

test_lines_are_those_of_llvm_cov() {
  local tools
  tools=$(dirname "$(realpath "$(byway-cc -print-prog-name=clang)")")
  "$tools/clang" -w -fprofile-instr-generate -fcoverage-mapping "$programs/layout.c" -o covering
  for letter in a c z; do
    corpus $letter $letter
    LLVM_PROFILE_FILE=raw ./covering <$letter/1 || true
    "$tools/llvm-profdata" merge raw -o merged
    "$tools/llvm-cov" export -format=lcov -instr-profile=merged covering >theirs
    byway cov -i $letter --blockers 0 --lcov ours "$programs/layout.c"
    diff <(sed -nE 's/^(DA:[0-9]+),[1-9].*/\1/p; /^DA.*,0$/p' theirs) \
      <(sed -nE 's/^(DA:[0-9]+),[1-9].*/\1/p; /^DA.*,0$/p' ours)
  done
}

test_afl_output_with_several_queues() {
  mkdir -p out/{main,second}/{queue/.state,crashes}
  touch out/{main,second}/fuzzer_stats out/main/queue/.state/hidden out/main/crashes/README.txt
  printf x >'out/main/queue/id:000000,time:0,execs:0,orig:id:000009,time:99000'
  printf DOx >'out/main/queue/id:000001,sync:second,src:000001,+cov'
  printf DOCx >'out/main/queue/id:000002,src:000001,time:9000,execs:9,op:havoc'
  printf DOx >'out/second/queue/id:000001,src:000000,time:2500,execs:5,op:havoc'
  measure -i out
  expect_json report '.inputs == 4 and [.corpora[0].timeline[].seconds] == [0, 2.5, 9]'
  expect_json report '[.corpora[0].gains[].file | split("/")[1]] == ["main", "second", "main"]'
}

test_times_of_files() {
  mkdir -p fair/queue
  touch fair/fuzzer_stats
  printf x >fair/queue/id:000000,orig:seed
  printf Dx >fair/queue/id:000001,src:000000,op:havoc
  printf DOx >fair/queue/id:000002,src:000001,op:havoc
  touch -d @1000 fair/queue/id:000000*
  touch -d @900000 fair/queue/id:000001*
  touch -d @900060 fair/queue/id:000002*
  measure -i fair
  expect_json report '[.corpora[0].timeline[].seconds] == [0, 0, 60]'

  corpus flat DOCx x
  touch -d @5030 flat/1
  touch -d @5000 flat/2
  measure -i flat
  expect_json report '[.corpora[0].gains[] | .file, .seconds, .first.branches] == ["flat/2", 0, 1, "flat/1", 30, 7]'
}

test_corpora_side_by_side() {
  corpus a x 'DOC>x' DOCATT
  corpus b x 'DOC<ATT'
  corpus c=d x
  measure -i old=a -i new=b
  expect_json report '.inputs == 5 and .rare_path.covered == 4 and
    [.corpora[] | .name, .inputs, .rare_path.exclusive] == ["old", 3, 2, "new", 2, 1] and
    [.corpora[1].exclusive_paths[].input] == ["b/2"] and .corpora[1].branches.exclusive == 1'
  expect_json report '.corpora[] | ([.gains[].first.lines] | add) == .lines.covered'
  expect_status 0 byway cov -i old=a -i new=b --gains --blockers 0 "$keywords" @arg
  expect_text stdout 'rarest: 57 model bits, by b/2'
  expect_text stdout 'First covered by'
  measure -i a -i c=d
  expect_json report '[.corpora[] | .name, .inputs] == ["a and 1 more", 4]'
}

test_fail_under() {
  corpus in 'DOC>x' DOCATT
  local command=(byway cov -i in --blockers 0 "$keywords" @arg)
  expect_status 0 "${command[@]}" --fail-under 70 --fail-under lines=100%
  expect_status 3 "${command[@]}" --fail-under 80 --lcov written
  expect_text stderr 'rarity coverage is 73.'
  [[ -s written ]]
  expect_status 3 "${command[@]}" --fail-under rare-path=1 --json
  expect_json stdout '.format == 1'
  expect_status 2 "${command[@]}" --fail-under 101
  expect_status 2 "${command[@]}" --fail-under line=5
  expect_text stderr 'There are: lines, branches'
}

test_mistakes() {
  corpus in x
  cp "$keywords" copy.c
  expect_status 2 byway cov copy.c
  expect_text stderr 'Name a folder of inputs with -i'
  expect_status 2 byway cov -i in
  expect_status 1 byway cov -i absent copy.c
  expect_text stderr "'absent'"
  expect_status 1 byway cov -i in --entry absent copy.c @arg
  for path in copy.c in/1 in absent/report.html; do
    expect_status 1 byway cov -i in --html $path copy.c @arg
    expect_text stderr "'$path'"
  done
  cmp copy.c "$keywords"
  printf DOCATT >in/large
  expect_status 0 byway cov -i in --max-size 3 --blockers 0 copy.c @arg
  expect_text stderr "'in/large': it is larger than --max-size"
}

test_a_report_spares_a_program_that_is_found_through_path() {
  mkdir bin corpus
  echo 'int main(void) { return 0; }' >own.c
  byway-cc own.c -o bin/own
  cp bin/own before
  echo input >corpus/a
  PATH=$PWD/bin:$PATH expect_status 1 byway cov -i corpus --lcov bin/own -- own
  expect_text stderr "would overwrite 'bin/own'"
  cmp before bin/own
}

run_tests
