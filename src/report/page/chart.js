// The curve of one measure for each corpus. Shares are kept as log2, as some are too small for a number.
const CHART = {width: 560, height: 230, left: 58, right: 18, top: 12, bottom: 28};

function log2Share(measure, amount) {
  if (measure.kind === 'log2') return amount ?? -Infinity;
  const total = report[measure.name].total;
  return total ? Math.log2(amount / total) : 0;
}

// About four round steps that hold [low, high].
function roundTicks(low, high, least = 0) {
  const rough = Math.max((high - low) / 4, least), unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find(factor => factor * unit >= rough);
  const ticks = [];
  for (let i = Math.floor(low / step); i <= Math.ceil(high / step); i++) ticks.push(i * step);
  return ticks;
}

// An axis is {ticks: [[place, label]], place(value)}, with places from 0 to 1.
function axisOf(ticks, label, transform) {
  const low = ticks[0], span = ticks.at(-1) - low;
  return {
    ticks: ticks.map(tick => [(tick - low) / span, label(tick)]),
    place: value => Math.max(0, (transform(value) - low) / span),
  };
}

function shareAxis(low, high, isLog) {
  const toDecade = log2 => log2 * Math.log10(2) + 2;
  const short = value => `${Number(value.toPrecision(3)).toString().replace(/^0\.0000\d+/, value.toExponential(0))}%`;
  if (!isLog) return axisOf(roundTicks(0, Math.max(100 * 2 ** high, 1e-9)), short, log2 => 100 * 2 ** log2);
  if (low > -16)
    return axisOf(roundTicks(Math.min(toDecade(low), toDecade(high) - 0.5), toDecade(high), 1),
                  decade => short(10 ** decade), toDecade);
  return axisOf(roundTicks(Math.min(low, high - 1), high, 1),
                log2 => log2 ? ['2', svg('tspan', {dy: -5, class: 'raised'}, String(log2).replace('-', '−'))] : '100%',
                log2 => log2);
}

function progressAxis(low, high, field, isLog) {
  const label = field === 'seconds' ? duration : count;
  if (isLog)
    return axisOf(roundTicks(Math.min(Math.log10(low), Math.log10(high) - 0.5), Math.log10(high), 1),
                  decade => label(10 ** decade), Math.log10);
  const unit = field === 'seconds' ? [86400, 3600, 60].find(size => high >= 5 * size) ?? 1 : 1;
  return axisOf(roundTicks(0, high / unit, field === 'inputs' ? 1 : 0), tick => label(tick * unit), value => value / unit);
}

function extent(values, fallback) {
  const finite = values.filter(Number.isFinite);
  return finite.length ? [finite.reduce((a, b) => Math.min(a, b)), finite.reduce((a, b) => Math.max(a, b))] : fallback;
}

function drawChart(measure, view, isLog, readout) {
  const {width, height, left, right, top, bottom} = CHART;
  const curves = report.corpora.map(corpus =>
    corpus.timeline.map(moment => [moment[view.field], log2Share(measure, moment[measure.name])]));
  const points = curves.flat();
  const across = progressAxis(...extent(points.map(point => point[0] || NaN), [1, 1]), view.field, view.isLog);
  const up = shareAxis(...extent(points.map(point => point[1]), [-8, 0]), isLog);
  const x = place => (left + place * (width - left - right)).toFixed(1);
  const y = place => (height - bottom - place * (height - top - bottom)).toFixed(1);

  const cursor = svg('line', {class: 'cursor', y1: y(0), y2: y(1), visibility: 'hidden'});
  const stops = [...new Set(points.map(point => point[0]))].sort((a, b) => a - b);
  let current = stops.length - 1;
  function read(index, showsCursor) {
    current = Math.max(0, Math.min(stops.length - 1, index));
    const at = stops[current] ?? 0;
    fill(cursor, {x1: x(across.place(at)), x2: x(across.place(at)), visibility: showsCursor ? 'visible' : 'hidden'}, []);
    readout.replaceChildren(
      el('span', view.field === 'seconds' ? duration(at) : plural(at, 'input')),
      ...curves.map((curve, corpus) => {
        const log2 = curve.findLast(point => point[0] <= at)?.[1] ?? -Infinity;
        return el(`span.key.series${corpus % 6}`, share(Number.isFinite(log2) ? log2 : null));
      }));
  }
  read(current, false);

  return svg('svg', {
    viewBox: `0 0 ${width} ${height}`, tabindex: 0, role: 'img',
    'aria-label': `${measure.title} by ${view.field}. The arrow keys read off values.`,
    pointermove: event => {
      const box = event.currentTarget.getBoundingClientRect(), at = (event.clientX - box.left) * width / box.width;
      read(stops.findLastIndex(stop => x(across.place(stop)) <= at), true);
    },
    pointerleave: () => read(Infinity, false),
    keydown: event => {
      const step = {ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity}[event.key];
      if (!step) return;
      event.preventDefault();
      read(current + step, true);
    },
  },
  up.ticks.map(([place, label]) => [
    svg('line', {class: 'grid', x1: x(0), x2: x(1), y1: y(place), y2: y(place)}),
    svg('text', {x: left - 8, y: Number(y(place)) + 4, 'text-anchor': 'end'}, label)]),
  across.ticks.map(([place, label]) => svg('text', {x: x(place), y: height - 8, 'text-anchor': place === 1 ? 'end' : 'middle'}, label)),
  curves.map((curve, corpus) => curve.length ? svg('g', {class: `series${corpus % 6}`},
    svg('path', {d: `M${x(across.place(curve[0][0]))} ${y(up.place(curve[0][1]))}` +
                    curve.map(([at, log2]) => `H${x(across.place(at))}V${y(up.place(log2))}`).join('')}),
    svg('circle', {cx: x(across.place(curve.at(-1)[0])), cy: y(up.place(curve.at(-1)[1])), r: 3})) : null),
  cursor);
}

const SCALES = [[false, 'Linear'], [true, 'Log']];

function chartCard(measure, view) {
  const holder = el('div'), readout = el('div.readout');
  let isLog = measure.kind === 'log2';
  const draw = () => holder.replaceChildren(drawChart(measure, view, isLog, readout));
  const scale = chooser(`Scale of ${measure.title}`, SCALES, isLog, value => { isLog = value; draw(); });
  return {draw, element: el('figure.card.chart', el('figcaption', el('h3', measure.title), readout, scale), holder)};
}

function charts() {
  // The files of a corpus that was copied all have about the same time.
  const hasTimes = report.corpora.some(corpus => corpus.timeline.at(-1)?.seconds >= 1);
  const view = {field: hasTimes ? 'seconds' : 'inputs', isLog: false};
  const cards = measures.filter(measure => measure.name !== 'functions').map(measure => chartCard(measure, view));
  const set = name => value => { view[name] = value; cards.forEach(card => card.draw()); };
  cards.forEach(card => card.draw());
  return [
    el('div.controls',
      chooser('Horizontal axis', [['seconds', 'By time'], ['inputs', 'By inputs']], view.field, set('field')),
      chooser('Horizontal scale', SCALES, view.isLog, set('isLog')),
      report.corpora.map((corpus, index) => el(`span.key.series${index % 6}`, corpus.name))),
    el('div.charts', cards.map(card => card.element)),
  ];
}
