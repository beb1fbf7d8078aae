// The address's fragment holds all that is selected, as in #blockers?blocker=12&file=a.c&line=7. So a
// link opens there, and Back retraces. In the script an address is {tab, ...fields}, all of them text.
function currentAddress() {
  const [tab, query] = location.hash.slice(1).split(/\?(.*)/s);
  return {...Object.fromEntries(new URLSearchParams(query)), tab: tab || 'overview'};
}

// Without a tab of its own, an address is within the present one.
function fragmentOf({tab = currentAddress().tab, ...fields}) {
  const query = new URLSearchParams(Object.entries(fields).filter(([, value]) => value !== undefined)).toString();
  return `#${tab}${query && '?'}${query.replaceAll('%2F', '/')}`;
}

// Steps by the arrow keys are `isMinor`: they take the place of the last entry in the history.
function go(address, isMinor = false) {
  const fragment = fragmentOf(address);
  history[isMinor || fragment === location.hash ? 'replaceState' : 'pushState'](null, '', fragment);
  showAddress();
}

function link(address, ...children) {
  return el('a.link', {
    href: fragmentOf(address),
    click: event => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      go(address);
    },
  }, children);
}

// A link to a line, which keeps `selection`. A file that the report does not hold is only named.
function placeLink(place, selection = {}) {
  const title = `${place.file}:${place.line}`;
  return fill(findFile(place.file) ? link({...selection, file: place.file, line: place.line}, placeText(place))
                                   : el('span.name', placeText(place)), {title}, []);
}
