// The rarest paths. Each opens to its steps, which lead through the source.
function showStep(path, index) {
  const step = path.branches[index];
  const calls = step.calls.length ? `, called from ${step.calls.slice(-3).reverse().map(placeText).join(' ← ')}` : '';
  source.show(step, `step ${index + 1} of ${path.branches.length}: column ${step.column} is ${step.side}${calls}`, path.branches);
}

// One stop for the tab key; the arrow keys move within.
function stepList(path) {
  const buttons = path.branches.map((step, index) => el('button.step', {
    tabindex: index ? -1 : 0, style: `--depth:${Math.min(step.calls.length, 12)}`,
    focus: () => choose(index), click: () => choose(index),
    keydown: event => {
      const next = {ArrowDown: index + 1, ArrowUp: index - 1, Home: 0, End: buttons.length - 1}[event.key];
      if (next === undefined) return;
      event.preventDefault();
      buttons[next]?.focus();
    },
  }, el('span.name', step.function), el('span.muted', `${placeText(step)}:${step.column}`),
     el(step.covered ? 'span.tag' : 'span.tag.bad', {title: step.covered ? null : 'No input takes this side'}, step.side),
     el('span.muted.bits', (-step.log2_probability).toFixed(1))));

  function choose(index) {
    buttons.forEach((button, other) => fill(button, {tabindex: other === index ? 0 : -1, 'aria-current': other === index}, []));
    showStep(path, index);
  }
  return el('ol.steps', buttons.map(button => el('li', button)));
}

function pathCard(path) {
  const last = path.branches.at(-1), missing = path.branches.filter(step => !step.covered).length;
  const card = el('details.card.path', {
    toggle: () => {
      if (card.children.length === 1) card.append(stepList(path));
      if (card.open && last) showStep(path, 0);
    },
  }, el('summary',
    el('strong', 'P = ', power(path.log2_probability)),
    el('span', plural(path.branches.length, 'step'), last && [', to ', el('span.name', last.function)]),
    path.input ? el('code.muted', {title: path.input}, baseName(path.input))
               : el('span.muted', missing ? `${plural(missing, 'side')} never taken` : 'each side is taken, but never together')));
  return card;
}

function pathsTab() {
  const list = (title, paths) => section(title, paths.length ? paths.map(pathCard) : el('p.muted', 'There are none.'));
  const first = [...report.uncovered_paths, ...report.covered_paths].find(path => path.branches.length);
  return {
    element: el('div',
      el('p.muted', `A path is the input-dependent branches of a run from ${report.entry}, up to ${report.depth}, with each loop ` +
         'reduced to its first round. Open one, and follow its steps with the arrow keys.'),
      list('Rarest uncovered', report.uncovered_paths),
      list('Rarest covered', report.covered_paths),
      report.corpora.filter(corpus => corpus.exclusive_paths).map(corpus => list(`Only in ${corpus.name}`, corpus.exclusive_paths))),
    start: () => first ? showStep(first, 0) : showFirstFile(),
  };
}
