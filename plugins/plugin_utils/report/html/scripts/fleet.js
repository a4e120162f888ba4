// The heat map: a box for each rack and a cell for each device, with search and filters.

const STATES = ["critical", "warning", "unchecked", "partial", "affected", "waived", "ok"];
/** A faulty device may also be short of evidence, or due to be drained, and those filters find it too. */
const FILTERS = {
  ...Object.fromEntries(STATES.map((state) => [state, (device) => device.state === state || device.seen === state])),
  drain: (device) => device.drain,
};
const MOST_NAMED_CELLS = 150;
const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

function searchTextOf(device) {
  const serials = [...(device.npus || []).map((npu) => npu[2]), ...portsOf(device.name).map((port) => port.serial)];
  device.text ??= [device.name, device.rack, ...Object.values(device.facts || {}), ...serials].join(" ").toLowerCase();
  return device.text;
}

function groupBy(items, keyOfItem) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(keyOfItem(item))) groups.set(keyOfItem(item), []);
    groups.get(keyOfItem(item)).push(item);
  }
  return [...groups];
}

function drawCell(device) {
  const title = `${device.name}: ${say(`states.${device.state}`)}${device.gap ? ` (${device.gap.reason})` : ""}`;
  const attributes = { type: "button", tabindex: -1, title, "aria-label": title };
  const cell = el(
    `button.cell.${device.state}.${device.gap ? "gap" : ""}`,
    attributes,
    sign(),
    el("span", device.name),
  );
  cell.device = device;
  return cell;
}

function drawRack([name, devices]) {
  const kinds = groupBy(devices, (device) => device.kind).map(([kind, own]) =>
    el(
      `div.shelf.${kind}`,
      el("small", say(`kinds.${kind}`)),
      el(
        "div.cells",
        own.map((device) => (device.cell ??= drawCell(device))),
      ),
    ),
  );
  return el(`div.rack.${name && devices.length <= 80 ? "" : "loose"}`, el("h3", name || say("fleet.no_rack")), kinds);
}

/** The map is one stop for Tab. Left and right go from cell to cell, up and down from rack to rack. */
function moveInMap(event, map) {
  const step = ARROWS[event.key];
  if (!step || !event.target.device) return;
  const isByRack = event.key === "ArrowUp" || event.key === "ArrowDown";
  const stops = findAll(isByRack ? ".rack" : ".cell", map);
  const next = stops[stops.indexOf(isByRack ? event.target.closest(".rack") : event.target) + step];
  if (!next) return;
  const cell = isByRack ? find(".cell", next) : next;
  event.preventDefault();
  event.target.tabIndex = -1;
  cell.tabIndex = 0;
  cell.focus();
}

function startFleet() {
  const devices = stored("devices");
  const [map, input, menu] = [".racks", "input", "select"].map((selector) => find(`#fleet ${selector}`));
  const picked = new Set();

  function show() {
    const words = wordsOf(input);
    const shown = devices.filter(
      (device) =>
        (!picked.size || [...picked].some((name) => FILTERS[name](device))) &&
        (!menu.value || device.kind === menu.value) &&
        (!words.length || hasAll(searchTextOf(device), words)),
    );
    map.classList.toggle("dense", shown.length > MOST_NAMED_CELLS);
    find("#fleet .shapes").hidden = shown.length <= MOST_NAMED_CELLS;
    map.replaceChildren();
    fill(
      map,
      groupBy(shown, (device) => device.rack).map(drawRack),
      !shown.length && el("p.quiet", say("page.no_match")),
    );
    shown.forEach((device, at) => (device.cell.tabIndex = at ? -1 : 0));
    find("#fleet-count").textContent = say("fleet.shown", { shown: shown.length, total: devices.length });
  }

  function filterFor(state) {
    const count = devices.filter(FILTERS[state]).length;
    const swatch = el(`span.cell.${state}.${state === "unchecked" || state === "partial" ? "gap" : ""}`, sign());
    const name = state === "drain" ? say("fleet.drain") : [swatch, say(`states.${state}`)];
    const toggle = button([name, " ", el("b", count)], () => {
      if (!picked.delete(state)) picked.add(state);
      toggle.setAttribute("aria-pressed", picked.has(state));
      show();
    });
    return count > 0 && withAttributes(toggle, { "aria-pressed": false, "data-state": state });
  }

  const note = devices.some((device) => device.gap) && el("span.quiet.small", say("fleet.also_unchecked"));
  fill(find("#fleet .legend"), Object.keys(FILTERS).map(filterFor), note);
  find("#fleet .tools").addEventListener("input", show);
  map.addEventListener("keydown", (event) => moveInMap(event, map));
  map.addEventListener(
    "click",
    (event) => event.target.closest(".cell") && showDevice(event.target.closest(".cell").device),
  );
  find("#device").addEventListener("click", (event) => event.target.id === "device" && event.target.close());
  show();
}
