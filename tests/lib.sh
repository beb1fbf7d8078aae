# shellcheck shell=bash
# What every end-to-end test uses. A script defines functions named test_*, then calls run_tests.
# Each runs in an empty directory of its own. `bash tests/e2e/X.sh test_a` runs only test_a.
set -uo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export PATH=${BYWAY_BIN:-$root/build/bin}:$PATH
work=$(mktemp -d)
trap 'chmod -R u+rwX "$work"; rm -rf "$work"' EXIT
export XDG_CACHE_HOME=$work/cache
chosen_tests=("$@")

fail() {
  echo "$*" >&2
  exit 1
}

# expect_status STATUS COMMAND...: runs COMMAND, leaving its output in the files stdout and stderr.
expect_status() {
  local wanted=$1 status=0
  shift
  "$@" >stdout 2>stderr || status=$?
  ((status == wanted)) || fail "'$*' exited with $status, not $wanted: $(cat stdout stderr)"
}

# expect_text FILE TEXT: FILE contains TEXT.
expect_text() {
  grep -aqF -- "$2" "$1" || fail "'$2' is not in $1: $(head -c 4000 "$1")"
}

expect_equal() {
  [[ $1 == "$2" ]] || fail "got '$1', expected '$2'"
}

# expect_json FILE FILTER: the jq FILTER is true of FILE.
expect_json() {
  jq -e "$2" "$1" >/dev/null || fail "'$2' does not hold of $1: $(head -c 4000 "$1")"
}

# as_stranger COMMAND...: runs it without root's rights, with the current directory as its home.
as_stranger() {
  local user=()
  if ((EUID == 0)); then
    chmod a+x "$work"
    chmod a+rwx .
    user=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
  fi
  "${user[@]}" env -u XDG_CACHE_HOME HOME="$PWD" "$@"
}

run_tests() {
  local name status passed=0 failed=0
  ((${#chosen_tests[@]})) || mapfile -t chosen_tests < <(compgen -A function test_)
  for name in "${chosen_tests[@]}"; do
    mkdir "$work/$name"
    (
      set -eE
      trap 'echo "line $LINENO failed: $BASH_COMMAND" >&2' ERR
      cd "$work/$name"
      "$name"
    ) >"$work/log" 2>&1
    status=$?
    if ((status == 0)); then
      echo "ok   $name"
      passed=$((passed + 1))
    else
      echo "FAIL $name"
      sed 's/^/     /' "$work/log"
      failed=$((failed + 1))
    fi
  done
  echo "$passed passed, $failed failed"
  ((failed == 0 && passed > 0))
}
