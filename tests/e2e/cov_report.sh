#!/bin/bash
# The reports of byway cov, in the programs that read them: Chromium and genhtml.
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
  if (letter == 'x' && puts("</script><img src=x>") && getchar() == 'y')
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
  byway cov -i '<u>=one' -i second=two --html report.html --lcov report.info '<i>a&b.c' >text
}

# Opens the report with the script on standard input added, and fails unless all its checks hold.
check_in_browser() {
  local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --user-data-dir="$PWD/profile" '--window-size=1400,900')
  ((EUID != 0)) || flags+=(--no-sandbox)
  {
    cat report.html
    echo '<script>'
    cat "$root/tests/programs/coverage/browser.js" - | sed 's|</script|<\\/script|g'
    echo '</script>'
  } >checked.html
  chromium "${flags[@]}" --virtual-time-budget=20000 --dump-dom "file://$PWD/checked.html" >page 2>log
  expect_equal "$(grep -ao 'data-verdict="[^"]*"' page)" 'data-verdict="passed"'
}

test_page() {
  make_report
  ! grep -E '(src|href)="?https?:' report.html || fail "the report loads something"
  check_in_browser <<'END'
check(async () => {
  expect(all('.tile').length === 5 && all('.chart path').length === 8, 'tiles and curves');
  const curve = () => one('.chart path').getAttribute('d'), linear = curve();
  all('.chart .chooser button')[1].click();
  expect(curve() !== linear && !/NaN|Infinity/.test(one('.charts').innerHTML), 'a log scale');
  const reading = one('.readout').textContent;
  press(one('.chart svg'), 'Home');
  expect(one('.readout').textContent !== reading, 'reading a curve by keyboard');
  expectText('<u>');

  await openByKey('2');
  expectText('</script><img src=x>');
  expectText("</script><script>document.title = 'run'</script><!-- <b>é");
  expectText(`one/"'><img src=x onerror=alert(1)>`);
  expect(one('.row.current .line').textContent === '10', 'the first blocker is shown');
  expect(all('.row.covered').length > 5 && all('.row.missed').length === 4, 'shading');
  one('.sides.partial').click();
  expectText('true: never');

  await openByKey('3');
  const names = () => all('tbody .link').map(link => link.textContent).join();
  one('th button').click();
  expect(names() === 'common,main,rare', 'sorting');
  one('th button').click();
  expect(names() === 'rare,main,common' && one('th').ariaSort === 'descending', 'sorting back');
  one('tbody .link').click();
  expect(one('.row.current .line').textContent === '2', 'going to a function');

  await openByKey('4');
  await after(one('details'), 'toggle', () => one('summary').click());
  const steps = all('.step');
  steps[0].focus();
  press(steps[0], 'End');
  expect(document.activeElement === steps.at(-1) &&
         one('.callout').textContent.startsWith(`step ${steps.length} of`), 'following a path');
  expectText('Only in second');

  await openByKey('5');
  expectText('one/<b>ÿ');
  expect(document.title === 'Coverage of <i>a&b.c', 'the title');
});
END
}

test_page_of_an_empty_corpus() {
  mkdir none
  byway cov -i none --html report.html "$root/tests/cases/paper/keywords.c" @arg
  check_in_browser <<'END'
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
  ! grep -iE 'warning|error' said || fail "genhtml complains"
  for measure in lines functions branches; do
    expect_text said "$(jq -r ".$measure | \"(\(.covered) of \(.total) $measure)\"" report)"
  done
}

run_tests
