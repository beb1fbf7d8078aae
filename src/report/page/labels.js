// Label coverage by criterion, and the labels that no input covers.
const uncoveredLabels = (report.labels?.uncovered ?? []).filter(label => !label.repeats);

// The source shows those on lines that ran; the other lines are marked as missed already.
const labelNotes = uncoveredLabels.filter(label => label.reached).map(label =>
  ({file: label.file, line: label.line, text: `${label.criterion}: ${label.predicate}`}));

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
     cell: label => [placeButton(label, placeText(label)), el('div.muted', label.function)]},
    {title: 'Criterion', text: true, key: label => label.criterion,
     cell: label => [label.criterion, label.mutation ? el('div.muted', label.mutation) : null]},
    {title: 'Never true', text: true, key: label => label.predicate, cell: label => el('code.predicate', label.predicate)},
  ], uncoveredLabels, 0);

  const search = el('input', {type: 'search', placeholder: 'Filter by place, criterion or predicate', 'aria-label': 'Filter labels', input: refilter});
  const first = uncoveredLabels.find(label => label.reached);
  let reached = first ? true : null;
  function refilter() {
    table.filter(label => (reached === null || reached === label.reached) &&
      `${label.function} ${label.file} ${label.criterion} ${label.predicate}`.toLowerCase().includes(search.value.toLowerCase()));
  }
  refilter();
  const which = chooser('Which labels', [[null, 'All'], [true, 'Line ran'], [false, 'Line never ran']], reached,
                        value => { reached = value; refilter(); });
  const shown = first ?? uncoveredLabels[0];
  return {
    element: el('div', el('div.card', criterionTable()),
      shown ? section('Uncovered labels', el('div', el('div.controls', search, which), el('div.card', table.element)))
            : el('p.empty', 'Every feasible label is covered.')),
    start: shown && (() => source.show(shown)),
  };
}
