// Label coverage by criterion, and the labels that no input covers.
const uncoveredLabels = (report.labels?.uncovered ?? []).filter(label => !label.repeats);

// The source shows those on lines that ran; the other lines are marked as missed already.
for (const label of uncoveredLabels.filter(label => label.reached))
  addNote(label, () => el('span.tag.bad', `${label.criterion}: ${label.predicate}`));

function criterionTable() {
  const rows = Object.entries(report.labels.criteria).map(([name, score], index) => ({name, index, ...score}));
  return sortableTable([
    {title: 'Criterion', text: true, key: row => row.index, cell: row => row.name},
    {title: 'Share', key: row => row.percent, cell: row => el('div', percent(row.percent), bar(row.percent))},
    {title: 'Covered', key: row => row.covered, cell: row => count(row.covered)},
    {title: 'Feasible', key: row => row.total, cell: row => count(row.total)},
    {title: 'Infeasible', key: row => row.infeasible, cell: row => count(row.infeasible)},
  ], rows, 0).element;
}

function labelsTab() {
  const table = sortableTable([
    {title: 'Place', text: true, key: label => label.id,
     cell: label => [link({label: label.id}, placeText(label)), el('div.muted', label.function)]},
    {title: 'Criterion', text: true, key: label => label.criterion,
     cell: label => [label.criterion, label.mutation ? el('div.muted', label.mutation) : null]},
    {title: 'Never true', text: true, key: label => label.predicate, cell: label => el('code.wrap', label.predicate)},
  ], uncoveredLabels, 0);
  const first = uncoveredLabels.find(label => label.reached);
  const filter = filterBox('labels', label => [label.function, label.criterion, label.predicate], refilter);
  let reached = first ? true : null;
  function refilter() {
    filter.report(table.filter(label => (reached === null || reached === label.reached) && filter.keeps(label)), uncoveredLabels.length);
  }
  refilter();
  const which = chooser('Which labels', [[null, 'All'], [true, 'Line ran'], [false, 'Line never ran']], reached,
                        value => { reached = value; refilter(); });
  return {
    element: el('div', el('div.card', criterionTable()),
      uncoveredLabels.length ? section('Uncovered labels', el('div.controls', filter.input, which), filter.status, el('div.card', table.element))
                             : el('p.empty', 'Every feasible label is covered.')),
    select: address => {
      const label = uncoveredLabels.find(label => String(label.id) === address.label);
      table.mark(label);
      return {place: label ?? first ?? uncoveredLabels[0]};
    },
  };
}
