// What a test's script uses to try the HTML report. Chromium's verdict is read off the root element,
// and Firefox's off its standard output.
const one = selector => document.querySelector(selector);
const all = selector => [...document.querySelectorAll(selector)];
const texts = selector => all(selector).map(element => element.textContent).join();

function verdict(text) {
  document.documentElement.dataset.verdict ??= text;
  window.dump?.(`data-verdict="${document.documentElement.dataset.verdict}"\n`);
}
addEventListener('error', event => verdict(event.message));

function expect(holds, what) {
  if (!holds) throw new Error(what);
}

function expectText(text) {
  expect(one('main').textContent.includes(text), `the text ${text}`);
  expect(!one('img, b, i, u'), 'no markup from the user');
}

function expectLine(line, what) {
  expect(texts('.row.current .line') === String(line), `${what}: line ${texts('.row.current .line')}, not ${line}`);
}

function expectNothingClipped() {
  for (const element of [document.documentElement, ...all('.panel, .code, .top, .source > header')])
    expect(element.scrollWidth <= element.clientWidth, `${element.className} is clipped at ${location.hash}`);
}

function press(key, element = document.activeElement) {
  element.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}));
}

function type(text) {
  one('input').value = text;
  one('input').dispatchEvent(new Event('input'));
}

const pressButton = text => all('button').find(button => button.textContent.startsWith(text)).click();

function afterMoving(act) {
  return new Promise(done => {
    addEventListener('hashchange', done, {once: true});
    act();
  });
}

const openByKey = key => afterMoving(() => press(key, document.body));

// Until a page has loaded, moving within it leaves no entry in the history.
function check(steps) {
  addEventListener('load', () => setTimeout(() => steps().then(() => verdict('passed'), error => verdict(`failed: ${error.message}`))));
}
