// The rarest paths, whose steps lead through the source, and the witnesses of the rarest outcomes.

// The site of a step, as its file lists it: [line, column, sides, condition, span].
const branchOf = step => findFile(step.file)?.branches.find(([line, column]) => line === step.line && column === step.column) ?? [];
const sideOf = step => branchOf(step)[2]?.find(side => side[3] === step.side)?.[0] ?? step.side;
const conditionOf = step => el('code', branchOf(step)[3] || `column ${step.column}`);
const areSameStep = (a, b) => ['file', 'line', 'column', 'side'].every(field => a[field] === b?.[field]);

// The first step at which a path is unlike every path above it.
function partingStep(path, above) {
  const shared = above.map(other => path.branches.findIndex((step, index) => !areSameStep(step, other.branches[index])));
  return Math.max(0, ...shared.map(index => index < 0 ? path.branches.length - 1 : index));
}

// The bytes that the outcome needs are marked.
function witnessCode({hex, preview, byte_bits: bits}) {
  if (!bits) return el('code.witness', preview || '(empty)');
  const shown = (hex.match(/../g) ?? []).slice(0, 200).map((pair, index) => {
    const byte = parseInt(pair, 16), text = byte >= 32 && byte < 127 && byte !== 92 ? String.fromCharCode(byte) : `\\x${pair}`;
    return bits[index] >= 1 ? el('mark', {title: `${bits[index].toFixed(1)} bits`}, text) : text;
  });
  return el('code.witness', shown.length ? shown : '(empty)', hex.length > 400 && '...');
}

function stepList({path, id, parting}) {
  return el('ol.steps', path.branches.map((step, index) => el('li',
    el(index < parting ? 'button.step.shared' : 'button.step',
      {tabindex: -1, title: `${step.function}, ${placeText(step)}`, click: () => go({path: id, step: index + 1})},
      el('span.muted', {style: `margin-right:${6 * Math.min(step.calls.length, 10)}px`}, index + 1), conditionOf(step),
      el(step.covered ? 'span.tag' : 'span.tag.bad', {title: step.covered ? null : 'No input takes this side'}, sideOf(step)),
      el('span.muted.bits', (-step.log2_probability).toFixed(1))))));
}

function pathCard({path, id, parting}) {
  const goal = path.outcome ?? path.branches.at(-1), turn = parting && path.branches[parting];
  const missing = path.branches.filter(step => !step.covered).length, witness = path.witness ?? (Object.hasOwn(previews, path.input) ? previews[path.input] : path.input && {preview: '…'});
  return el('div.card.path',
    el('div.summary', {click: event => event.target.closest('a, button') || !getSelection().isCollapsed || go({path: id})},
      el('div.clipped', link({path: id}, plural(-path.log2_probability, 'bit')), ` · ${plural(path.branches.length, 'step')}`,
         goal && [' to ', el('span.name', goal.function), ' ', el('span.muted', placeText(goal))]),
      turn ? el('div.clipped.turn', el('span.muted', `Parts from those above at step ${parting + 1}: `), conditionOf(turn), ` ${sideOf(turn)}`) : null,
      witness ? el('div.clipped', {title: path.input}, witnessCode(witness), ' ', el('span.muted', baseName(path.input ?? '')))
              : el('div.muted', missing ? `No witness: ${plural(missing, 'side')} never taken` : 'No witness: each side is taken, but never together')));
}

function witnessCard({outcome, bits, covered, witness}) {
  return el('div.card.path', el('div.summary',
    el('div.clipped', el('strong', plural(bits, 'bit')), ' ', placeLink(outcome), ' ', conditionOf(outcome), ` ${sideOf(outcome)}`),
    el('div.beside', witnessCode(witness), el(covered ? 'span.tag.good' : 'span.tag.bad', covered ? 'covered' : 'not covered'),
       saveButton(witness.hex, `${baseName(outcome.file)}-${outcome.line}.input`))));
}

function rareOutcomeCard({outcome, bits, input}) {
  return el('div.card.path.rare', el('div.summary',
    el('div.clipped', el('strong', plural(bits, 'bit')), ' ', placeLink(outcome), ' ', conditionOf(outcome), ` is ${sideOf(outcome)}`),
    el('div.clipped', {title: input}, witnessCode(Object.hasOwn(previews, input) ? previews[input] : {preview: '…'}), ' ', el('span.muted', baseName(input)))));
}

function stepView(path, index) {
  const step = path.branches[index];
  const calls = step.calls.length ? `, called from ${step.calls.slice(-3).reverse().map(placeText).join(' ← ')}` : '';
  return {place: step, span: branchOf(step)[4] ?? undefined, trail: path.branches,
          remark: [`step ${index + 1} of ${path.branches.length}: `, conditionOf(step), ` is ${sideOf(step)}${calls}`]};
}

function pathsTab() {
  const groups = [
    ['covered', 'Rarest covered', report.covered_paths], ['uncovered', 'Rarest uncovered', report.uncovered_paths],
    ...report.corpora.filter(corpus => corpus.exclusive_paths).map((corpus, index) => [`only${index + 1}`, `Only in ${corpus.name}`, corpus.exclusive_paths]),
  ].map(([name, title, paths]) => ({title, entries: paths.map((path, index) =>
    ({path, id: `${name}-${index + 1}`, parting: partingStep(path, paths.slice(0, index))}))}));
  const entries = groups.flatMap(group => group.entries).filter(entry => entry.path.branches.length);
  const [covered, ...others] = groups.map(({title, entries}) =>
    section(title, entries.length ? entries.map(entry => entry.card = pathCard(entry)) : el('p.muted', 'There are none.')));
  const element = el('div',
    el('p.muted', `A path is the input-dependent branches of a run from ${report.entry}, up to ${report.depth}, with each loop ` +
       'reduced to its first round. ', el('kbd', '↑'), ' ', el('kbd', '↓'), ' follow its steps, and ', el('kbd', '←'), ' ', el('kbd', '→'), ' go to the next path.'),
    covered, rarest.length ? section('Rarest covered outcomes, one for each function', rarest.map(rareOutcomeCard)) : null, others,
    report.witnesses?.length ? section('Rarest outcomes of the reference, with their witnesses', report.witnesses.map(witnessCard)) : null);
  let current = null, step = 0;

  function select(address) {
    const wanted = entries.find(entry => entry.id === address.path) ?? entries[0];
    if (!wanted) return {};
    if (wanted !== current) {
      current?.card.lastChild.remove();
      (current = wanted).card.append(stepList(current));
      current.card.scrollIntoView({block: 'nearest'});
    }
    step = Math.max(0, Math.min(current.path.branches.length, parseInt(address.step) || current.parting + 1) - 1);
    markCurrent(element, current.card.querySelectorAll('.step')[step]);
    return stepView(current.path, step);
  }

  const toStep = index => current?.path.branches.at(index) && go({path: current.id, step: current.path.branches.indexOf(current.path.branches.at(index)) + 1}, true);
  const toPath = entry => entry && go({path: entry.id}, true);
  return {
    element, select,
    keys: {
      ArrowDown: () => toStep(step + 1), ArrowUp: () => step && toStep(step - 1), Home: () => toStep(0), End: () => toStep(-1),
      ArrowRight: () => toPath(entries[entries.indexOf(current) + 1]), ArrowLeft: () => toPath(entries[entries.indexOf(current) - 1]),
    },
  };
}
