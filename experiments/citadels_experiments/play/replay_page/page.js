"use strict";
// Steps through the scenes of a replay.

const data = JSON.parse(byId("data").textContent);
const drawing = new TableDrawing(data);
const LAST = data.steps.length - 1;
const MEASURES = {
  policy: ["probability", (p) => `${(100 * p).toFixed(1)}%`],
  visits: ["visits", String],
  values: ["value", (value) => value.toFixed(3)],
};
const STEP_MILLISECONDS = 600;

let step = 0;
let view = 0; // an index into data.viewers
let timer = null;
let logged = { view: null, steps: 0 }; // what the log holds

const scenesByView = [];
function scenes() {
  scenesByView[view] ??= data.steps.map((views) => {
    const [table, cast, move, log, ...seats] = views[view].map((index) => data.pool[index]);
    return { table, cast, move, log, seats };
  });
  return scenesByView[view];
}

// The side panels

function drawOptions(options) {
  const measures = Object.keys(MEASURES).filter((key) => options.some((option) => key in option));
  const cell = (option, key) => {
    const total = options.reduce((sum, other) => sum + (other[key] ?? 0), 0);
    const bar = key === "values" ? {} : { class: "bar", "--share": `${(100 * (option[key] ?? 0)) / total}%` };
    return html("td", bar, key in option && MEASURES[key][1](option[key]));
  };
  const rows = options.map((option) =>
    html("tr", { class: option.played && "played" }, html("td", {}, option.action), measures.map((key) => cell(option, key))));
  return [
    data.search_source && measures.includes("visits") && html("p", { class: "soft source" }, data.search_source),
    html("table", { class: "figures" }, html("tr", {}, html("th", {}, "choice"), measures.map((key) => html("th", {}, MEASURES[key][0]))), rows),
  ];
}

function drawMove({ move, log, table }) {
  const action = move?.action ?? html("span", { class: "soft" }, "only the outcome is shown");
  put(
    "move",
    move ? html("p", {}, html("b", {}, data.names[move.seat]), ": ", action) : html("p", { class: "soft" }, "The cards are dealt."),
    step === LAST && !table.ending && html("p", { class: "soft" }, "The recording stops here."),
    (move?.remarks ?? []).map((remark) => html("p", { class: "soft" }, remark)),
    move?.options?.length > 0 && drawOptions(move.options),
    html("ol", { class: "log" }, log.map((line) => logLine(line, "now"))),
  );
}

// The log holds the whole game so far, so a step forward only adds to it.
function drawLog() {
  const log = byId("log");
  if (logged.view !== view || logged.steps > step) {
    log.replaceChildren();
    logged = { view, steps: 0 };
  }
  for (const line of log.querySelectorAll(".now")) line.classList.remove("now");
  for (; logged.steps <= step; logged.steps++) {
    log.append(...scenes()[logged.steps].log.map((line) => logLine(line, logged.steps === step && "now")));
  }
  log.scrollTop = log.scrollHeight;
}

// A seat cannot know the scores to come, so its chart stops at this step.
function drawChart() {
  const known = data.viewers[view] === null ? scenes() : scenes().slice(0, step + 1);
  const most = known.reduce((best, { seats }) => Math.max(best, ...seats.map((player) => player.score)), 10);
  const tick = 10 * Math.ceil(most / 50);
  const points = Array.from({ length: Math.ceil(most / tick) + 1 }, (_, index) => [index * tick, index * tick]);
  const frame = chartFrame(byId("chart"), LAST, roundTicks(known.map(({ table }) => table.round)), points);
  const lines = data.names.map((name, seat) => {
    const scores = known.map(({ seats }) => seats[seat].score);
    return svg(
      "g", { class: `seat-${seat}` },
      svg("title", {}, name),
      scores.length > step + 1 && svg("polyline", { class: "future", points: frame.line(scores.slice(step), step) }),
      svg("polyline", { points: frame.line(scores.slice(0, step + 1)) }),
      svg("circle", { cx: frame.x(step), cy: frame.y(scores[step]), r: 3 }),
    );
  });
  const cursor = svg("line", { class: "cursor", x1: frame.x(step), x2: frame.x(step), y1: frame.y(0), y2: frame.y(points.at(-1)[0]) });
  put("chart", frame.parts, cursor, lines);
  byId("chart").onclick = (event) => go(frame.valueAt(event.clientX - byId("chart").getBoundingClientRect().left));
}

