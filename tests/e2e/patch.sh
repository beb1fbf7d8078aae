#!/bin/bash
# A verdict on a patch: byway fuzz --diff, and byway cov --diff.
# shellcheck source=../crashes.sh
source "$(dirname "$0")/../crashes.sh"

# A repository whose main branch has a known crash, and whose patch adds a rare record that is copied
# if its length compares so with the room: `<` is right, and `<=` is off by one.
patch_with() {
  mkdir src
  grep -v "PATCH ..$" "$programs/patched.c" >src/records.c
  git init -q -b main .
  git add src
  git -c user.name=test -c user.email=test@example.org commit -qm 'Read records'
  byway-cc src/records.c -o old-program
  printf 'KNOW' >known
  judge 3 -i known -o old -- ./old-program
  sed "s/BELOW/$1/; s| */. PATCH ./||" "$programs/patched.c" >src/records.c
  byway-cc src/records.c -o program
}

verdict=(byway fuzz --diff main -i old --known old --fail-on-crash --no-report -o out)

test_a_patch_with_an_off_by_one_fails() {
  patch_with '<='
  expect_status 3 "${verdict[@]}" -- ./program
  expect_json out/run.json '[.crashes[] | select(.known | not).cause] ==
    ["global-buffer-overflow in keep_name at records.c:13, from main at records.c:24"]'
  expect_text stdout 'Verdict   1 new crash'
}

test_the_same_patch_without_it_passes() {
  patch_with '<'
  expect_status 0 "${verdict[@]}" --runs 3000 --seed-time 1h -- ./program
  expect_json out/run.json '.counts.known == 1'
  expect_text stdout 'Verdict   no new crash; 1 changed line is not tested'
  expect_text stdout 'Not run   src/records.c:26  puts("verbose");'
  expect_text stdout "blocked at src/records.c:25:7: \`is_verbose\` is never true"
  byway cov -i out --diff main --json -- ./program >measured
  for record in out/run.json measured; do
    expect_json "$record" '[.changed.lines[] | select(.covered | not) | [.line, .blocker.line]] == [[26, 25]]'
    expect_json "$record" '.changed | .covered == .total - 1 and .covered > 5'
  done
}

# A loop counts the length, so no trace shows it, and the old corpus has only an empty name.
test_a_patch_that_is_off_by_one_at_a_counted_length() {
  mkdir old new
  cat >new/names.c <<'END'
#include <stdio.h>
static volatile char name[61];
int main(void) {
  size_t length = 0;
  int letter = getchar();
  if (letter != '<')
    return 1;
  while ((letter = getchar()) == 'a')
    length++;
  if (letter != '>')
    return 1;
  if (length <= sizeof name) name[length] = 0;
}
END
  grep -v 'length <=' new/names.c >old/names.c
  printf '<>' >input
  expect_status 3 byway fuzz --diff <(diff -ru old new) -i input --fail-on-crash --no-report \
    --disable havoc,pursue,faults -o out -- new/names.c
  expect_json out/run.json '[.crashes[].cause] == ["global-buffer-overflow in main at names.c:12"]'
  expect_json out/run.json '.labels.covered > 0'
}

test_patches_of_two_trees_and_in_colour() {
  mkdir -p {old,new,project}/src
  tee new/src/a.c <"$wrong/diff-matches-nothing.c" >project/src/a.c
  sed 's/c == 120/0/' new/src/a.c >old/src/a.c
  byway-cc "$PWD/project/src/a.c" -o program
  printf a >input
  local measure=(byway cov --labels dc --fail-under labels=100 --blockers 0 -i input --json)
  for colour in never always; do
    expect_status 3 "${measure[@]}" --diff <(diff -ru --color=$colour old new) -- ./program
    expect_json stdout '[.labels.total, .changed.total, .warnings] == [2, 1, []]'
  done
  byway-cc old/src/a.c -o unpatched
  expect_status 0 byway cov --diff <(diff -ru old new) -i input -- ./unpatched
  expect_text stderr 'was compiled without the lines that the patch adds'
}

test_a_patch_that_matches_nothing_is_an_error() {
  printf -- '--- a/other.c\n+++ b/other.c\n@@ -1 +1 @@\n-old\n+new\n' >./patch
  for command in 'cov -i patch' 'cov -i patch --labels dc' 'seeds --labels dc' 'fuzz --sanitize none'; do
    # shellcheck disable=SC2086 # several words
    expect_status 1 byway $command --diff patch -- "$wrong/diff-matches-nothing.c"
    expect_text stderr 'matches no file of the program'
  done
}

test_a_floor_says_what_is_out_of_sight() {
  echo 'int hidden(int c) { return c == 7; }' >hidden.c
  echo 'int hidden(int), getchar(void); int main(void) { return hidden(getchar()); }' >main.c
  cc -c hidden.c
  byway-cc main.c hidden.o -o program
  expect_status 0 byway cov -i main.c --fail-under lines=100 --json -- ./program
  expect_text stderr '--fail-under counts only the code in sight'
  expect_json stdout '.warnings[0] | startswith("out of sight")'
}

run_tests
