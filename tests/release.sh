# shellcheck shell=bash
# The questions that are put both to a release, by scripts/record-release, and to today's byway, by
# tests/e2e/release.sh. They are asked in a folder that holds the program `ledger`, its sources and
# the release's own files.

# Each line is a name, and the words after `byway`. Between them they bring out every field of JSON.
questions() {
  cat <<'END'
doctor        doctor --json
seeds         seeds --runs 600 -t 200 -o new-seeds --json -- ./ledger @@
seeds-target  seeds --runs 600 -t 200 -o new-target --target book.c:13 --json -- ./ledger @@
seeds-missed  seeds --runs 50 -t 200 -o new-missed --target main.c:6 --json -- ./ledger @@
seeds-labels  seeds --runs 200 -t 200 -o new-labels --labels mcc --json -- ./ledger @@
seeds-iip     seeds --runs 600 -t 200 -o new-iip --strategy iip --json -- ./ledger @@
fuzz          fuzz --runs 200 -t 200 -o new-fuzz -i fuzz/crashes -i fuzz/seeds --labels none --fail-on-crash --json -- ./ledger @@
cov           cov -t 200 -i good=seeds/seeds -i bad=seeds/crashes -i bad=seeds/hangs --json -- ./ledger @@
cov-blockers  cov -t 200 -i seeds --solutions solutions --json -- ./ledger @@
cov-labels    cov -i seeds --labels mcc,wm --blockers 0 --json -- ./ledger @@
cov-under     cov -i seeds --blockers 0 --fail-under lines=100 -- ./ledger @@
paths         paths --json -- ./ledger @@
graph         graph --json -- ./ledger @@
graph-counts  graph --counts --json -- ./ledger @@
faults        faults -i seeds --json -- ./ledger @@
label         label --labels mcc,wm --json book.c
build         build --for afl -o ledger.afl --labels mcc --input-dependent -i seeds --json -- ./ledger @@
no-option     seeds --no-such-option -- ./ledger @@
no-program    seeds -- ./no-such-program
END
}

# Prints, for each question, a line with its exit status and one with the type of each field.
list_answers() {
  local name words status
  while read -r name words; do
    read -ra words <<<"$words"
    status=0
    byway "${words[@]}" </dev/null >"$name.json" 2>"$name.log" || status=$?
    echo "$name exits with $status"
    [[ ${words[*]} != *--json* ]] || jq -r --arg name "$name" '
      [paths(. != null) as $path
       | "\($name) \($path | map(if type == "number" then "[]" else ".\(.)" end) | add) is "
         + (getpath($path) | type)]
      | unique[]' "$name.json"
  done < <(questions)
}
