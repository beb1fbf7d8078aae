const MEANINGS = {
  rarity: 'Input-dependent branch sides, each weighed by how unlikely it is.',
  rare_path: `Paths from ${report.entry}, each weighed by 1/P.`,
  rare_path_by_function: 'Paths within each function, each weighed by 1/P; the mean over functions.',
  witnessed: 'Outcomes that the reference corpus takes, each weighed by the bits of its cheapest witness.',
  labels: 'Finer objectives, of those that were not proved infeasible.',
  branches: 'Each side of every atom of a condition.',
};

function tile(measure) {
  const figures = report[measure.name];
  const amount = measure.kind === 'log2'
    ? [`${count(figures.covered)} of `, huge(figures.total), ' paths']
    : measure.kind === 'shares' ? `mean of ${plural(figures.total, 'function')}`
    : `${count(figures.covered)} of ${count(figures.total)}${measure.kind === 'bits' ? ' bits' : ''}`;
  return el('div.card.tile', {title: MEANINGS[measure.name]},
    el('h3', measure.title), el('div.value', figure(measure, figures)), bar(figures.percent), el('div.muted', amount));
}

function corpusTable() {
  const amount = {count, shares: sum => sum.toFixed(1), bits: bits => plural(bits, 'bit'), log2: paths => plural(paths, 'path')};
  const columns = [
    {title: 'Corpus', text: true, key: corpus => report.corpora.indexOf(corpus),
     cell: corpus => el(`span.key.series${report.corpora.indexOf(corpus) % 6}`, corpus.name)},
    {title: 'Inputs', key: corpus => corpus.inputs, cell: corpus => count(corpus.inputs)},
    ...measures.map(measure => ({
      title: measure.title,
      key: corpus => corpus[measure.name][measure.kind === 'log2' ? 'log2_share' : 'covered'],
      cell: corpus => [figure(measure, corpus[measure.name]),
                       el('div.muted', `${amount[measure.kind](corpus[measure.name].exclusive)} alone`)],
    })),
  ];
  return el('div.card', sortableTable(columns, report.corpora, 0).element);
}

function blockerSummary() {
  const groups = [...groupBy(report.blockers, blocker => blocker.reason)];
  return el('p.reasons',
    el('a', {href: '#blockers'}, `The top ${count(report.blockers.length)} of ${plural(report.blocker_count, 'blocker')}`),
    groups.map(([reason, blockers]) => el('span.tag.' + reason, `${blockers.length} × ${reasons[reason]}`)));
}

function unreachedSummary() {
  const best = report.unreached.filter(row => row.opens), outcomes = report.unreached.reduce((sum, row) => sum + row.outcomes, 0);
  return best.length ? el('p.reasons',
    el('a', {href: '#functions?list=unreached'}, `Nothing calls ${plural(report.unreached.length, 'function')}, with ${plural(outcomes, 'outcome')}`),
    el('span.muted', 'These would open most:'),
    best.map(row => el('span.tag', el('span.name', row.function), ` +${count(row.opens)}`))) : null;
}

function troubleSummary() {
  const parts = [[report.crashes, 'crashed'], [report.hangs, 'hung']].filter(([inputs]) => inputs.length);
  return parts.length ? el('p.reasons', el('a', {href: '#inputs'}, 'Counted as far as they got'),
    parts.map(([inputs, verb]) => el('span.tag.bad', `${plural(inputs.length, 'input')} ${verb}`))) : null;
}

function overviewTab() {
  const isOurs = measure => measure.kind !== 'count';
  return {
    element: el('div',
      el('div.tiles', [...measures.filter(isOurs), ...measures.filter(measure => !isOurs(measure))].map(tile)),
      report.blockers.length ? blockerSummary() : null,
      troubleSummary(), unreachedSummary(),
      report.corpora.length > 1 ? section('Corpora', corpusTable()) : null,
      section('How coverage grew', charts())),
  };
}
