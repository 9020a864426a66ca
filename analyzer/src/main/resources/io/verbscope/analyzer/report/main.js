// Puts the sections on the page, leaving out those that the inputs have nothing for.

function addSection(id, title, subtitle, ...content) {
  document.querySelector('nav').append(html('a', { href: `#${id}` }, title));
  document.querySelector('main').append(
    html('section', { id }, html('div.section-head', html('h2', title), subtitle && html('p', subtitle)), content));
}

function start(data) {
  const connections = new ConnectionBrowser(data);
  const processes = new ProcessBrowser(data);
  const hasConnections = data.connections.items.length > 0;
  const hasProcesses = data.processes.items.length > 0;
  const first = data.findings.items[0];

  document.title = `${first ? [first.kind, first.cause].filter(Boolean).join(': ') : 'No findings'} – verbscope`;
  document.getElementById('began').textContent = data.began ? `${data.began.slice(0, -11).replace('T', ' ')} UTC` : '';

  addSection('findings', 'Findings', first && `${data.verdict} Times are UTC, by each host’s own clock.`,
    findingsSection(data, connections));
  if (data.map.nodes.length > 0) {
    addSection('map', 'Map', null,
      card(null, hostMap(data.map, connections),
        data.clocks.items.length > 0 && html('div.clocks', data.clocks.items.map(text => note(text))),
        leftOut(data.clocks, 'clock offset')),
      hasConnections && connections.listCard());
  }
  if (hasConnections) {
    addSection('timeline', 'Timeline', null, connections.panel);
    connections.showList();
  }
  if (hasProcesses) {
    addSection('resources', 'Resources', null, processes.resources);
    addSection('host', 'Host', null, processes.host);
  }

  // A canvas does not follow the style sheet by itself.
  const draw = () => {
    if (hasConnections) {
      connections.choose();
    }
    if (hasProcesses) {
      processes.choose();
    }
  };
  draw();
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', draw);
}

start(JSON.parse(document.getElementById('data').textContent));
