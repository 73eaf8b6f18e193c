"use strict";
// Draws the scenes of scenes.py. Text reaches the page only as text nodes, never as markup.

const data = JSON.parse(document.getElementById("data").textContent);
const LAST = data.steps.length - 1;
const SEAT_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#c2569a", "#7a9a01", "#6a4fd0", "#222222", "#8c6d4f"];
const SHAPES = { noble: "\u25c6", religious: "\u271a", trade: "\u25cf", military: "\u25b2", unique: "\u2605" };
const MEASURES = {
  policy: ["probability", (p) => `${(100 * p).toFixed(1)}%`],
  visits: ["visits", String],
  values: ["value", (value) => value.toFixed(3)],
};
const FEW_SEATS = 4; // These leave room for the chart under the table.
const STEP_MILLISECONDS = 600;

let step = 0;
let view = 0; // an index into data.viewers
let timer = null;

const byId = (id) => document.getElementById(id);
const cardFacts = (name) => data.cards[name] ?? { title: name, type: null, number: null, text: "" };

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS(byId("chart").namespaceURI, tag), attributes, children);
const put = (id, ...children) => byId(id).replaceChildren(...children.flat().filter(Boolean));

function scene(at) {
  const [table, cast, move, log, ...seats] = data.steps[at][view].map((index) => data.pool[index]);
  return { table, cast, move, log, seats };
}
const allScenes = () => data.steps.map((_, at) => scene(at));
const has = (at, kinds) => scene(at).log.some(([kind]) => kinds.includes(kind));

// Cards and players

const dot = (seat) => html("span", { class: "dot", style: `background: ${SEAT_COLOURS[seat]}` }, seat);
const playerName = (seat) => html("span", { class: "name", title: `Seat ${seat}: ${data.names[seat]}` }, data.names[seat]);
const cardBack = () => html("span", { class: "card back", title: "Hidden", role: "img", "aria-label": "hidden card" });

function district(name, style = "", coins = 0) {
  if (name === null) return cardBack();
  const card = cardFacts(name);
  const title = `${card.title}: ${card.type}${coins ? ", beautified" : ""}. ${card.text}`;
  const cost = card.number && html("b", {}, card.number + coins);
  return html("span", { class: `card ${card.type} ${style}`, title }, html("i", {}, SHAPES[card.type]), card.title, cost);
}

function character([name, revealed]) {
  if (name === null) return cardBack();
  const card = cardFacts(name);
  const title = `${revealed ? "" : "Not revealed. "}${card.text}`;
  return html("span", { class: `card ${card.type ?? ""} ${revealed ? "" : "held secret"}`, title }, card.title);
}

function crown() {
  const shape = svg("path", { d: "M2 15 1 3l5 4 4-6 4 6 5-4-1 12z" }, svg("title", {}, "Crown"));
  return svg("svg", { class: "crown", viewBox: "0 0 20 16", role: "img", "aria-label": "crown" }, shape);
}

function pile(label, ...cards) {
  return html("div", { class: "pile" }, html("span", { class: "soft" }, label), html("div", { class: "row" }, ...cards));
}

function drawSeat(player, seat, table) {
  const lines = Object.entries(player.lines).map(([line, points]) => `${line.replaceAll("_", " ")}: ${points}`);
  const score = html("span", { class: "score", title: lines.join("\n") }, html("b", {}, player.score), " pts");
  const gold = html("span", { class: "gold", title: `${player.gold} gold` }, player.gold);
  const who = html(
    "div", { class: "who" },
    html("div", { class: "top" }, dot(seat), playerName(seat), table.crown === seat && crown(), score),
    html("div", { class: "row" }, gold, player.characters.map(character)),
  );
  const city = pile(
    `City ${player.city.length}`,
    player.city.map(([name, coin]) => district(name, coin ? "beautified" : "", Number(coin))),
    player.museum > 0 && html("span", { class: "soft" }, `${player.museum} under the Museum`),
    player.completed && html("span", { class: "badge" }, player.completed === "first" ? "completed first" : "completed"),
  );
  const hand = pile(
    "Hand",
    player.hand.map((name) => district(name, "held")),
    player.hand.length === 0 && html("span", { class: "soft" }, "empty"),
    player.drawn.length > 0 && html("span", { class: "soft" }, "choosing from"),
    player.drawn.map((name) => district(name, "held secret")),
  );
  const active = seat === (table.actor ?? table.winner);
  return html("li", { class: active ? "active" : "" }, who, html("div", { class: "cards" }, city, hand));
}

