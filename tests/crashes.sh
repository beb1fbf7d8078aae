# shellcheck shell=bash
# What the tests of crashes share.
# shellcheck source=campaign.sh
source "$(dirname "${BASH_SOURCE[0]}")/campaign.sh"
export wrong=$root/tests/cases/wrong

# give WORD...: writes each word to the folder `in`, with filler that lets it pass for a record.
give() {
  local word
  mkdir -p in
  for word in "$@"; do
    printf '%s%040d' "$word" 0 >"in/$word"
  done
}

# judge STATUS ARGUMENT...: has `byway fuzz` take in its inputs, and do little more.
judge() {
  expect_status "$1" byway fuzz --runs 1 --no-report --labels none --fail-on-crash "${@:2}"
}

# expect_words FOLDER WORDS: the files there start with these words of four letters, in order.
expect_words() {
  expect_equal "$(head -qc 4 "$1"/* | fold -w 4 | LC_ALL=C sort | xargs)" "$2"
}

# repeat REPORT: runs the report's last line, and prints the exit status.
repeat() {
  bash -c "$(tail -n 1 "$1")" >repeated 2>&1 && echo 0 || echo $?
}
