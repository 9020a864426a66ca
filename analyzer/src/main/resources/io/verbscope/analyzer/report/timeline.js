// The timeline: a lane for each side's states, requests and packets, with the findings marked.

const LANE_HEIGHTS = { marks: 40, heading: 22, states: 20, traffic: 40, packets: 26 };
const MOST_SINGLE_BARS = 400;
const BAR_ROWS = 8;
const FLAG_HEIGHT = 17;
const RATE_PIXELS = 3;
const STATE_COLOURS = { RTS: 'ready', open: 'ready', ERR: 'broken', failed: 'broken' };

/** The cells of a series, as objects. */
function cellsOf(traffic) {
  return traffic.from.map((from, i) => ({
    from,
    until: from + traffic.span[i],
    end: from + traffic.reach[i],
    count: traffic.count[i],
    failed: traffic.failed[i],
    flushed: traffic.flushed[i],
    unknown: traffic.unknown[i],
    operation: traffic.operations[traffic.operation[i]],
    mean: traffic.mean[i],
    longest: traffic.longest[i],
  }));
}

function lanesOf(detail, row) {
  const lanes = detail.marks.items.length > 0 ? [{ kind: 'marks' }] : [];
  const addTraffic = (kind, label, traffic, side) =>
    traffic && lanes.push({ kind, label, side, cells: cellsOf(traffic) });
  detail.sides.forEach((view, side) => {
    const { title, object } = row.ends[side];
    for (const owner of view.owners) {
      lanes.push({ kind: 'heading', side, text: `${title}  ${owner.name}` });
      lanes.push({ kind: 'states', label: 'state', side, owner });
      addTraffic('traffic', owner.ucx ? 'requests' : 'sends', owner.sends, side);
      addTraffic('traffic', 'receives', owner.receives, side);
    }
    if (view.owners.length === 0 && view.packets) {
      lanes.push({ kind: 'heading', side, text: `${title}  ${object}` });
    }
    addTraffic('packets', 'packets sent', view.packets, side);
  });
  let top = 0;
  for (const lane of lanes) {
    lane.top = top;
    lane.height = LANE_HEIGHTS[lane.kind];
    top += lane.height;
  }
  return lanes;
}

function timeline(group, detail, row) {
  const lanes = lanesOf(detail, row);
  const drawers = { states: drawStates, traffic: drawTraffic, packets: drawTraffic, heading: drawHeading };
  return group.add({
    height: lanes.reduce((sum, lane) => sum + lane.height, 46),
    data: [group.whole, [0, 1]],
    series: [{}, { paths: () => null, points: { show: false } }],
    yScale: { range: [0, 1] },
    yAxis: { values: () => [], grid: { show: false } },
    under: canvas => drawBandsBySide(canvas, detail, lanes),
    over(canvas) {
      for (const lane of lanes) {
        drawLabel(canvas, lane);
        drawers[lane.kind]?.(canvas, lane);
      }
      drawMarks(canvas, detail);
      drawFlags(canvas, detail);
    },
    describe: pointer => [
      ...describeLane(lanes.find(lane => pointer.top < lane.top + lane.height), pointer, detail),
      ...describeBands(detail, row, pointer),
    ],
  });
}

function drawLabel({ ctx }, lane) {
  ctx.fillStyle = themeColour('faint');
  ctx.textAlign = 'right';
  ctx.fillText(lane.label ?? '', -10, lane.top + lane.height / 2);
  ctx.textAlign = 'left';
}

function drawHeading({ ctx, width }, lane) {
  const left = 8 - AXIS_WIDTH;
  ctx.fillStyle = themeColour('line');
  ctx.fillRect(left, lane.top + 1, width - left, 1);
  ctx.fillStyle = themeColour(`side${lane.side}`);
  ctx.font = chartFont(600);
  ctx.fillText(shortened(lane.text, 90), left, lane.top + 13);
  ctx.font = chartFont();
}

function stretchesOf(owner) {
  const states = owner.states.items;
  return states.map((state, i) => ({
    ...state,
    until: states[i + 1]?.time ?? Math.max(state.time, owner.until),
  }));
}

function drawStates(canvas, lane) {
  const { ctx } = canvas;
  for (const { time, until, name } of stretchesOf(lane.owner)) {
    const colour = themeColour(STATE_COLOURS[name] ?? 'idle');
    const edges = canvas.box(time, until, lane.top + 2, lane.height - 4, colour);
    if (edges) {
      canvas.box(time, time, lane.top + 2, lane.height - 4, themeColour('faint'));
    }
    if (edges && edges[1] - edges[0] > ctx.measureText(name).width + 10) {
      ctx.fillStyle = themeColour('text');
      ctx.fillText(name, edges[0] + 5, lane.top + lane.height / 2 + 0.5);
    }
  }
}

