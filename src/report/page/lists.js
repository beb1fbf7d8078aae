// The tables of functions and of inputs.
function functionsTab() {
  const missing = row => row.rarity.total - row.rarity.covered;
  const shareColumn = (title, name) => ({
    title,
    key: row => row[name].total ? row[name].percent : null,
    cell: row => row[name].total
      ? el('div', {title: `${count(row[name].covered)} of ${count(row[name].total)}`}, percent(row[name].percent), bar(row[name].percent))
      : '–',
  });
  const table = sortableTable([
    {title: 'Function', text: true, key: row => row.function.toLowerCase(),
     cell: row => [placeButton(row, row.function), el('div.muted', placeText(row))]},
    {title: 'Inputs', key: row => row.inputs, cell: row => count(row.inputs)},
    shareColumn('Lines', 'lines'), shareColumn('Branches', 'branches'), shareColumn('Rarity', 'rarity'),
    {title: 'Bits left', key: missing, cell: row => count(missing(row))},
  ], report.by_function, 5);

  const search = el('input', {type: 'search', placeholder: 'Filter by name or file', 'aria-label': 'Filter functions', input: refilter});
  let entered = null;
  function refilter() {
    table.filter(row => `${row.function} ${row.file}`.toLowerCase().includes(search.value.toLowerCase()) &&
                        (entered === null || entered === row.inputs > 0));
  }
  const which = chooser('Which functions', [[null, 'All'], [true, 'Entered'], [false, 'Never entered']], entered,
                        value => { entered = value; refilter(); });
  const worst = report.by_function.reduce((a, b) => missing(b) > missing(a) ? b : a);
  return {element: el('div', el('div.controls', search, which), el('div.card', table.element)), start: () => source.show(worst)};
}

function gainsTable(corpus) {
  const amount = (measure, value) => !value && (value !== 0 || measure.kind !== 'log2') ? '–'
    : measure.kind === 'log2' ? share(value) : count(value);
  const holder = el('div.card');
  const draw = part => holder.replaceChildren(sortableTable([
    {title: 'Input', text: true, key: gain => gain.file, cell: gain => el('code.wrap', gain.file)},
    {title: 'Found', key: gain => -gain.seconds, cell: gain => duration(gain.seconds)},
    {title: 'Bytes', key: gain => gain.size, cell: gain => count(gain.size)},
    ...measures.map(measure => ({
      title: measure.title, key: gain => gain[part][measure.name], cell: gain => amount(measure, gain[part][measure.name]),
    })),
  ], corpus.gains, 3 + measures.findIndex(measure => measure.name === 'rarity')).element);
  draw('first');
  return section(`What each input adds to ${corpus.name}`,
    el('div.controls',
       chooser('Gain', [['first', 'What it covered first'], ['alone', 'What it alone covers']], 'first', draw),
       el('span.muted', `${count(corpus.gains.length)} of ${plural(corpus.inputs, 'input')} add something`)),
    holder);
}

function inputsTab() {
  const named = (title, inputs) => inputs.length ? section(title, el('ul.card.named',
    inputs.map(input => el('li', el('code.wrap', input.file), input.cause && el('span.tag.bad', input.cause))))) : null;
  return {
    element: el('div', named('Crashed', report.crashes), named('Hung', report.hangs),
                named('Ran too long for all of their paths to be counted', report.long_runs), report.corpora.map(gainsTable)),
  };
}
