// What each option opens: the branch sides that only inputs with that option take.
function exampleOf(option) {
  const line = option.example.join(' '), shown = 40;
  return line === option.option ? null : el('div.muted', 'as in ', el('code.wrap', {title: line}, line.length > shown ? line.slice(0, shown) + '…' : line));
}

function optionsTab() {
  const table = sortableTable([
    {title: 'Branches', key: option => option.branches, cell: option => count(option.branches)},
    {title: 'Taken only with', text: true, key: option => option.option,
     cell: option => [el('code.wrap', option.option), exampleOf(option)]},
    {title: 'Inputs', key: option => option.inputs, cell: option => count(option.inputs)},
    {title: 'Mostly in', text: true, key: option => option.functions[0].function,
     cell: option => option.functions.map(place =>
       el('div', link({file: place.file, line: place.line}, place.function), el('span.muted', ` ${count(place.branches)}`)))},
  ], report.options, 0);
  return {
    element: el('div', el('div.card', table.element)),
    select: () => ({place: report.options[0].functions[0]}),
  };
}
