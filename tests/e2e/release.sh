#!/bin/bash
# The two promises to users of a release: its options, exit statuses and JSON fields keep working,
# and what they stored opens whole. scripts/record-release made the release's files.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../release.sh
source "$root/tests/release.sh"
release=$root/tests/releases/5782c88

# Copies the release's files, and links the program `ledger` with the release's records in it.
set_up() {
  cp -r "$release"/* "$root"/tests/programs/ledger/* .
  printf '%s\n' '.section .byway,"aR"' '.incbin "records"' '.section .note.GNU-stack,""' >records.s
  clang-19 -O1 main.c book.c records.s -o ledger
}

# expect_kept FOLDER: every input and word that the release had in that output folder is still there,
# and each of its crashes and hangs is known, with a report, and was not saved again.
expect_kept() {
  local file
  for file in "$release/$1"/{seeds,crashes,hangs}/*; do
    cmp "$file" "${file#"$release"/}"
  done
  for file in "$release/$1"/{crashes,hangs}/*; do
    expect_json "$1/run.json" "any(.crashes[], .hangs[]; .name == \"${file##*/}\")"
    expect_text "$1/reports/${file##*/}.txt" "${file##*/}"
  done
  expect_json "$1/run.json" '[.crashes[].cause | select(contains("book.c:23"))] | length == 1'
  expect_json "$1/run.json" '.hangs | length == 1'
  expect_equal "$(grep -vxFf "$1/dictionary" "$release/$1/dictionary")" ''
}

test_each_option_is_still_taken() {
  local words
  (($(wc -l <"$release/options") > 100))
  while read -ra words; do
    expect_status 0 byway "${words[@]}" --help
  done <"$release/options"
}

test_each_status_and_field_is_still_given() {
  set_up
  list_answers >today
  expect_equal "$(grep -vxFf today answers)" ''
}

test_a_program_with_its_records() {
  set_up
  rm ./*.[ch]
  byway cov -i seeds --blockers 0 --html report.html --json -- ./ledger @@ >coverage
  expect_json coverage '[.lines, .branches, .functions | .covered, .total] == [31, 38, 21, 26, 3, 3]'
  expect_text report.html 'is_large(entry[1])'
}

test_the_output_folder_of_seeds() {
  set_up
  byway seeds --runs 1000 -t 200 -o seeds -- ./ledger @@
  expect_kept seeds
  expect_json seeds/run.json '.branches.covered >= 21'
}

test_the_output_folder_of_fuzz() {
  set_up
  byway fuzz --runs 1000 -t 200 --labels none --no-report -o fuzz -- ./ledger @@
  expect_kept fuzz
  expect_json fuzz/run.json '[.crashes[].cause | select(contains("book.c:20"))] | length == 1'
  byway seeds --runs 1000 -t 200 -o fuzz -- ./ledger @@
  expect_kept fuzz
}

test_an_output_folder_resumes_with_options() {
  byway doctor | grep -q '^ok *confine' || return 0
  set_up
  byway seeds --runs 1000 -t 200 -o seeds -- ./ledger @options @@
  expect_kept seeds
  expect_json seeds/run.json '.branches.covered >= 21 and all(.crashes[]; .options == [])'
}

test_a_labels_file() {
  local measure=(byway cov --blockers 0 --labels 'mcc,limit')
  set_up
  "${measure[@]}" -i seeds --write-labels today.labels -- ./ledger @@
  diff ledger.labels today.labels
  # Each status stays, also one that the user set, though the one input here covers nothing new.
  sed -i 's/^9,unknown,/9,uncoverable,/' ledger.labels
  printf x >input
  "${measure[@]}" -i input --read-labels ledger.labels --write-labels gathered.labels -- ./ledger @@
  diff <(cut -d , -f 1-5 ledger.labels) <(cut -d , -f 1-5 gathered.labels)
}

run_tests
