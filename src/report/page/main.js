// The frame of the page. The address's fragment names the tab, which is built when first opened.
// A tab is {element, select, keys}. One with `select` has the source beside it: that takes the address,
// and gives what the source pane is to show.
const TABS = [
  {name: 'overview', title: 'Overview', build: overviewTab},
  {name: 'blockers', title: 'Blockers', build: blockersTab},
  {name: 'functions', title: 'Functions', build: functionsTab},
  {name: 'paths', title: 'Paths', build: pathsTab},
  ...report.labels ? [{name: 'labels', title: 'Labels', build: labelsTab}] : [],
  ...report.options?.length ? [{name: 'options', title: 'Options', build: optionsTab}] : [],
  {name: 'inputs', title: 'Inputs', build: inputsTab},
];

const panel = el('div.panel', {tabindex: -1}), main = el('main', panel, source.element);
let openTab = null;

function switchTo(tab) {
  if (openTab) openTab.scrolls = [panel.scrollTop, source.code.scrollTop];
  openTab = tab;
  tab.built ??= tab.build();
  for (const other of TABS) other.link.setAttribute('aria-current', other === tab ? 'page' : 'false');
  panel.replaceChildren(tab.built.element);
  source.element.hidden = !tab.built.select;
  main.className = tab.built.select ? 'split' : '';
  panel.scrollTop = tab.scrolls?.[0] ?? 0;
  panel.focus({preventScroll: true});
}

// A tab's link keeps its last address, so coming back finds it as it was left.
function showAddress() {
  const address = currentAddress(), tab = TABS.find(tab => tab.name === address.tab) ?? TABS[0];
  const scrolls = tab !== openTab && tab.link.hash === location.hash && tab.scrolls;
  if (tab !== openTab) switchTo(tab);
  tab.link.href = fragmentOf({...address, tab: tab.name});
  const view = tab.built.select?.(address);
  if (view) source.show(address.file ? {place: {file: address.file, line: parseInt(address.line) || 1}} : view);
  if (scrolls) [panel.scrollTop, source.code.scrollTop] = scrolls;
}

function onKey(event) {
  if (event.target.matches?.('input, select') || event.ctrlKey || event.metaKey || event.altKey) return;
  const {built} = openTab, isInSource = source.code.contains(event.target);
  const search = panel.querySelector('input');
  const act = TABS[event.key - 1] ? () => TABS[event.key - 1].link.click()
    : event.key === '/' && search ? () => search.focus()
    : (built.select && source.keys[event.key]) || (!isInSource && built.keys?.[event.key]);
  if (!act) return;
  event.preventDefault();
  act();
}

function themeButton() {
  const root = document.documentElement;
  return el('button.small', {
    click: () => {
      const isDark = root.dataset.theme ? root.dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
      root.dataset.theme = isDark ? 'light' : 'dark';
    },
  }, 'Light / dark');
}

TABS.forEach((tab, index) => { tab.link = el('a', {href: '#' + tab.name, title: `Key ${index + 1}`}, tab.title); });
document.title = `Coverage of ${baseName(report.program[0])}`;
document.body.append(
  el('header.top',
    el('h1', el('span.brand', 'byway'), el('span.clipped', {title: report.program.join(' ')}, baseName(report.program[0])),
       el('span.muted', plural(report.inputs, 'input'))),
    el('nav', {'aria-label': 'Parts of the report'}, TABS.map(tab => tab.link)),
    themeButton()),
  main);
addEventListener('hashchange', showAddress);
addEventListener('keydown', onKey);
showAddress();
