// Draws the first rows of a long list into `holder`, and more on request.
function pagedList(holder, drawRow) {
  const PAGE = 200;
  const more = el('button.more', {click: () => drawUpTo(elements.size + 5 * PAGE)});
  const elements = new Map();
  let rows = [], current = null;

  function drawUpTo(end) {
    for (const row of rows.slice(elements.size, end)) {
      elements.set(row, holder.appendChild(drawRow(row)));
      if (row === current) elements.get(row).setAttribute('aria-current', true);
    }
    more.hidden = rows.length <= elements.size;
    more.textContent = `Show more (${count(rows.length - elements.size)} left)`;
  }
  return {
    more,
    rows: () => rows,
    show: wanted => {
      rows = wanted;
      elements.clear();
      holder.replaceChildren();
      drawUpTo(PAGE);
    },
    mark: row => {
      current = row;
      drawUpTo(rows.indexOf(row) + 1);
      markCurrent(holder, elements.get(row));
    },
  };
}

// A table that sorts by any column. A column is {title, cell(row), key(row), text, wide}; `text` ones
// sort upwards at first and numbers downwards, and `wide` ones are left out where there is no room.
function sortableTable(columns, rows, firstColumn) {
  const classes = column => (column.text ? '' : '.number') + (column.wide ? '.wide' : '');
  const body = el('tbody');
  const list = pagedList(body, row => el('tr', columns.map(column => el('td' + classes(column), column.cell(row)))));
  let sorted = firstColumn, upwards = Boolean(columns[firstColumn].text), keep = () => true;

  const heads = columns.map((column, index) => el('th' + classes(column), {scope: 'col', title: column.meaning},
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
    list.show(kept);
    return kept.length;
  }

  draw();
  return {
    element: el('div.table', el('table', el('thead', el('tr', heads)), body), list.more),
    filter: test => { keep = test; return draw(); }, // gives the number of rows that are left
    mark: list.mark,
    rows: list.rows,
  };
}
