// The findings, first cause first.

const FRAMES_SHOWN = 3;

function findingsSection(data, browser) {
  const { findings, reasonsForSilence, warnings } = data;
  return [
    data.filters && html('p.banner', 'Filtered by ', html('code', data.filters), '. ',
      data.filteredFindings > 0 && `That hides ${count(data.filteredFindings, 'finding')}.`),
    findings.items.length === 0 && html('div.card.all-clear', html('h3', data.verdict)),
    findings.items.map((finding, index) => findingCard(finding, index === 0, browser)),
    leftOut(findings, 'finding', '“verbscope diagnose” lists them all.'),
    sentenceCard('No RDMA calls were seen. The likely reasons', reasonsForSilence, 'reason'),
    sentenceCard('Warnings from reading the inputs', warnings, 'warning'),
  ];
}

function sentenceCard(title, part, noun) {
  return part.items.length > 0
    && card(title, html('ul', part.items.map(text => html('li', text))), leftOut(part, noun));
}

function severityChip(severity, text = severity) {
  return html(`span.chip.${severity}`, text);
}

function findingCard(finding, isOpen, browser) {
  const { affected, evidence } = finding;
  const places = affected.items.length + affected.leftOut;
  const first = affected.items[0];
  return html(`details.card.finding.${finding.severity}`, { open: isOpen },
    html('summary',
      severityChip(finding.severity),
      html('span.kind', finding.kind),
      finding.cause && html('span.cause', html('span.faint', 'cause '), finding.cause),
      places > 1 && html('span.chip', `${figure(places)} times`),
      html('span.place', first.name),
      html('span.time', finding.time)),
    html('p.lead', finding.summary),
    html('div.finding-body',
      html('div',
        html('h4', 'Evidence'),
        html('ol.evidence', evidence.items.map(evidenceItem)),
        leftOut(evidence, 'item', '“verbscope diagnose” lists them all.')),
      html('div',
        html('div.advice', html('h4', 'What to change'), html('p', finding.advice)),
        finding.consequences.length > 0
          && [html('h4', 'Consequences'), finding.consequences.map(text => html('p', text))],
        places > 1 && affectedList(affected, browser),
        browser.has(first.connection)
          && button('primary', 'Show it on the timeline', () => browser.jumpTo(first.connection)))));
}

function evidenceItem(item, index) {
  return html('li',
    html('span.badge', String(index + 1)),
    html('div',
      html('div.witness', html('span.time', item.time), ' ', item.witness),
      html('div', item.summary),
      stack(item.stack, FRAMES_SHOWN)));
}

function affectedList(affected, browser) {
  const entry = place => html('li',
    html('span.time', place.time), ' ',
    browser.has(place.connection)
      ? button('link', place.name, () => browser.jumpTo(place.connection))
      : place.name);
  return [
    html('h4', 'Where'),
    html('ul.places', affected.items.map(entry)),
    leftOut(affected, 'place', '“verbscope diagnose --json” lists them all.'),
  ];
}
