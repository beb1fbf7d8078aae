// The functions of the program, and those that nothing calls.
const missedLines = row => row.lines.total - row.lines.covered;
const functionId = row => `${row.function}@${placeText(row)}`;

// A function is taken to end before the next one in its file.
for (const rows of groupBy([...report.by_function, ...report.unreached], row => row.file).values()) {
  rows.sort((a, b) => a.line - b.line);
  rows.forEach((row, index) => { row.last_line = Math.max(row.line, (rows[index + 1]?.line ?? Infinity) - 1); });
}

const firstMissedLine = row =>
  findFile(row.file)?.lines.find(([line, inputs]) => !inputs && line >= row.line && line <= row.last_line)?.[0];

function nameColumn(list) {
  return {
    title: 'Function', text: true, key: row => row.function.toLowerCase(),
    cell: row => el('div.clipped', {title: `${row.function}, ${row.file}:${row.line}`},
                    link({list: list(), function: functionId(row)}, row.function), el('div.muted', placeText(row))),
  };
}

const countColumn = (title, meaning, key, wide) => ({title, meaning, wide, key, cell: row => count(key(row))});

function calledTable(list) {
  const shareColumn = (title, name, wide) => ({
    title, wide,
    key: row => row[name]?.total === 0 ? null : row[name]?.percent,
    cell: row => !row[name] || row[name].total === 0 ? '–'
      : el('div', row[name].percent && row[name].percent < 0.01 ? '<0.01%' : percent(row[name].percent), bar(row[name].percent)),
  });
  return sortableTable([
    nameColumn(list),
    countColumn('Lines', 'Its size', row => row.lines.total),
    countColumn('Missed', 'Lines that no input reaches', missedLines),
    shareColumn('Branches', 'branches'),
    countColumn('Bits left', 'The rarity of the sides that no input takes', row => row.rarity.total - row.rarity.covered, true),
    countColumn('Inputs', 'That enter it', row => row.inputs, true),
    shareColumn('RP-Cov.', 'rare_path', true),
  ], report.by_function, 2);
}

function unreachedTable(list) {
  return sortableTable([
    nameColumn(list),
    {title: 'Public', meaning: 'A harness can call it', key: row => Number(row.public), cell: row => row.public ? 'yes' : '–'},
    countColumn('Behind', 'Outcomes in it, and in the uncalled functions that it leads to', row => row.behind),
    {title: 'Opens', meaning: 'For the best few calls, what each adds to those above it', key: row => row.opens,
     cell: row => row.opens ? el('strong', `+${count(row.opens)}`) : '–'},
  ], report.unreached, 3);
}

function functionsTab() {
  const KEEPS = {all: () => true, entered: row => row.inputs, missed: row => !row.inputs, unreached: () => true};
  let list = null, current = null;
  const called = calledTable(() => list ?? undefined), unreached = unreachedTable(() => 'unreached');
  const table = () => list === 'unreached' ? unreached : called, rows = () => list === 'unreached' ? report.unreached : report.by_function;
  const holder = el('div.card'), filter = filterBox('functions', row => [row.function], refilter);
  const note = el('p.muted', 'Nothing in the program calls these, so no total counts them. A harness that called one would add what is behind it.');
  const which = chooser('Which functions',
    [['all', 'All'], ['entered', 'Entered'], ['missed', 'Not entered'], ['unreached', 'Never called']], null, name => go({list: name}));

  function refilter() {
    filter.report(table().filter(row => KEEPS[list](row) && filter.keeps(row)), rows().length);
  }

  function select(address) {
    const name = Object.hasOwn(KEEPS, address.list) ? address.list : 'all';
    if (name !== list) {
      which.press(list = name);
      note.hidden = list !== 'unreached';
      holder.replaceChildren(table().element);
      refilter();
    }
    table().mark(current = rows().find(row => functionId(row) === address.function) ?? table().rows()[0]);
    const line = current?.inputs && firstMissedLine(current);
    return line ? {place: {file: current.file, line}, remark: `The first of ${plural(missedLines(current), 'line')} of ${current.function} that no input reaches`}
                : {place: current};
  }

  function move(step) {
    const next = table().rows()[table().rows().indexOf(current) + step];
    if (next) go({list, function: functionId(next)}, true);
  }
  return {
    element: el('div.functions', el('div.controls', filter.input, which), note, filter.status, holder),
    select,
    keys: {ArrowDown: () => move(1), ArrowUp: () => move(-1)},
  };
}
