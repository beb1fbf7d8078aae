const REASONS = {
  solvable: 'solvable',
  length: 'needs a longer input',
  harness: 'fixed by the harness',
  checksum: 'behind a checksum',
  unmodelled: 'function with no model',
  unknown: 'unknown',
};

function downloadButton(blocker) {
  return el('button.small', {
    click: () => {
      const bytes = Uint8Array.from(blocker.solution.hex.match(/../g) ?? [], pair => parseInt(pair, 16));
      const address = URL.createObjectURL(new Blob([bytes], {type: 'application/octet-stream'}));
      el('a', {href: address, download: `${baseName(blocker.file)}-${blocker.line}.input`}).click();
    },
  }, 'Save');
}

// Where the clipboard is not to be had, the text is at least selected.
function copyButton(code) {
  return el('button.small', {
    click: () => {
      getSelection().selectAllChildren(code);
      navigator.clipboard?.writeText(code.textContent).catch(() => {});
    },
  }, 'Copy');
}

// The line, with the word at the branch's column marked.
function excerpt({source: line, column}) {
  if (line === null) return null;
  const start = Math.max(0, column - 1), word = line.slice(start).match(/^(\w+(?:(?:->|\.)\w+)*|.?)/)[0];
  return el('code.excerpt', line.slice(0, start).trimStart(), el('mark', word), line.slice(start + word.length));
}

function blockerFacts(blocker) {
  const command = el('code', blocker.command);
  const canAttack = blocker.reason !== 'harness';
  const facts = [
    blocker.set_at && ['Set at', placeButton(blocker.set_at)],
    canAttack && ['Closest', el('code', blocker.closest)],
    blocker.solution && ['Solution', el('code', blocker.solution.preview || '(empty)'), downloadButton(blocker)],
    canAttack && ['Attack', command, copyButton(command)],
  ];
  return el('dl', facts.filter(Boolean).map(([name, ...value]) => [el('dt', name), el('dd', value)]));
}

const blockerRemark = blocker => `column ${blocker.column} is never ${blocker.side}: ${REASONS[blocker.reason]}`;

function blockerCard(blocker, index) {
  return el('li.card.blocker',
    el('header', el('span.muted', index + 1), placeButton(blocker, placeText(blocker), blockerRemark(blocker)),
       el('span.name', blocker.function), el('span.tag.' + blocker.reason, REASONS[blocker.reason])),
    excerpt(blocker),
    el('p.muted', `Never ${blocker.side} in ${plural(blocker.inputs, 'input')} · ` +
       `${blocker.behind >= 1000 ? 'at least ' : ''}${plural(blocker.behind, 'outcome')} behind it · ${plural(blocker.rarity, 'bit')}`),
    el('p', blocker.explanation),
    blockerFacts(blocker));
}

function blockersTab() {
  const [first] = report.blockers;
  return {
    element: el('div',
      el('p.muted', first
        ? `Branch sides that no input takes, by their rarity and the code behind them: ${count(report.blockers.length)} of ${count(report.blocker_count)}.`
        : report.blocker_count ? 'No blockers were asked for.' : 'Nothing blocks this corpus: each branch that it comes to goes every way.'),
      el('ol.blockers', report.blockers.map(blockerCard))),
    start: () => first ? source.show(first, blockerRemark(first)) : showFirstFile(),
  };
}

function showFirstFile() {
  if (source.first) source.show({file: source.first.name, line: source.first.lines[0][0]});
}
