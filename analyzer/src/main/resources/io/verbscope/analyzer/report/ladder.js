// The ladder: one side's calls, the packets, and the other side's calls, from top to bottom.

function ladder(detail, row) {
  const lines = detail.ladder;
  const hasPackets = lines.some(line => line.packet);
  const hasCalls = lines.some(line => !line.packet);
  const layout = !hasCalls ? 'only-packets' : hasPackets ? 'with-packets' : 'only-calls';
  const heading = (end, side) => html(`div.end.side${side}`,
    end && [html('b', end.title), ' ', end.object, !end.recorded && hasCalls && html('span.faint', ' · no calls recorded')]);
  const largest = Math.max(...lines.map(line => Math.abs(line.time)));
  const box = html(`div.ladder.${layout}`, { tabindex: 0 },
    html('div.rung.heading',
      html('div.when', 'Time'), heading(row.ends[0], 0), html('div.wire', hasPackets && 'Packets'), heading(row.ends[1], 1)),
    lines.map(line => [
      line.leftOutBefore > 0
        && html('div.skipped', `${figure(line.leftOutBefore)} more left out here`),
      rung(line, detail.clock, largest),
    ]));
  const doubt = lines.some(line => line.unproven) && note(html('b', '≈ '),
    'The clocks do not prove the place of such a line among those of another host or of a capture file. ',
    'It is a best estimate; only the order within one host, or one capture, is certain.');
  return [doubt, box, ladderNote(detail, hasPackets, hasCalls)];
}

function rung(line, clock, largest) {
  const marks = [line.failed && 'failed', line.sign && 'sign', line.evidence && 'cited', line.unproven && 'unproven'];
  const badge = line.evidence && html('span.badge', String(line.evidence));
  const remark = line.note && html('div.remark', line.note);
  const call = side => html(`div.end.side${side}`, !line.packet && line.side === side && [
    html('div.call', badge, html('b', line.title), ' ', html('span.details', line.details), ' ',
      html('span.thread', line.witness)),
    remark,
  ]);
  const direction = ['across', 'rightward', 'leftward'][line.side + 1];
  return html(`div.rung.${marks.filter(Boolean).join('.')}`,
    {
      title: `${timeOfDay(clock, line.time)}  ${line.witness}\n${line.title} ${line.details}`,
      click: event => event.currentTarget.classList.toggle('opened'),
    },
    html('div.when', line.unproven && '≈ ', offset(line.time, 1e3, largest < 1e11 ? 1e6 : 1e9)),
    call(0),
    html('div.wire', line.packet && [
      html(`div.arrow.${direction}`, badge, html('b', line.title), ' ', html('span.details', line.details)),
      remark,
    ]),
    call(1));
}

function ladderNote(detail, hasPackets, hasCalls) {
  const others = detail.packetsOfOtherObservers;
  return note(
    hasCalls && 'A call stands where it began, and a completion where it was polled; a click shows all of it. ',
    hasCalls && 'Calls on other objects show only as evidence. ',
    hasPackets && detail.observer && `Packets are as ${detail.observer} saw them. `,
    others > 0 && `Left out: ${count(others, 'packet')} of other capture points. `,
    !hasPackets && 'No captured packet is known to be of this connection.');
}

/** Puts the failure into the ladder's view, without moving the page. */
function scrollToSign(box) {
  const sign = box?.querySelector('.sign');
  if (sign) {
    box.scrollTop = sign.offsetTop + sign.offsetHeight - box.clientHeight * 0.8;
  }
}
