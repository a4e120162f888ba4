// What a root cause opens to: its link, its chain of effects, and the evidence for each.

const incidentRows = new Map();

function drawEvidence(evidence) {
  return evidence.map(([device, source, time, lines]) =>
    el(
      "figure.evidence",
      el("figcaption", el("b", device), " ", el("code", source), " ", el("span.quiet", time)),
      lines.map(([number, text]) => el("div", el("span.line-number", number), el("code", text))),
    ),
  );
}

function drawChain({ chain: [cause, ...effects], more }) {
  const line = (step, name) => [badge(step.severity, name), el("b", step.place), el("span", step.summary)];
  const effect = (step) =>
    onDemand(el("details.effect", el("summary.step", line(step, say(`severities.${step.severity}`)))), () =>
      drawEvidence(step.evidence),
    );
  return el(
    "div.chain",
    el("div.step", line(cause, say(cause.severity === "info" ? "incident.finding" : "incident.cause"))),
    drawEvidence(cause.evidence),
    effects.length > 0 && [
      el("p.arrow", "↓ ", say("incident.effects", { count: effects.length + more })),
      el("div.effects", effects.map(effect), more > 0 && el("p.quiet", say("page.more_in_json", { count: more }))),
    ],
  );
}

function drawIncident(row) {
  const incident = stored("incidents")[row.dataset.number - 1];
  const trends = trendsAt(incident.ends);
  const printIt = () =>
    printOnly([find(".masthead p"), find(".notice"), row].filter(Boolean).map((node) => node.cloneNode(true)));
  return [
    incident.link && [el("h3", say("incident.link")), drawLink(linkAt(incident.link.index), incident.link)],
    trends.length > 0 && [el("h3", say("trend.title")), el("div.charts", trends.map(drawTrend))],
    el("h3", say("incident.chain")),
    drawChain(incident),
    el("div.heading", facts(incident.facts), button(say("incident.print"), printIt)),
  ];
}

/** One line that leads to an incident. */
function mention(number) {
  const { state, chain } = stored("incidents")[number - 1];
  const link = el("a", { href: `#incident-${number}` }, `#${number} ${chain[0].place}`);
  return el("p.mention", badge(state, say(`states.${state}`)), " ", link, " · ", chain[0].summary);
}

function showIncident(hash) {
  const reveal = incidentRows.get(hash);
  if (!reveal) return;
  find("#device").close();
  const row = reveal();
  row.closest("#notes")?.setAttribute("open", "");
  row.unfold();
  row.scrollIntoView();
  find("summary", row).focus({ preventScroll: true });
}

function startIncidents() {
  for (const section of findAll("#faults, #waived, #notes")) {
    const rows = findAll(".incident", section).map((row) => onDemand(row, () => drawIncident(row)));
    const detail = (row) => stored("incidents")[row.dataset.number - 1];
    const list = pagedList(find(".rows", section), rows, {
      draw: (row) => row,
      page: 25,
      printsAll: section.id !== "notes",
      tools: find(".tools", section),
      textOf: (row) => {
        const steps = detail(row).chain.flatMap((step) => [step.place, step.summary]);
        return [find("summary", row).textContent, ...Object.values(detail(row).facts), ...steps].join(" ");
      },
      kindOf: (row) => detail(row).state,
    });
    for (const row of rows) incidentRows.set(`#${row.id}`, () => list.reveal(row));
  }
  document.addEventListener("click", (event) => showIncident(event.target.closest("a")?.hash));
  window.addEventListener("hashchange", () => showIncident(location.hash));
  showIncident(location.hash);
}
