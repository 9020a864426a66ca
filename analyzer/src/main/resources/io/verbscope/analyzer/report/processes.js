// Resources and the host snapshot, for one process at a time.

const AMOUNT_COLOURS = ['side0', 'side1', 'third', 'fourth'];
const MOST_TABS = 5;
const BINDING_FRAME = /^(io\.verbscope\.verbs|org\.openucx|com\.ibm\.disni|java|jdk)\./;

class ProcessBrowser {
  constructor({ processes }) {
    this.part = processes;
    this.chosen = 0;
    this.resources = html('div');
    this.host = html('div');
  }

  choose(index = this.chosen) {
    const sheet = this.part.items[index];
    this.chosen = index;
    this.group?.destroy();
    this.group = new ChartGroup(sheet.clock, 0, sheet.until);
    this.resources.replaceChildren(html('div', this.chooser(), resourceCards(sheet, this.group)));
    this.host.replaceChildren(html('div', this.chooser(), snapshotCard(sheet)));
    this.group.fit();
  }

  chooser() {
    const sheets = this.part.items;
    const tab = (sheet, i) => button(i === this.chosen ? 'tab.chosen' : 'tab', shortened(sheet.title), () => this.choose(i));
    const option = (sheet, i) => html('option', { selected: i === this.chosen }, sheet.title);
    return [
      html('div.tabs', sheets.length <= MOST_TABS ? sheets.map(tab)
        : html('select', { 'aria-label': 'Process', change: event => this.choose(event.target.selectedIndex) }, sheets.map(option))),
      leftOut(this.part, 'recording', '--host chooses others.'),
    ];
  }
}

function resourceCards(sheet, group) {
  const { until, counts, pinnedBytes, origins } = sheet;
  const levels = counts.map(({ name, level }, i) =>
    ({ colour: AMOUNT_COLOURS[i], label: name, level, until, dashed: i % 2 === 1 }));
  const memory = { colour: 'side0', label: 'by its regions', level: pinnedBytes, until };
  const width = Math.max(1, pinnedBytes?.width ?? 1, ...counts.map(({ level }) => level.width));
  const originRow = origin => [
    html('code', origin.call), figure(origin.created), figure(origin.alive), originStack(origin.stack),
  ];
  return [
    card(sheet.title,
      note(sheet.facts, levels.length > 0 && ' Time counts from its first record.'),
      html('div.pair',
        levels.length > 0 && levelPlot(group, 'Live objects', levels),
        pinnedBytes && levelPlot(group, 'Pinned memory', [memory],
          { format: bytes, incrs: Array.from({ length: 64 }, (_, power) => 2 ** power) })),
      group.tooltip,
      width > 1 && html('p.note.left-out', `For size, these show the peaks of stretches of up to ${duration(width)}.`),
      origins.items.length > 0 && html('div.origins',
        html('h4', 'Objects by where they were created'),
        table(['Call', '#Created', '#Alive at the end', 'Stack'], origins.items.map(originRow))),
      leftOut(origins, 'stack'),
      sheet.resources.map(part => textTable(part, '“verbscope trace” lists them all.'))),
  ];
}

/** The application's own frame, with the whole stack behind a click. */
function originStack(part) {
  const own = part.items.find(frame => !BINDING_FRAME.test(frame)) ?? part.items[0];
  return own && html('details.stack', html('summary', own), stack(part, Infinity), leftOut(part, 'frame'));
}

function snapshotCard(sheet) {
  return card(`Host ${sheet.host}, as this process saw it`,
    sheet.snapshot.length === 0 && note('This recording has no snapshot of its host.'),
    html('div.snapshot', sheet.snapshot.map(part => textTable(part, '“verbscope events” lists them all.'))));
}

function textTable({ title, headings, rows }, where) {
  return html('div.text-table', html('h4', title), table(headings, rows.items), leftOut(rows, 'row', where));
}