function drawCharacter({ name, holder, place, marks }, table) {
  const card = cardFacts(name);
  const out = holder === null && place.startsWith("face");
  return html(
    "li", { class: `${card.type ?? ""} ${out ? "out" : ""} ${table.called === name ? "called" : ""}`, title: card.text },
    html("div", { class: "title" }, card.title),
    holder === null ? html("div", { class: "soft" }, place) : html("div", { class: "holder" }, dot(holder), playerName(holder)),
    html("div", {}, html("span", { class: "rank" }, card.number), html("span", { class: "mark" }, marks.join(", "))),
  );
}

function drawStatus(table) {
  const phase = table.called ? `the ${cardFacts(table.called).title} is called` : "the draft";
  const heading = table.winner === null
    ? [html("strong", {}, `Round ${table.round}`), `: ${phase}`, step === LAST && " (the recording stops here)"]
    : [html("strong", {}, `${data.names[table.winner]} wins`), ` after ${table.round} rounds`];
  const tax = table.tax === null ? "" : `Tax pot ${table.tax} \u00b7 `;
  const deck = html("span", { class: "soft" }, `${tax}Deck ${table.deck}${table.top.length ? ", from the top:" : ""}`);
  put("status", html("div", {}, heading), html("div", { class: "row" }, deck, table.top.map((name) => district(name, "held"))));
}

// The side panels

function drawOptions(options) {
  const measures = Object.keys(MEASURES).filter((key) => options.some((option) => key in option));
  const cell = (option, key) => {
    const total = options.reduce((sum, other) => sum + (other[key] ?? 0), 0);
    const bar = key === "values" ? {} : { class: "bar", style: `--share: ${(100 * (option[key] ?? 0)) / total}%` };
    return html("td", bar, key in option && MEASURES[key][1](option[key]));
  };
  const rows = options.map((option) =>
    html("tr", { class: option.played ? "played" : "" }, html("td", {}, option.action), measures.map((key) => cell(option, key))));
  return html("table", {}, html("tr", {}, html("th", {}, "choice"), measures.map((key) => html("th", {}, MEASURES[key][0]))), rows);
}

function drawMove(move) {
  if (!move) return put("move", html("p", { class: "soft" }, "The cards are dealt."));
  const action = move.action ?? html("span", { class: "soft" }, "only the outcome is shown, in the log");
  put(
    "move",
    html("p", {}, html("b", {}, data.names[move.seat]), ": ", action),
    (move.remarks ?? []).map((remark) => html("p", { class: "soft" }, remark)),
    move.options?.length && drawOptions(move.options),
  );
}

function drawLog() {
  const items = [];
  for (let at = 0; at <= step; at++) {
    if (scene(at).table.round < scene(step).table.round - 1) continue;
    items.push(...scene(at).log.map(([kind, text]) => html("li", { "data-kind": kind, class: at === step ? "now" : "" }, text)));
  }
  put("log", items);
  byId("log").scrollTop = byId("log").scrollHeight;
}

function plotArea() {
  const { width, height } = byId("chart").getBoundingClientRect();
  return { left: 24, right: width - 8, top: 8, bottom: height - 28 };
}

