// The pane that shows a source file, shaded by coverage and rarity. A file is drawn when first shown.
const SYNTAX = new RegExp([
  String.raw`(?<comment>/\*[^]*?(?:\*/|$(?![^]))|//.*)`,
  String.raw`(?<literal>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')`,
  String.raw`(?<keyword>^[ \t]*#[ \t]*\w+|\b(?:break|case|continue|default|do|else|for|goto|if|return|switch|while)\b)`,
].join('|'), 'gm');

// Each line as a list of [text, class].
function splitSyntax(text) {
  const lines = [[]];
  const add = (piece, kind) => piece.split('\n').forEach((part, index) => {
    if (index) lines.push([]);
    if (part) lines.at(-1).push([part, kind]);
  });
  let end = 0;
  for (const match of text.matchAll(SYNTAX)) {
    add(text.slice(end, match.index));
    add(match[0], Object.keys(match.groups).find(kind => match.groups[kind]));
    end = match.index + match[0].length;
  }
  add(text.slice(end));
  return lines;
}

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) (groups.get(key(item)) ?? groups.set(key(item), []).get(key(item))).push(item);
  return groups;
}

function branchDetail([, column, sides]) {
  return el('div', `column ${column}: `, sides.map(([name, inputs, bits]) =>
    el(inputs ? 'span.tag.good' : 'span.tag.bad',
       `${name}: ${inputs ? plural(inputs, 'input') : 'never'}${bits ? `, ${bits.toFixed(1)} bits` : ''}`)));
}

// A button with the sides taken, which opens a line with each of them.
function branchButton(branches, row) {
  const sides = branches.flatMap(branch => branch[2]), taken = sides.filter(side => side[1]).length;
  let detail = null;
  return el(taken && taken < sides.length ? 'button.sides.partial' : 'button.sides', {
    'aria-expanded': false, tabindex: taken && taken < sides.length ? 0 : -1,
    title: `${taken} of ${sides.length} branch sides are covered`,
    click: event => {
      if (detail) detail.hidden = !detail.hidden;
      else row.after(detail = el('div.detail', branches.map(branchDetail)));
      event.currentTarget.setAttribute('aria-expanded', !detail.hidden);
    },
  }, `${taken}/${sides.length}`);
}

function sourceRow(number, pieces, figures, branches) {
  const [, inputs, bits] = figures ?? [];
  const row = el(!figures ? 'div.row' : inputs ? 'div.row.covered' : 'div.row.missed');
  if (bits) fill(row, {style: `--rarity:${Math.min(1, Math.sqrt(bits / 64)).toFixed(2)}`}, []);
  return fill(row, {}, [
    el('span.line', number),
    el('span.hits', figures && count(inputs)),
    el('span.bits', bits ? String(bits) : null),
    branches ? branchButton(branches, row) : el('span'),
    el('code', pieces.map(([text, kind]) => kind ? el('span.' + kind, text) : text)),
  ]);
}

// Rows come in blocks. One is made when it is wanted or the browser is idle, and laid out only in sight.
function drawFile(file) {
  const BLOCK = 100;
  if (file.text === null) return {element: el('p.empty', 'This file’s text was not recorded.'), row: () => null};
  const figures = new Map(file.lines.map(line => [line[0], line]));
  const branches = groupBy(file.branches, branch => branch[0]);
  const notes = groupBy(labelNotes.filter(note => note.file === file.name), note => note.line);
  const lines = splitSyntax(file.text.replaceAll('\r', '')), rows = [];
  const blocks = Array.from({length: Math.ceil(lines.length / BLOCK)}, () => el('div.block'));

  function make(index) {
    if (!blocks[index] || blocks[index].firstChild) return;
    for (let line = index * BLOCK + 1; line <= Math.min((index + 1) * BLOCK, lines.length); line++) {
      rows[line] = sourceRow(line, lines[line - 1], figures.get(line), branches.get(line));
      fill(blocks[index], {}, [rows[line], notes.get(line)?.map(note =>
        el('div.detail', el('span.tag.bad', note.text)))]);
    }
  }
  function row(line) {
    for (const step of [-1, 0, 1]) make(Math.floor((line - 1) / BLOCK) + step);
    return rows[line];
  }
  const whenIdle = window.requestIdleCallback ?? setTimeout;
  const makeFrom = index => index < blocks.length && whenIdle(() => { make(index); makeFrom(index + 1); });
  makeFrom(0);
  return {element: el('div', blocks), row};
}

function sourcePane() {
  const drawn = new Map();
  const code = el('div.code', {tabindex: 0, role: 'region', 'aria-label': 'Source'});
  const listed = files.filter(file => file.lines.length).sort((a, b) => a.name.localeCompare(b.name));
  const menu = el('select', {'aria-label': 'File', change: () => show({file: menu.value, line: 1})},
    listed.map(file => el('option', {value: file.name},
      `${file.name} (${percent(100 * file.lines.filter(line => line[1]).length / file.lines.length)})`)));
  let marked = [];

  function open(name) {
    const file = files.find(file => file.name === name) ?? {text: null};
    if (!drawn.has(name)) drawn.set(name, drawFile(file));
    if (code.firstChild !== drawn.get(name).element) code.replaceChildren(drawn.get(name).element);
    menu.value = name;
    return drawn.get(name).row;
  }

  // Goes to a place, with a remark under it, and marks the other places in `trail`.
  function show(place, remark = null, trail = []) {
    marked.forEach(undo => undo());
    marked = [];
    const rowAt = open(place.file), row = rowAt(place.line);
    const mark = (element, name) => {
      element?.classList.add(name);
      marked.push(() => element?.classList.remove(name));
    };
    for (const other of trail) if (other.file === place.file) mark(rowAt(other.line), 'trail');
    if (!row) return;
    mark(row, 'current');
    mark(row.parentNode, 'laid-out');
    if (remark) {
      const callout = el('div.detail.callout', remark);
      row.after(callout);
      marked.push(() => callout.remove());
    }
    code.scrollTop += row.getBoundingClientRect().top - code.getBoundingClientRect().top - code.clientHeight / 3;
  }

  const legend = el('div.legend', el('span.swatch.covered', 'covered'), el('span.swatch.missed', 'not covered'),
                    el('span', 'deeper is rarer'));
  const heads = el('div.row.heads', {'aria-hidden': true}, ['line', 'inputs', 'bits', 'sides'].map(name => el('span', name)));
  return {show, first: listed[0], element: el('aside.card.source', el('header', menu, legend), heads, code)};
}

const source = sourcePane();
const placeText = place => `${baseName(place.file)}:${place.line}`;

function placeButton(place, label = placeText(place), remark = null) {
  return el('button.link', {title: `${place.file}:${place.line}`, click: () => source.show(place, remark)}, label);
}
