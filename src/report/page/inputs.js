// The inputs that crashed or hung, and what each input adds.
const troubles = [...report.crashes, ...report.hangs.map(hang => ({...hang, cause: 'Hang'}))];
for (const group of groupBy(troubles.filter(input => input.at), input => `${input.cause} ${input.at.file} ${input.at.line}`).values())
  addNote(group[0].at, () => el('span.tag.bad.trouble', `${group[0].cause} here: ${group.length > 1 ? plural(group.length, 'input') : group[0].file}`));

function gainsTable(corpus) {
  const amount = (measure, value) => !value && (value !== 0 || measure.kind !== 'log2') ? '–'
    : measure.kind === 'log2' ? share(value) : measure.kind === 'shares' ? value.toFixed(2) : count(value);
  const holder = el('div.card');
  const draw = part => holder.replaceChildren(sortableTable([
    {title: 'Input', text: true, key: gain => gain.file, cell: gain => el('div.clipped', {title: gain.file}, el('code', baseName(gain.file)))},
    {title: 'Found', key: gain => -gain.seconds, cell: gain => duration(gain.seconds)},
    {title: 'Bytes', key: gain => gain.size, cell: gain => count(gain.size)},
    ...measures.map(measure => ({
      title: measure.title, wide: !['branches', 'rarity'].includes(measure.name), key: gain => gain[part][measure.name], cell: gain => amount(measure, gain[part][measure.name]),
    })),
  ], corpus.gains, 3 + measures.findIndex(measure => measure.name === 'rarity')).element);
  draw('first');
  return section(`What each input adds to ${corpus.name}`,
    el('div.controls',
       chooser('Gain', [['first', 'What it covered first'], ['alone', 'What it alone covers']], 'first', draw),
       el('span.muted', `${count(corpus.gains.length)} of ${plural(corpus.inputs, 'input')} add something`)),
    holder);
}

function troubleRow(input) {
  return el('li', el('span.tag.bad', input.cause),
    input.at && [' in ', el('span.name', input.at.function), ' at ', link({input: input.file}, placeText(input.at))],
    el('div', el('code.wrap', input.file)));
}

function inputsTab() {
  const holder = el('ul.card.named'), list = pagedList(holder, troubleRow);
  const placed = troubles.filter(input => input.at);
  list.show(troubles);
  return {
    element: el('div',
      troubles.length ? section('Crashed or hung, and counted as far as they got', holder, list.more) : null,
      report.long_runs.length ? section('Ran too long for all of their paths to be counted',
        el('ul.card.named', report.long_runs.map(input => el('li', el('code.wrap', input.file))))) : null,
      report.corpora.map(gainsTable)),
    select: placed.length ? address => {
      const input = placed.find(input => input.file === address.input) ?? placed[0];
      list.mark(input);
      return {place: input.at};
    } : null,
  };
}