/** A bar for each request while they can be told apart, and else their rate. */
function drawTraffic(canvas, lane) {
  const visible = lane.cells.filter(cell => canvas.xOf(cell.end) >= 0 && canvas.xOf(cell.from) <= canvas.width);
  // A few requests that were posted together, as a chain is, look like one.
  const isBar = ({ from, until, end, count }) =>
    count <= BAR_ROWS && (canvas.xOf(until) - canvas.xOf(from) < 1 || (until - from) * 4 < end - from);
  if (visible.length <= MOST_SINGLE_BARS && visible.every(isBar)) {
    drawBars(canvas, lane, visible);
  } else {
    drawRate(canvas, lane, visible);
  }
}

function colourOfCell(cell, side) {
  if (cell.failed > 0) {
    return 'error';
  }
  return cell.flushed > 0 ? 'flushed' : cell.unknown === cell.count ? 'unknown' : `side${side}`;
}

function drawBars(canvas, lane, cells) {
  const ends = [];
  const rows = cells.map(cell => {
    const free = lane.kind === 'packets' ? 0 : ends.findIndex(end => end < cell.from);
    const row = free >= 0 ? free : ends.length < BAR_ROWS ? ends.length : ends.indexOf(Math.min(...ends));
    ends[row] = cell.end;
    return row;
  });
  const pitch = Math.min(16, (lane.height - 6) / ends.length);
  const top = lane.top + (lane.height - pitch * ends.length) / 2;
  // Failures go on top.
  for (const failures of [false, true]) {
    cells.forEach((cell, i) => {
      if (cell.failed > 0 === failures) {
        const colour = themeColour(colourOfCell(cell, lane.side));
        canvas.box(cell.from, cell.end, top + rows[i] * pitch, pitch - 1, colour, 2);
      }
    });
  }
}

function drawRate(canvas, lane, cells) {
  const { ctx, xOf } = canvas;
  const columns = new Array(Math.ceil(canvas.width / RATE_PIXELS)).fill(0);
  cells.forEach((cell, i) => {
    // Evenly spread, a cell's last request is followed by one more interval.
    const interval = cell.count > 1 ? (cell.until - cell.from) / (cell.count - 1) : 0;
    const left = xOf(cell.from) / RATE_PIXELS;
    const right = Math.max(left + 1e-6, xOf(Math.min(cell.until + interval, cells[i + 1]?.from ?? cell.until)) / RATE_PIXELS);
    for (let x = Math.max(0, Math.floor(left)); x < Math.min(columns.length, right); x++) {
      columns[x] += cell.count * (Math.min(right, x + 1) - Math.max(left, x)) / (right - left);
    }
  });
  const most = Math.max(...columns);
  const room = lane.height - 6;
  ctx.fillStyle = themeColour(`side${lane.side}`);
  ctx.globalAlpha = 0.65;
  ctx.beginPath();
  columns.forEach((amount, x) => {
    const height = amount > 0 ? Math.max(1, room * amount / most) : 0;
    ctx.rect(x * RATE_PIXELS, lane.top + 3 + room - height, RATE_PIXELS, height);
  });
  ctx.fill();
  ctx.globalAlpha = 1;
  const perSecond = most / (RATE_PIXELS * canvas.nanosPerPixel) * 1e9;
  if (lane.kind === 'traffic' && most > 0) {
    drawLabel(canvas, { ...lane, top: lane.top + 13, label: `up to ${inUnits(perSecond, RATE_UNITS)}` });
  }
  for (const fate of ['flushed', 'failed']) {
    for (const cell of cells.filter(each => each[fate] > 0)) {
      canvas.box(cell.from, cell.end, lane.top + 3, room, themeColour(colourOfCell(cell, lane.side)), 2);
    }
  }
}

/** A cap keeps a short one visible. */
function drawBand(canvas, band, top, height) {
  const colour = themeColour(band.kind);
  canvas.box(band.from, band.until, top, height, colour, 2);
  canvas.box(band.from, band.until, top, 3, colour.slice(0, '#rrggbb'.length), 3);
}

function drawBands(canvas, detail) {
  detail.sides.flatMap(side => side.bands.items).forEach(band => drawBand(canvas, band, 0, canvas.height));
}

