#!/bin/bash
# The reports of byway cov, in the programs that read them: Chromium, Firefox and genhtml.
source "$(dirname "$0")/../lib.sh"

# A program and a corpus whose names and texts all look like markup.
make_report() {
  cat >'<i>a&b.c' <<'END'
#include <stdio.h>
static void rare(void) {
  puts("</script><script>document.title = 'run'</script><!-- <b>é");
}
static int common(int letter) {
  return letter == '<' ? 1 : 0;
}
int main(void) {
  int letter = getchar();
  if (letter == 'x' && puts("</script><img src=x>é") && getchar() == 'y')
    rare();
  if (letter == 'c')
    *(volatile int *)0 = 0;
  return common(letter);
}
END
  mkdir one two
  printf xz >"one/\"'><img src=x onerror=alert(1)>"
  printf c >one/$'<b>\xff\e[31m'
  printf '<' >two/plain
  byway cov -i '<u>=one' -i second=two --blockers 1 --html report.html --lcov report.info '<i>a&b.c' >text
}

verdict_of_chromium() {
  local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --user-data-dir="$PWD/profile" '--window-size=1024,700')
  ((EUID != 0)) || flags+=(--no-sandbox)
  chromium "${flags[@]}" --virtual-time-budget=20000 --dump-dom "$1" 2>log | grep -ao '<html[^>]*>'
}

# Firefox does not end by itself, so it is ended once the page has spoken.
verdict_of_firefox() {
  mkdir firefox
  printf 'user_pref("%s", %s);\n' browser.dom.window.dump.enabled true network.dns.disabled true \
    network.captive-portal-service.enabled false network.connectivity-service.enabled false \
    datareporting.policy.dataSubmissionEnabled false >firefox/user.js
  mkfifo said
  HOME=$PWD MOZ_HEADLESS_WIDTH=1024 MOZ_HEADLESS_HEIGHT=700 timeout 600 "$(command -v firefox-esr || echo firefox)" \
    --headless --offline --no-remote --profile firefox "$1" >said 2>log &
  grep -a -m1 data-verdict said
  kill $!
  wait $! || true
}

# check_in BROWSER [FRAGMENT]: opens the report with the script on standard input added, and fails
# unless all its checks hold.
check_in() {
  {
    cat report.html
    echo '<script>'
    cat "$root/tests/programs/coverage/browser.js" - | sed 's|</script|<\\/script|g'
    echo '</script>'
  } >checked.html
  "verdict_of_$1" "file://$PWD/checked.html${2:-}" >verdict
  expect_equal "$(grep -ao 'data-verdict="[^"]*"' verdict)" 'data-verdict="passed"'
}

try_page() {
  make_report
  ! grep -E '(src|href)="?https?:' report.html || fail "the report loads something"
  check_in "$1" '#functions?file=%3Ci%3Ea%26b.c&line=6' <"$root/tests/programs/coverage/page.js"
}

test_page_in_chromium() {
  try_page chromium
}

test_page_in_firefox() {
  try_page firefox
}

test_page_of_an_empty_corpus() {
  mkdir none
  byway cov -i none --html report.html "$root/tests/cases/paper/keywords.c" @arg
  check_in chromium <<'END'
check(async () => {
  expect(!/NaN|Infinity|undefined/.test(one('main').innerHTML), 'figures');
  for (const key of '2345') await openByKey(key);
});
END
}

test_text_has_no_control_characters() {
  make_report
  expect_text text '[31m (Segmentation fault)'
  ! grep -aq $'\e' text || fail "an escape reached the terminal"
  printf c >one/$'\xc2\x9b31m' # the same escape as one character
  byway cov -i one --blockers 0 '<i>a&b.c' >text
  expect_text text 'one/??31m'
}

test_genhtml_agrees() {
  make_report
  byway cov -i one -i two --json --blockers 0 '<i>a&b.c' >report
  genhtml --branch-coverage -o pages report.info >said 2>&1
  # genhtml 2 remarks that functions have no last line, which genhtml 1 would take for their name.
  ! grep -E 'WARNING|ERROR' said | grep -v 'derive function end lines' || fail "genhtml complains"
  for measure in lines functions branches; do
    expect_text said "$(jq -r ".$measure | \"(\(.covered) of \(.total) $measure)\"" report)"
  done
}

run_tests
