// A box that filters rows. Each word must be in one of a row's `texts`. A word with a dot or a slash
// may be in its file's name instead, and FILE:LINE wants a row from `line` to `last_line` of that file.
function filterBox(what, texts, refilter) {
  const words = () => input.value.toLowerCase().split(/\s+/).filter(Boolean);
  const asPlace = word => word.match(/^(.+?):(\d+)(?::\d+)?$/);
  const isFile = (file, name) => `/${file.toLowerCase()}`.endsWith(`/${name}`);

  function matches(row, word) {
    const [, name, line] = asPlace(word) ?? [];
    if (name) return isFile(row.file, name) && row.line <= line && line <= (row.last_line ?? row.line);
    const file = word.includes('/') ? row.file : word.includes('.') ? baseName(row.file) : '';
    return [file, ...texts(row)].some(text => text?.toLowerCase().includes(word));
  }

  function showPlace() {
    const [, name, line] = words().map(asPlace).find(Boolean) ?? [];
    const file = name && files.find(file => isFile(file.name, name));
    if (file) go({...currentAddress(), file: file.name, line});
  }

  const status = el('p.muted.status', {role: 'status'});
  const input = el('input', {
    type: 'search', placeholder: 'Name or file.c:109', 'aria-label': `Filter ${what}`, input: refilter,
    keydown: event => event.key === 'Enter' && showPlace(),
  });
  return {
    input, status,
    keeps: row => words().every(word => matches(row, word)),
    report: (shown, total) => {
      status.textContent = shown === total ? `All ${count(total)} ${what} are listed.`
        : `${count(shown)} of ${count(total)} ${what} are listed; the filter hides ${count(total - shown)}.`;
    },
  };
}