function drawChart(scenes) {
  const area = plotArea();
  const most = scenes.reduce((best, { seats }) => Math.max(best, ...seats.map((player) => player.score)), 10);
  const tick = 10 * Math.ceil(most / 50);
  const top = tick * Math.ceil(most / tick);
  const x = (at) => area.left + ((area.right - area.left) * at) / Math.max(LAST, 1);
  const y = (points) => area.bottom - ((area.bottom - area.top) * points) / top;
  const parts = [svg("text", { x: x(LAST / 2), y: area.bottom + 26, "text-anchor": "middle" }, "round")];
  for (let points = 0; points <= top; points += tick) {
    parts.push(svg("line", { class: "grid", x1: area.left, x2: area.right, y1: y(points), y2: y(points) }));
    parts.push(svg("text", { x: area.left - 4, y: y(points) + 3, "text-anchor": "end" }, points));
  }
  const starts = scenes.map((_, at) => at).filter((at) => at === 0 || scenes[at].table.round !== scenes[at - 1].table.round);
  for (const at of starts.filter((_, index) => index % Math.ceil(starts.length / 14) === 0)) {
    parts.push(svg("line", { class: "grid", x1: x(at), x2: x(at), y1: area.bottom, y2: area.bottom + 4 }));
    parts.push(svg("text", { x: x(at), y: area.bottom + 14, "text-anchor": "middle" }, scenes[at].table.round));
  }
  parts.push(svg("line", { class: "cursor", x1: x(step), x2: x(step), y1: area.top, y2: area.bottom }));
  data.names.forEach((name, seat) => {
    const points = scenes.map(({ seats }, at) => `${x(at).toFixed(1)},${y(seats[seat].score).toFixed(1)}`);
    const stroke = SEAT_COLOURS[seat];
    parts.push(svg("polyline", { class: "future", stroke, points: points.slice(step).join(" ") }));
    parts.push(svg("polyline", { stroke, points: points.slice(0, step + 1).join(" ") }, svg("title", {}, name)));
    parts.push(svg("circle", { cx: x(step), cy: y(scenes[step].seats[seat].score), r: 3, fill: stroke }));
  });
  put("chart", parts);
}

function draw() {
  const scenes = allScenes();
  const { table, cast, move, seats } = scenes[step];
  byId("slider").value = step;
  byId("viewer").value = view;
  put("step", `step ${step} of ${LAST}`);
  drawStatus(table);
  put("cast", cast.map((card) => drawCharacter(card, table)));
  put("seats", seats.map((player, seat) => drawSeat(player, seat, table)));
  byId("move-box").classList.toggle("noted", scenes.some((other) => other.move?.options?.length));
  drawMove(move);
  drawChart(scenes);
  drawLog();
}

// Moving about

function go(to) {
  step = Math.min(Math.max(Math.round(to) || 0, 0), LAST);
  if (step === LAST) play(false);
  draw();
}

function jump(direction, kinds) {
  let at = step + direction;
  while (at > 0 && at < LAST && !has(at, kinds)) at += direction;
  go(at);
}

function look(index) {
  view = index % data.viewers.length;
  draw();
}

function play(on) {
  clearInterval(timer);
  timer = on ? setInterval(() => go(step + 1), STEP_MILLISECONDS) : null;
  put("play", on ? "Pause" : "Play");
  if (on && step === LAST) go(0);
}

function openAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  view = Math.max(0, data.viewers.findIndex((seat) => String(seat) === wanted.get("seat")));
  go(Number(wanted.get("step")));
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

document.addEventListener("keydown", (event) => {
  const pressesControl = event.key === " " && event.target.matches("button, select");
  if (!Object.hasOwn(KEYS, event.key) || event.ctrlKey || event.altKey || event.metaKey || pressesControl) return;
  event.preventDefault();
  KEYS[event.key](event.shiftKey);
});
for (const [id, key] of Object.entries({ first: "Home", back: "ArrowLeft", play: " ", next: "ArrowRight", last: "End" })) {
  byId(id).addEventListener("click", (event) => KEYS[key](event.shiftKey));
}
byId("slider").addEventListener("input", (event) => go(Number(event.target.value)));
byId("viewer").addEventListener("change", (event) => look(Number(event.target.value)));
byId("chart").addEventListener("click", (event) => {
  const area = plotArea();
  const x = event.clientX - byId("chart").getBoundingClientRect().left;
  go((LAST * (x - area.left)) / (area.right - area.left));
});
window.addEventListener("hashchange", openAddress);
window.addEventListener("resize", draw);

if (data.names.length <= FEW_SEATS) byId("seats").after(byId("chart-box"));
byId("slider").max = LAST;
put("viewer", data.viewers.map((seat, value) => html("option", { value }, seat === null ? "all cards" : `what ${data.names[seat]} knows`)));
put(
  "legend",
  Object.entries(SHAPES).map(([type, shape]) => html("span", { class: `card ${type}` }, html("i", {}, shape), type)),
  html("span", { class: "gold" }, "gold"),
  html("span", { class: "card held secret" }, "not revealed"),
  cardBack(),
  "hidden",
);
openAddress();
