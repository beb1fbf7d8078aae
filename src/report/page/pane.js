// The pane beside a tab, which shows a place in the source. A file is drawn when first shown.

// The first line of each stretch that no input reaches.
const gapsOf = file => file.lines.filter((line, index) => !line[1] && (!index || file.lines[index - 1][1])).map(line => line[0]);

function sourcePane() {
  const drawn = new Map();
  const code = el('div.code', {tabindex: 0, role: 'region', 'aria-label': 'Source'});
  const listed = files.filter(file => file.lines.length).sort((a, b) => a.name.localeCompare(b.name));
  const menu = el('select', {'aria-label': 'File', change: () => go({...currentAddress(), file: menu.value, line: 1})},
    listed.map(file => el('option', {value: file.name},
      `${file.name} (${percent(100 * file.lines.filter(line => line[1]).length / file.lines.length)})`)));
  let undoings = [], shown = {};

  function open(file, name) {
    menu.value = file?.name;
    if (!file?.text) {
      code.replaceChildren(el('p.empty', `The report does not hold ${name}.`));
      return () => null;
    }
    if (!drawn.has(file)) drawn.set(file, drawFile(file));
    code.classList.toggle('mixed', /^\t/m.test(file.text) && /^ {4}\w/m.test(file.text));
    if (code.firstChild !== drawn.get(file).element) code.replaceChildren(drawn.get(file).element);
    return drawn.get(file).row;
  }

  function addClass(element, name) {
    element?.classList.add(name);
    undoings.push(() => element?.classList.remove(name));
  }

  function markSpan(file, row, span) {
    const before = row.lastChild;
    before.replaceWith(el('code', markedCode(file, span.line, [span])));
    undoings.push(() => row.lastChild.replaceWith(before));
  }

  // Goes to a place, with its `span` marked and a remark under it, and marks the places of `trail`.
  function show({place = listed[0] && {file: listed[0].name, line: listed[0].lines[0][0]}, span, remark, trail = []}) {
    undoings.forEach(undo => undo());
    undoings = [];
    if (!place) return;
    const file = findFile(place.file), rowAt = open(file, place.file), row = rowAt(span?.line ?? place.line);
    shown = {file, line: place.line};
    for (const other of trail) if (other.file === place.file) addClass(rowAt(other.line), 'trail');
    if (!row) return;
    addClass(row, 'current');
    for (const block of [row.parentNode.previousSibling, row.parentNode]) addClass(block, 'laid-out');
    if (span) markSpan(file, row, span);
    if (remark) {
      const callout = el('div.detail.callout', remark);
      row.after(callout);
      undoings.push(() => callout.remove());
    }
    code.scrollTop += row.getBoundingClientRect().top - code.getBoundingClientRect().top - code.clientHeight / 3;
  }

  // Wraps round at the ends of the file.
  function goToGap(isForward) {
    const gaps = shown.file ? gapsOf(shown.file) : [];
    const line = isForward ? gaps.find(line => line > shown.line) ?? gaps[0] : gaps.findLast(line => line < shown.line) ?? gaps.at(-1);
    if (line) go({...currentAddress(), file: shown.file.name, line}, true);
  }

  const gapButton = (isForward, text, key) =>
    el('button.small', {title: `The ${text.toLowerCase()} uncovered lines. Key ${key}`, click: () => goToGap(isForward)}, text, ' ', el('kbd', key));
  const legend = el('div.legend', el('span.swatch.covered', 'covered'), el('span.swatch.missed', 'not covered'),
                    el('span', 'deeper is rarer'));
  const heads = el('div.row.heads', {'aria-hidden': true}, ['line', 'inputs', 'bits', 'sides'].map(name => el('span', name)), legend);
  return {
    show, code,
    keys: {n: () => goToGap(true), p: () => goToGap(false)},
    element: el('aside.card.source',
      el('header', menu, el('span.muted', 'Uncovered'), gapButton(false, 'Previous', 'p'), gapButton(true, 'Next', 'n')), heads, code),
  };
}

const source = sourcePane();
