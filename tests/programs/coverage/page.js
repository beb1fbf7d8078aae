// Tries the report that cov_report.sh makes, as a maintainer would. It is opened at a line.
async function tryOverview() {
  await openByKey('1');
  expect(all('.tile').length >= 5 && all('.chart path').length >= 8, 'tiles and curves');
  const curve = () => one('.chart path').getAttribute('d'), linear = curve();
  all('.chart .chooser button')[1].click();
  expect(curve() !== linear && !/NaN|Infinity/.test(one('.charts').innerHTML), 'a log scale');
  const reading = texts('.readout');
  press('Home', one('.chart svg'));
  expect(texts('.readout') !== reading, 'reading a curve by keyboard');
  expectText('<u>');
}

async function tryBlockers() {
  await openByKey('2');
  expectText("</script><script>document.title = 'run'</script><!-- <b>é");
  expectLine(10, 'the first blocker');
  expect(texts('.row.current mark') === "getchar() == 'y'", 'the atom is marked after non-ASCII text');
  expect(all('.row.covered').length > 5 && all('.row.missed').length === 4, 'shading');
  one('.sides.partial').click();
  expectText('true: never');

  expect(all('.blocker').length === 1, 'the explained blockers');
  pressButton('All');
  expect(all('.blocker').length > 1, 'all blockers');
  press('ArrowDown');
  expect(/blocker=\d/.test(location.hash) && all('.blocker')[1].ariaCurrent === 'true', 'the next blocker');
  const second = texts('.row.current mark');
  one('.blocker .link').click();
  expect(texts('.row.current mark') !== second, 'choosing a blocker');
  await afterMoving(() => history.back());
  expect(texts('.row.current mark') === second, 'Back retraces');
}

async function tryCopying() {
  const button = one('.panel').appendChild(copyButton(one('.excerpt')));
  const answer = () => new Promise(done => { button.click(); setTimeout(() => done(button.textContent), 50); });
  navigator.clipboard.writeText = () => Promise.reject(new Error('refused'));
  document.execCommand = () => true;
  expect(await answer() === 'Copied', 'Copy says that it copied');
  document.execCommand = () => false;
  expect(await answer() === 'Press Ctrl+C' && String(getSelection()).includes('getchar'), 'Copy without a clipboard');
  getSelection().empty();
  button.remove();
}

async function tryFunctions() {
  await openByKey('3');
  expectLine(6, 'a tab keeps its selection');
  const names = () => texts('tbody .link');
  pressButton('Function');
  expect(names() === 'common,main,rare', 'sorting');
  pressButton('Lines');
  expect(names().startsWith('main') && all('th')[1].ariaSort === 'descending', 'sorting by size');
  one('tbody .link').click();
  expectLine(11, 'a function opens at its first uncovered line');
  press('n');
  expectLine(2, 'the next uncovered line');

  type('main');
  expect(names() === 'main' && texts('.status').includes('hides 2'), 'a filter says what it hides');
  type('b');
  expect(names() === '', 'a filter does not match the file');
  type('<i>a&b.c:6');
  expect(names() === 'common', 'a filter takes a place');
  press('Enter', one('input'));
  expectLine(6, 'going to that place');
  type('');
}

async function tryPaths() {
  await openByKey('4');
  const step = () => texts('.callout').match(/^step (\d+)/)[1];
  press('ArrowDown');
  expect(step() === '2' && location.hash.includes('step=2'), 'the arrow keys work at once');
  press('End');
  expect(Number(step()) === all('.step').length, 'the last step');
  press('ArrowRight');
  expect(location.hash.includes('path=covered-2') && one('.turn'), 'the next path, and where it parts');
  expect(all('.witness').some(code => code.textContent === 'xz'), 'a witness');
  expectText('Only in second');
  expect(all('.rare').length === 2 && one('.rare .witness').textContent, 'the rarest outcome of each function');

  const panel = one('.panel');
  panel.scrollTop = 60;
  await openByKey('1');
  expect(panel.scrollTop === 0, 'another tab has its own scroll position');
  await openByKey('4');
  expect(panel.scrollTop === 60 && location.hash.includes('covered-2'), 'a tab keeps its scroll position');
  const last = all('.panel a').at(-1);
  last.focus();
  one('.panel a').focus();
  expect(one('.panel a').getBoundingClientRect().top >= one('.top').getBoundingClientRect().bottom, 'focus is in view');
}

async function tryInputs() {
  await openByKey('5');
  expectText('one/<b>ÿ');
  expectText('in main at <i>a&b.c:13');
  expectLine(13, 'a crash');
  expect(one('.code .trouble'), 'a crash is marked in the source');
}

check(async () => {
  expectLine(6, 'a link opens at its line');
  expect(document.title === 'Coverage of <i>a&b.c', 'the title');
  for (const steps of [tryOverview, tryBlockers, tryCopying, tryFunctions, tryPaths, tryInputs]) {
    await steps();
    expectNothingClipped();
  }
});
