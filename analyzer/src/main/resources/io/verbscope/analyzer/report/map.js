// The map: processes in frames by host, in two columns, with their connections between them.

const MAP = { width: 1000, nodeWidth: 290, nodeHeight: 50, gap: 8, pad: 12, heading: 28 };
const MOST_LABELLED_LINKS = 8;
const LONGEST_NODE_TEXT = 34;

function hostMap(map, browser) {
  const nodes = map.nodes.map(node => ({ ...node }));
  const links = map.links.map(link => ({ ...link, from: nodes[link.from], to: nodes[link.to] }));
  const hosts = new Set(nodes.map(node => node.host));
  const isOneHost = hosts.size === 1 && !hosts.has(undefined);
  const frames = framesOf(nodes, isOneHost);
  chooseColumns(frames, links);
  const height = arrange(frames, isOneHost);
  const drawn = isOneHost
    ? [{ host: nodes[0].host, x: 1, y: 1, width: MAP.width - 2, height: height - 2 }]
    : frames.filter(frame => frame.host !== undefined);
  const labelled = links.length <= MOST_LABELLED_LINKS;
  return [
    svg('svg.map', { viewBox: `0 0 ${MAP.width} ${height}`, role: 'img', 'aria-label': 'Hosts and connections' },
      drawn.map(hostFrame),
      // The most urgent link is drawn last, on top.
      links.slice().reverse().map(link => linkShape(link, labelled, browser)),
      nodes.map(nodeShape)),
    leftOut({ leftOut: map.nodesLeftOut }, 'node', 'Those with findings are on the map.'),
  ];
}

/** What moves as one: a host's processes. If there is just one host, each process does. */
function framesOf(nodes, isOneHost) {
  const frames = new Map();
  for (const node of nodes) {
    const key = isOneHost || node.host === undefined ? node : node.host;
    if (!frames.has(key)) {
      frames.set(key, { host: isOneHost ? undefined : node.host, nodes: [] });
    }
    node.frame = frames.get(key);
    node.frame.nodes.push(node);
  }
  return [...frames.values()];
}

/** Each frame goes opposite most of the peers that are placed, or else into the shorter column. */
function chooseColumns(frames, links) {
  const sizes = [0, 0];
  for (const frame of frames) {
    const peers = links
      .filter(link => link.from.frame === frame || link.to.frame === frame)
      .map(link => (link.from.frame === frame ? link.to : link.from).frame.column);
    const [left, right] = [0, 1].map(column => peers.filter(peer => peer === column).length);
    frame.column = Number(left === right ? sizes[0] > sizes[1] : left > right);
    sizes[frame.column] += frame.nodes.length;
  }
}

/** Gives frames and nodes their places, and returns the height of the map. */
function arrange(frames, isOneHost) {
  const top = isOneHost ? MAP.heading : 1;
  const columns = [0, 1].map(column => frames.filter(frame => frame.column === column));
  for (const frame of frames) {
    frame.inset = frame.host === undefined ? 0 : MAP.heading;
    frame.width = MAP.nodeWidth + 2 * MAP.pad;
    frame.height = frame.inset + frame.nodes.length * (MAP.nodeHeight + MAP.gap) + (frame.inset && MAP.pad - MAP.gap);
  }
  const heights = columns.map(column => column.reduce((sum, frame) => sum + frame.height + MAP.gap, -MAP.gap));
  const tallest = Math.max(...heights);
  columns.forEach((column, index) => {
    let y = top + (tallest - heights[index]) / 2;
    for (const frame of column) {
      frame.x = index === 0 ? 1 : MAP.width - frame.width - 1;
      frame.y = y;
      frame.nodes.forEach((node, row) => {
        node.x = frame.x + MAP.pad;
        node.y = y + frame.inset + row * (MAP.nodeHeight + MAP.gap);
      });
      y += frame.height + MAP.gap;
    }
  });
  return top + tallest + (isOneHost ? MAP.pad - MAP.gap : 1) + 1;
}

function shortened(text, most = LONGEST_NODE_TEXT) {
  const characters = [...text];
  return characters.length <= most ? text : `${characters.slice(0, most - 1).join('')}…`;
}

function hostFrame({ host, x, y, width, height }) {
  return svg('g.host',
    svg('title', host),
    svg('rect', { x, y, width, height, rx: 8 }),
    svg('text', { x: x + MAP.pad, y: y + 18 }, shortened(`host ${host}`)));
}

function nodeShape(node) {
  const { x, y } = node;
  const facts = [node.address, node.state].filter(Boolean).join(' · ');
  // A nested drawing clips what is still too wide.
  return svg(node.host === undefined ? 'g.node.unrecorded' : 'g.node',
    svg('title', `${node.title}\n${facts}`),
    svg('rect', { x, y, width: MAP.nodeWidth, height: MAP.nodeHeight, rx: 6 }),
    svg('svg', { x: x + 12, y, width: MAP.nodeWidth - 20, height: MAP.nodeHeight },
      svg('text.name', { y: 21 }, shortened(node.title)),
      svg('text.facts', { y: 39 }, shortened(facts, 44))));
}

function linkShape(link, labelled, browser) {
  const inward = node => (node.frame.column === 0 ? 1 : -1);
  const port = node => [node.x + (inward(node) > 0 ? MAP.nodeWidth : 0), node.y + MAP.nodeHeight / 2];
  const spread = link.from === link.to ? 14 : 0;
  const [[x1, y1], [x2, y2]] = [port(link.from), port(link.to)];
  const crosses = x1 !== x2;
  const pull = crosses ? Math.abs(x2 - x1) / 2 : 130;
  const path = `M${x1},${y1 - spread} C${x1 + inward(link.from) * pull},${y1 - 2 * spread}`
    + ` ${x2 + inward(link.to) * pull},${y2 + 2 * spread} ${x2},${y2 + spread}`;
  const amount = link.connections === 1 ? link.transport : count(link.connections, 'connection');
  const share = link.connections > 1 ? ` on ${figure(link.troubled)}` : '';
  const label = link.finding ? `${amount} · ${link.finding}${share}` : amount;
  const middle = crosses ? (x1 + x2) / 2 : x1 + inward(link.from) * (pull * 0.75 + 8);
  const anchor = crosses ? 'middle' : inward(link.from) > 0 ? 'start' : 'end';
  return svg(`g.link.${link.severity ?? 'fine'}`, { click: () => browser.jumpTo(link.first) },
    svg('title', label),
    svg('path.target', { d: path }),
    svg('path', { d: path, 'stroke-width': 2 + Math.log10(link.connections) }),
    labelled && svg('text', { x: middle, y: (y1 + y2) / 2 + (crosses ? -9 : 4), 'text-anchor': anchor }, label));
}
