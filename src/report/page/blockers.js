// The blockers: those that were explained, all that are ranked, and those that were set aside.
const BLOCKER_LISTS = {
  explained: report.blockers,
  all: [...report.blockers, ...report.other_blockers ?? []],
  aside: report.set_aside ?? [],
};
const blockerOfOutcome = new Map([...BLOCKER_LISTS.all, ...BLOCKER_LISTS.aside].map(blocker => [blocker.outcome, blocker]));
BLOCKER_LISTS.all.forEach((blocker, index) => {
  blocker.rank = index + 1;
  if (blocker.span) addSpan(blocker.file, blocker.span);
});

// The line with the atom marked, and without its indentation.
function excerpt(blocker) {
  const file = findFile(blocker.file);
  if (!file?.text) return null;
  const code = el('code.excerpt', markedCode(file, blocker.span?.line ?? blocker.line, blocker.span ? [blocker.span] : []));
  if (code.firstChild?.nodeType === Node.TEXT_NODE) code.firstChild.data = code.firstChild.data.trimStart();
  return code;
}

function blockerFacts(blocker, selection) {
  const {macro, rule, solution} = blocker, awaited = blockerOfOutcome.get(blocker.waits_on);
  const command = el('code', blocker.command);
  const cited = (place, ...text) => el('span', placeLink(place, selection), ' ', text);
  const facts = [
    !blocker.source?.includes(blocker.condition) && blocker.condition && ['Tests', el('code', blocker.condition)],
    macro && ['In macro', cited(macro, el('code', macro.name), macro.source && el('code.muted.definition', macro.source.trim()))],
    rule && ['Rule', cited(rule, el('code', rule.source?.trim()))],
    awaited && ['Waits on', link({...selection, blocker: awaited.outcome}, `${awaited.rank}. ${placeText(awaited)}`)],
    ...(blocker.evidence ?? []).map((fact, index) => [index ? '' : 'Evidence', cited(fact, prose(fact.text))]),
    blocker.remedy && ['To lift it', el('strong', prose(blocker.remedy))],
    solution && ['Solution', el('code', solution.preview || '(empty)'), saveButton(solution.hex, `${baseName(blocker.file)}-${blocker.line}.input`)],
    solution?.options && ['With options', el('code', solution.options.join(' '))],
    blocker.command && !solution && ['Closest', el('code', blocker.closest)],
    blocker.command && !solution && ['Attack', command, copyButton(command)],
  ];
  return el('dl', facts.filter(Boolean).map(([name, ...value]) => [el('dt', name), el('dd', value)]));
}

function blockerCard(blocker, list) {
  const selection = {list, blocker: blocker.outcome};
  const isNested = blocker.waits_on !== undefined && blocker.rank <= report.blockers.length;
  const size = blocker.rank ? ` · ${blocker.behind >= 1000 ? 'at least ' : ''}${plural(blocker.behind, 'outcome')} behind it · ${plural(blocker.rarity, 'bit')}` : '';
  return el(isNested ? 'li.card.blocker.waiting' : 'li.card.blocker',
    {click: event => event.target.closest('a, button') || !getSelection().isCollapsed || go(selection)},
    el('header', el('span.muted', blocker.rank), link(selection, placeText(blocker)), el('span.name', blocker.function),
       blocker.reason ? el('span.tag.' + blocker.reason, reasons[blocker.reason]) : el('span.tag', 'not examined')),
    excerpt(blocker),
    el('p.muted', `Never ${blocker.never} in ${plural(blocker.inputs, 'input')}${size}`),
    blocker.explanation && el('p', prose(blocker.explanation)),
    blockerFacts(blocker, selection));
}

function blockerIntroduction(list) {
  if (!BLOCKER_LISTS.all.length && list !== 'aside')
    return report.blocker_count ? 'No blockers were asked for.' : 'Nothing blocks this corpus: each branch that it comes to goes every way that it can.';
  return {
    explained: 'Branch sides that no input takes, by their rarity and the code behind them. A search was aimed at each of these.',
    all: `Beyond the first ${count(report.blockers.length)}, reasons come from the code alone. --blockers N explains more.`,
    aside: 'Sides that are proved infeasible, or that only a failed allocation takes.',
  }[list];
}

function blockersTab() {
  const holder = el('ol.blockers'), introduction = el('p.muted');
  const cards = pagedList(holder, blocker => blockerCard(blocker, list));
  const filter = filterBox('blockers', blocker => [blocker.function, blocker.condition, blocker.reason], refilter);
  const which = chooser('Which blockers',
    [['explained', 'Explained'], ['all', 'All'], ['aside', 'Set aside']].map(([name, title]) => [name, `${title} ${count(BLOCKER_LISTS[name].length)}`]),
    null, name => go({list: name}));
  let list = null, current = null;

  function refilter() {
    cards.show(BLOCKER_LISTS[list].filter(filter.keeps));
    filter.report(cards.rows().length, BLOCKER_LISTS[list].length);
  }

  function select(address) {
    const wanted = blockerOfOutcome.get(Number(address.blocker));
    const name = [address.list, ...Object.keys(BLOCKER_LISTS)].find(name =>
      Object.hasOwn(BLOCKER_LISTS, name) && (!wanted || BLOCKER_LISTS[name].includes(wanted)));
    if (name !== list) {
      which.press(list = name);
      introduction.textContent = blockerIntroduction(list);
      refilter();
    }
    cards.mark(current = wanted ?? cards.rows()[0]);
    return current ? {
      place: current, span: current.span,
      remark: [current.condition && el('code', current.condition), ` is never ${current.never}`, current.reason && `: ${reasons[current.reason]}`],
    } : {};
  }

  function move(step) {
    const next = cards.rows()[cards.rows().indexOf(current) + step];
    if (next) go({list, blocker: next.outcome}, true);
  }
  return {
    element: el('div', el('div.controls.pinned', filter.input, which), introduction, filter.status, holder, cards.more),
    select,
    keys: {ArrowDown: () => move(1), ArrowUp: () => move(-1)},
  };
}
