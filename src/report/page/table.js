// A table that sorts by any column. A column is {title, cell(row), key(row), text}; `text` ones
// sort upwards at first and numbers downwards. Long tables grow on request.
function sortableTable(columns, rows, firstColumn) {
  const PAGE = 200;
  const body = el('tbody');
  const more = el('button.more', {click: () => { shown += 5 * PAGE; draw(); }});
  let sorted = firstColumn, upwards = Boolean(columns[firstColumn].text), shown = PAGE, keep = () => true;

  const heads = columns.map((column, index) => el(column.text ? 'th' : 'th.number', {scope: 'col'},
    el('button', {
      click: () => {
        upwards = index === sorted ? !upwards : Boolean(column.text);
        sorted = index;
        draw();
      },
    }, column.title)));

  function draw() {
    const key = row => columns[sorted].key(row) ?? -Infinity;
    const kept = rows.filter(keep);
    kept.sort((a, b) => ((key(a) > key(b)) - (key(a) < key(b))) * (upwards ? 1 : -1));
    heads.forEach((head, index) =>
      head.setAttribute('aria-sort', index !== sorted ? 'none' : upwards ? 'ascending' : 'descending'));
    body.replaceChildren(...kept.slice(0, shown).map(row =>
      el('tr', columns.map(column => el(column.text ? 'td' : 'td.number', column.cell(row))))));
    more.hidden = kept.length <= shown;
    more.textContent = `Show more (${count(kept.length - shown)} left)`;
  }

  draw();
  return {
    element: el('div.table', el('table', el('thead', el('tr', heads)), body), more),
    filter: test => { keep = test; draw(); },
  };
}
