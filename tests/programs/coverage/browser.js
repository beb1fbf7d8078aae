// What a test's script uses to try the HTML report. The verdict is left on the root element.
const one = selector => document.querySelector(selector);
const all = selector => [...document.querySelectorAll(selector)];
const verdict = text => { document.documentElement.dataset.verdict ??= text; };
addEventListener('error', event => verdict(event.message));

function expect(holds, what) {
  if (!holds) throw new Error(what);
}

function expectText(text) {
  expect(one('main').textContent.includes(text), `the text ${text}`);
  expect(!one('img, b, i, u'), 'no markup from the user');
}

function press(element, key) {
  element.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}));
}

function after(target, name, act) {
  return new Promise(done => {
    target.addEventListener(name, done, {once: true});
    act();
  });
}

const openByKey = key => after(window, 'hashchange', () => press(document.body, key));

function check(steps) {
  steps().then(() => verdict('passed'), error => verdict(`failed: ${error.message}`));
}
