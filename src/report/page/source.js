// Draws a source file, shaded by coverage and rarity.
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

const fileOfName = new Map(files.map(file => [file.name, file]));

// A crash's file is named by the symbolizer, which may put a folder before it.
const findFile = name => fileOfName.get(name) ?? files.find(file => `/${name}`.endsWith(`/${file.name}`) || file.name.endsWith(`/${name}`));

const lineCache = new Map();
function linesOf(file) {
  if (!lineCache.has(file)) lineCache.set(file, splitSyntax(file.text.replaceAll('\r', '')));
  return lineCache.get(file);
}

// What is drawn under a line, and the spans that are marked in it, by file and line.
const notes = new Map(), spans = new Map();
const listAt = (map, file, line) => map.get(`${line}:${file}`) ?? map.set(`${line}:${file}`, []).get(`${line}:${file}`);
const addNote = (place, draw) => listAt(notes, findFile(place.file)?.name, place.line).push(draw);
const addSpan = (file, span) => listAt(spans, file, span.line).push(span);

// A line with some spans marked. Their columns count the file's bytes, from 1.
function markedCode(file, line, marked) {
  const pieces = linesOf(file)[line - 1] ?? [];
  const styled = (text, kind) => kind ? el('span.' + kind, text) : text;
  if (!marked.length) return pieces.map(([text, kind]) => styled(text, kind));
  const encoder = new TextEncoder(), runs = [];
  let column = 1;
  for (const [text, kind] of pieces) {
    for (const letter of text) {
      const isMarked = marked.some(span => column >= span.column && column < (span.end ?? Infinity));
      if (runs.at(-1)?.isMarked !== isMarked) runs.push({isMarked, parts: []});
      const {parts} = runs.at(-1);
      if (parts.length && parts.at(-1)[1] === kind) parts.at(-1)[0] += letter;
      else parts.push([letter, kind]);
      column += file.is_utf8 ? encoder.encode(letter).length : 1;
    }
  }
  return runs.flatMap(({isMarked, parts}) => isMarked ? el('mark', parts.map(part => part[0])) : parts.map(part => styled(...part)));
}

function branchDetail([, column, sides, condition]) {
  return el('div', condition ? el('code', condition) : `column ${column}`, ' ', sides.map(([name, inputs, bits]) =>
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

function sourceRow(file, line, figures, branches) {
  const [, inputs, bits] = figures ?? [];
  const row = el(!figures ? 'div.row' : inputs ? 'div.row.covered' : 'div.row.missed');
  if (bits) fill(row, {style: `--rarity:${Math.min(1, Math.sqrt(bits / 64)).toFixed(2)}`}, []);
  return fill(row, {}, [
    el('span.line', {click: () => go({...currentAddress(), file: file.name, line})}, line),
    el('span.hits', figures && count(inputs)),
    el('span.bits', bits ? String(bits) : null),
    branches ? branchButton(branches, row) : el('span'),
    el('code', markedCode(file, line, spans.get(`${line}:${file.name}`) ?? [])),
  ]);
}

// Rows come in blocks. One is made when it is wanted or the browser is idle, and laid out only in sight.
function drawFile(file) {
  const BLOCK = 100;
  const figures = new Map(file.lines.map(line => [line[0], line]));
  const branches = groupBy(file.branches, branch => branch[0]);
  const length = linesOf(file).length, rows = [];
  const blocks = Array.from({length: Math.ceil(length / BLOCK)}, () => el('div.block'));

  function make(index) {
    if (!blocks[index] || blocks[index].firstChild) return;
    for (let line = index * BLOCK + 1; line <= Math.min((index + 1) * BLOCK, length); line++) {
      rows[line] = sourceRow(file, line, figures.get(line), branches.get(line));
      fill(blocks[index], {}, [rows[line], notes.get(`${line}:${file.name}`)?.map(draw => el('div.detail', draw()))]);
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