function drawBandsBySide(canvas, detail, lanes) {
  detail.sides.forEach((view, side) => {
    const own = lanes.filter(lane => lane.side === side);
    const height = own.reduce((sum, lane) => sum + lane.height, 0);
    if (height > 0) {
      view.bands.items.forEach(band => drawBand(canvas, band, own[0].top + 2, height - 2));
    }
  });
}

function drawMarks(canvas, detail) {
  for (const mark of detail.marks.items) {
    canvas.box(mark.time, mark.time, 0, canvas.height, themeColour(mark.severity), 1.5);
  }
}

/** Names the findings, and numbers the evidence. */
function drawFlags({ ctx, xOf, width }, detail) {
  const flag = (left, top, size, text, colour, radius) => {
    ctx.fillStyle = themeColour(colour);
    ctx.beginPath();
    ctx.roundRect(left, top, size, FLAG_HEIGHT, radius);
    ctx.fill();
    ctx.fillStyle = themeColour('card');
    ctx.fillText(text, left + size / 2, top + 9);
  };
  const isVisible = ({ time }) => xOf(time) >= 0 && xOf(time) <= width;
  ctx.font = chartFont(600);
  ctx.textAlign = 'center';
  // The first finding is drawn last, on top.
  for (const mark of detail.marks.items.filter(isVisible).reverse()) {
    const size = ctx.measureText(mark.kind).width + 14;
    const x = xOf(mark.time);
    flag(x + size > width + 20 ? x - size + 1.5 : x, 0, size, mark.kind, mark.severity, 3);
  }
  for (const { x, numbers } of clustersOf(detail.ladder.filter(line => line.evidence && isVisible(line)), xOf)) {
    const text = numbers.join(' ');
    const size = Math.max(FLAG_HEIGHT, ctx.measureText(text).width + 9);
    flag(Math.min(x - size / 2, width + 22 - size), FLAG_HEIGHT + 3, size, text, 'text', 9);
  }
}

/** Evidence that is too close to tell apart shares one badge. */
function clustersOf(lines, xOf) {
  const clusters = [];
  for (const line of lines) {
    const last = clusters.at(-1);
    if (last && xOf(line.time) - last.x < FLAG_HEIGHT + 6 * last.numbers.length) {
      last.numbers.push(line.evidence);
      last.x = (last.first + xOf(line.time)) / 2;
    } else {
      clusters.push({ first: xOf(line.time), x: xOf(line.time), numbers: [line.evidence] });
    }
  }
  return clusters;
}

function describeLane(lane, { time, slack }, detail) {
  const isAt = (from, until) => from - slack <= time && time <= until + slack;
  if (lane?.kind === 'marks') {
    return detail.ladder.filter(line => line.evidence && isAt(line.time - 2 * slack, line.time + 2 * slack))
      .map(line => `${line.evidence}. ${line.note}`);
  }
  if (lane?.kind === 'states') {
    return stretchesOf(lane.owner).filter(state => isAt(state.time, state.until))
      .map(state => `${state.name} for ${duration(state.until - state.time)}`);
  }
  const near = (lane?.cells ?? []).filter(cell => isAt(cell.from, cell.end));
  near.sort((a, b) => b.failed - a.failed || Math.abs(a.from - time) - Math.abs(b.from - time));
  return near.slice(0, 4).map(cell => describeCell(cell, lane.kind === 'packets'));
}

function describeCell(cell, arePackets) {
  const name = cell.operation ?? (arePackets ? 'packets' : 'requests');
  const span = cell.until > cell.from ? ` within ${duration(cell.until - cell.from)}` : '';
  const amount = (number, what) => number > 0 && (cell.count === 1 ? what : `${figure(number)} ${what}`);
  return [
    cell.count === 1 ? name : `${figure(cell.count)} × ${name}${span}`,
    cell.count === 1 && cell.end > cell.from && `ended after ${duration(cell.end - cell.from)}`,
    amount(cell.failed, arePackets ? 'NAK' : 'failed'),
    amount(cell.flushed, 'flushed or cancelled'),
    amount(cell.unknown, 'with no completion seen'),
  ].filter(Boolean).join(', ');
}

function describeBands(detail, row, { time, slack }) {
  return detail.sides.flatMap((side, i) => side.bands.items
    .filter(band => band.from - slack <= time && time <= band.until + slack)
    .slice(0, 2)
    .map(band => `${row.ends[i].title}: ${band.name}, ${duration(band.until - band.from)}`));
}