function draw() {
  byId("slider").value = step;
  byId("viewer").value = view;
  put("step", `step ${step} of ${LAST}`);
  drawing.draw(scenes()[step], { before: scenes()[step - 1] });
  byId("move-box").classList.toggle("noted", scenes().some((other) => other.move?.options?.length));
  drawMove(scenes()[step]);
  drawChart();
  drawLog();
}

// Moving about

// Browsers limit how often a page may rewrite its address, so a held key or a dragged slider leaves that to its end.
let scrubbing = false;

function writeAddress() {
  const seat = data.viewers[view];
  const address = `#step=${step}${seat === null ? "" : `&seat=${seat}`}`;
  if (!scrubbing && address !== location.hash) history.replaceState(null, "", address);
}

function stopScrubbing() {
  if (!scrubbing) return;
  scrubbing = false;
  writeAddress();
}

function openAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  view = Math.max(0, data.viewers.findIndex((seat) => String(seat) === wanted.get("seat")));
  go(Number(wanted.get("step")));
}

function go(to) {
  step = Math.min(Math.max(Math.round(to) || 0, 0), LAST);
  if (step === LAST) play(false);
  draw();
  writeAddress();
}

function jump(direction, kinds) {
  let at = step + direction;
  while (at > 0 && at < LAST && !scenes()[at].log.some(([kind]) => kinds.includes(kind))) at += direction;
  go(at);
}

function look(index) {
  view = index % data.viewers.length;
  go(step);
}

function play(on) {
  clearInterval(timer);
  timer = on ? setInterval(() => go(step + 1), STEP_MILLISECONDS) : null;
  put("play", on ? "Pause" : "Play");
  if (on && step === LAST) go(0);
}

const KEYS = {
  ArrowLeft: (shift) => (shift ? jump(-1, ["round", "reveal"]) : go(step - 1)),
  ArrowRight: (shift) => (shift ? jump(1, ["round", "reveal"]) : go(step + 1)),
  PageUp: () => jump(-1, ["round"]),
  PageDown: () => jump(1, ["round"]),
  Home: () => go(0),
  End: () => go(LAST),
  " ": () => play(!timer),
  v: () => look(view + 1),
  V: () => look(view + 1),
};

// Space presses a control that Tab led to. After a click it plays or pauses, wherever the click left the focus.
let tabbing = false;
document.addEventListener("pointerdown", () => (tabbing = false));
document.addEventListener("keydown", (event) => {
  tabbing ||= event.key === "Tab";
  const pressesControl = event.key === " " && tabbing && event.target.matches("button, select");
  if (!Object.hasOwn(KEYS, event.key) || event.ctrlKey || event.altKey || event.metaKey || pressesControl || sheetIsOpen()) return;
  event.preventDefault();
  if (event.key === " ") event.target.blur?.(); // or Firefox would press the button when the key comes up
  scrubbing = event.repeat;
  KEYS[event.key](event.shiftKey);
});
document.addEventListener("keyup", stopScrubbing);
for (const [id, key] of Object.entries({ first: "Home", back: "ArrowLeft", play: " ", next: "ArrowRight", last: "End" })) {
  byId(id).addEventListener("click", (event) => KEYS[key](event.shiftKey));
}
byId("slider").addEventListener("input", (event) => {
  scrubbing = true;
  go(Number(event.target.value));
});
byId("slider").addEventListener("change", stopScrubbing);
byId("viewer").addEventListener("change", (event) => look(Number(event.target.value)));
byId("guide").addEventListener("click", () => drawing.openGuide(scenes()[step].cast));
window.addEventListener("hashchange", openAddress);
window.addEventListener("resize", drawChart);

byId("return")?.setAttribute("href", location.pathname.replace(/\/replay$/, ""));
byId("slider").max = LAST;
put("viewer", data.viewers.map((seat, value) => html("option", { value }, seat === null ? "all cards" : `what ${data.names[seat]} knows`)));
openAddress();
