# shellcheck shell=bash
# What the tests of campaigns share. They wait for what should happen, never for a time.
# shellcheck source=lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"
export programs=$root/tests/programs/campaign
export TMPDIR=$work/tmp
mkdir "$TMPDIR"
quick=(--no-report --labels none --sanitize none)
export quick

# start COMMAND...: runs it in the background as $campaign, until the test ends at the latest.
start() {
  env --default-signal=INT "$@" >stdout 2>stderr &
  campaign=$!
  trap 'jobs -p | xargs -r kill -9' EXIT
}

# await COMMAND...: waits until it succeeds.
await() {
  local limit=$((SECONDS + 120))
  until "$@" >/dev/null 2>&1; do
    ((SECONDS < limit)) || fail "'$*' never came true: $(cat stdout stderr)"
    sleep 0.1
  done
}

# finish STATUS: interrupts the campaign, which must end in good order.
finish() {
  local status=0
  kill -INT "$campaign"
  wait "$campaign" || status=$?
  ((status == $1)) || fail "the campaign exited with $status: $(cat stdout stderr)"
}

# has_files COUNT PATTERN
has_files() {
  (($(compgen -G "$2" | wc -l) >= $1))
}

expect_named_by_content() {
  local file
  for file in "$@"; do
    expect_equal "$(sha1sum <"$file" | cut -c 1-40)" "$(basename "$file")"
  done
}
