// The frame of the page. The address's fragment names the tab, which is built when first opened.
// A tab is {element, start}; one with `start` has the source beside it.
const TABS = [
  {name: 'overview', title: 'Overview', build: overviewTab},
  {name: 'blockers', title: 'Blockers', build: blockersTab},
  {name: 'functions', title: 'Functions', build: functionsTab},
  {name: 'paths', title: 'Paths', build: pathsTab},
  ...report.labels ? [{name: 'labels', title: 'Labels', build: labelsTab}] : [],
  {name: 'inputs', title: 'Inputs', build: inputsTab},
];

const panel = el('div.panel'), main = el('main', panel, source.element);

function openTab() {
  const tab = TABS.find(tab => '#' + tab.name === location.hash) ?? TABS[0];
  tab.built ??= tab.build();
  for (const other of TABS) other.link.setAttribute('aria-current', other === tab ? 'page' : 'false');
  panel.replaceChildren(tab.built.element);
  source.element.hidden = !tab.built.start;
  main.className = tab.built.start ? 'split' : '';
  tab.built.start?.();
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
    el('h1', el('span.brand', 'byway'), el('span', {title: report.program.join(' ')}, baseName(report.program[0])),
       el('span.muted', plural(report.inputs, 'input'))),
    el('nav', {'aria-label': 'Parts of the report'}, TABS.map(tab => tab.link)),
    themeButton()),
  main);
addEventListener('hashchange', openTab);
addEventListener('keydown', event => {
  const isTyping = event.target.matches?.('input, select') || event.ctrlKey || event.metaKey || event.altKey;
  if (!isTyping && TABS[event.key - 1]) location.hash = TABS[event.key - 1].name;
});
openTab();
