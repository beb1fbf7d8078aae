// The data, and the means to make elements and words of it. Strings only ever become text nodes
// and attribute values, never markup.
const {report, measures: allMeasures, files, reasons, previews, rarest} = JSON.parse(document.getElementById('data').textContent);
const measures = allMeasures.filter(measure => measure.is_shown);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value);
    else if (value !== null && value !== undefined) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter(child => child || child === 0));
  return element;
}

// el('p.note', {title: 'x'}, 'text', other): attributes may be left out; functions are listeners.
function el(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  return fill(document.createElement(tag), {class: classes.join(' ') || null, ...attributes}, children);
}

function svg(tag, attributes, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

const count = number => String(Math.round(number)).replace(/\B(?=(\d{3})+$)/g, ',');
const plural = (number, one, many = one + 's') => `${count(number)} ${Math.round(number) === 1 ? one : many}`;
const baseName = path => path.slice(path.lastIndexOf('/') + 1);
const placeText = place => `${baseName(place.file)}:${place.line}`;

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) (groups.get(key(item)) ?? groups.set(key(item), []).get(key(item))).push(item);
  return groups;
}

// A sentence, with what stands in `backticks` as code.
const prose = text => text.split('`').map((part, index) => index % 2 ? el('code', part) : part);

// Never 0% or 100% unless it is.
function percent(value) {
  if (value === 0 || value === 100) return value + '%';
  return (value < 0.1 ? Number(value.toPrecision(2)) : Math.min(value, 99.9).toFixed(1)) + '%';
}

const exponent = log2 => log2.toFixed(1).replace('-', '−');
const power = log2 => el('span.power', '2', el('sup', exponent(log2)));

// A share as a percentage while that can be read, and then as a power of two.
function share(log2) {
  return log2 === null ? '0%' : log2 > -16 ? percent(100 * 2 ** log2) : power(log2);
}

function figure(measure, figures) {
  return measure.kind === 'log2' ? share(figures.log2_share) : percent(figures.percent);
}

function huge(digits) {
  if (digits.length <= 9) return count(Number(digits));
  return [`${digits[0]}.${digits[1]} × 10`, el('sup', digits.length - 1)];
}

function duration(seconds) {
  const [size, unit] = [[86400, 'd'], [3600, 'h'], [60, 'min']].find(([size]) => seconds >= 2 * size) ?? [1, 's'];
  return `${Number((seconds / size).toPrecision(3))} ${unit}`;
}

function bar(value) {
  return el('span.bar', {'aria-hidden': true}, el('span', {style: `width:${value}%`}));
}

// A row of buttons of which one is pressed. `choices` are [value, label]; `press` presses one.
function chooser(label, choices, chosen, choose) {
  const press = wanted => buttons.forEach((button, index) => button.setAttribute('aria-pressed', choices[index][0] === wanted));
  const buttons = choices.map(([value, text]) => el('button', {click: () => { press(value); choose(value); }}, text));
  press(chosen);
  return Object.assign(el('div.chooser', {role: 'group', 'aria-label': label}, buttons), {press});
}

// Where the clipboard is refused, the older way may still work; failing that, the text is selected.
function copyButton(code) {
  const button = el('button.small', {
    'aria-live': 'polite',
    click: async () => {
      getSelection().selectAllChildren(code);
      const isCopied = document.execCommand('copy') ||
        await navigator.clipboard?.writeText(code.textContent).then(() => true, () => false);
      button.textContent = isCopied ? 'Copied' : 'Press Ctrl+C';
      setTimeout(() => { button.textContent = 'Copy'; }, 3000);
    },
  }, 'Copy');
  return button;
}

function saveButton(hex, name) {
  return el('button.small', {
    click: () => {
      const bytes = Uint8Array.from(hex.match(/../g) ?? [], pair => parseInt(pair, 16));
      el('a', {href: URL.createObjectURL(new Blob([bytes], {type: 'application/octet-stream'})), download: name}).click();
    },
  }, 'Save');
}

// Moves the mark of what is selected within `holder` to `element`, and brings that into view.
function markCurrent(holder, element) {
  for (const other of holder.querySelectorAll('[aria-current=true]')) other.removeAttribute('aria-current');
  element?.setAttribute('aria-current', true);
  element?.scrollIntoView({block: 'nearest'});
}

function section(title, ...children) {
  return el('section', el('h2', title), children);
}
