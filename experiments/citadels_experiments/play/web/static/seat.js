"use strict";
// One seat's page: keeps up with the server, and sends it the moves.

const API = `/api${location.pathname}`;
const RETRY_SECONDS = 1;
const UNEVENTFUL = ["silence", "pack", "face_down", "deal"];

let drawing, dock;
let state = null; // the server's latest reply
let before = null; // the scene at this seat's last move, for marking what has changed since
let advice = null;
const log = [];
let watching = new AbortController();

const isBusy = () => byId("dock").ariaBusy === "true";
const complain = (message) => put("problem", message && capital(message));

// Drawing

// What a click on a character, seat or district of the table does, if it is one of the choices.
function offer({ character, seat, district, coin }) {
  const choice = state.decision?.choices.find((choice) =>
    character ? choice.card === character && !choice.action.startsWith("use ")
    : district ? choice.city === seat && choice.card === district && choice.coin === coin
    : choice.seat === seat);
  return choice && ((event) => actions.choose(choice.action, event));
}

function drawDock() {
  const alerts = log.slice(state.news).filter(([, , , alert]) => alert).map(([, text]) => text);
  dock.draw(state, [...state.notices, ...alerts.slice(-3)], advice);
}

function drawLog(added) {
  const lines = byId("log");
  lines.append(...added.map((line) => logLine(line, line[3] && "alert")));
  for (const line of lines.querySelectorAll(".now")) line.classList.remove("now");
  for (const line of [...lines.children].slice(state.news)) line.classList.add("now");
  const news = log.slice(state.news).filter(([kind]) => !UNEVENTFUL.includes(kind));
  put("recap", news.map((line) => logLine(line, line[3] && "alert")));
  for (const list of [lines, byId("recap")]) list.scrollTop = list.scrollHeight;
  put("spoken", [...added.filter(([kind]) => !UNEVENTFUL.includes(kind)).slice(-12).map(([, text]) => text), dock.heading(state)].join(" "));
}

function show(reply) {
  if (reply.version === state?.version) return;
  const added = reply.log.slice(log.length - reply.log_start);
  const isNewDecision = reply.decision && (!state?.decision || reply.ticket !== state.ticket);
  log.push(...added);
  if (reply.ticket !== state?.ticket) advice = null;
  state = reply;
  const { table } = state.scene;
  drawing.draw(state.scene, { offer, before, own: drawing.guide.seat });
  if (isNewDecision) fold(false);
  drawDock();
  drawLog(added);
  if (isNewDecision && !sheetIsOpen()) {
    byId("question").focus({ preventScroll: true });
    byId("choices").scrollTop = 0;
  }
  document.title = state.decision ? "Your move \u00b7 Citadels" : "Citadels";
  rememberTable(location.pathname, { names: drawing.guide.names, status: table.ending?.verdict ?? `Round ${table.round}` });
}

function fold(folded) {
  byId("dock").classList.toggle("folded", folded);
  byId("fold").ariaExpanded = String(!folded);
}

// The server

async function openSeat() {
  drawing = new TableDrawing(await request(`${API}/guide`));
  dock = new Dock(drawing, actions);
  byId("dock").hidden = byId("log-box").hidden = false;
}

// Catch up, and follow the game for as long as it is another seat's move. Then nothing more can happen without us.
async function watch(current = false) {
  watching.abort();
  const { signal } = (watching = new AbortController());
  let hasComplained = false;
  while (!signal.aborted && !(current && (state.decision || state.scene.table.ending))) {
    try {
      if (!drawing) await openSeat();
      // A browser has only a few connections to a server, so a tab in the background does not hold one open.
      const waits = current && !document.hidden;
      show(await request(`${API}?log=${log.length}${waits ? `&after=${state.version}` : ""}`, null, signal));
      if (hasComplained) complain(null);
      hasComplained = false;
      if (current && !waits) await pause(2);
      current = true;
    } catch (error) {
      if (signal.aborted) return;
      const passes = error.status === 0 || error.status >= 500;
      complain(`${error.message}${passes ? " Your game is saved. Trying again\u2026" : ""}`);
      if (!passes) return;
      [current, hasComplained] = [false, true];
      await pause(RETRY_SECONDS);
    }
  }
}

// The second click of a double click would land on whatever the first one brought up.
async function send(route, body, event) {
  if (isBusy() || event?.detail > 1 || !state.decision) return;
  byId("dock").ariaBusy = "true";
  watching.abort();
  before = state.scene;
  try {
    show(await request(`${API}/${route}`, { ...body, ticket: state.ticket, log: log.length }));
    complain(null);
    watch(true);
  } catch (error) {
    if (error.status !== 0) complain(error.message);
    watch();
  }
  byId("dock").ariaBusy = "false";
}

async function hint() {
  if (advice !== null) return;
  const { ticket } = state;
  advice = "pending";
  drawDock();
  const reply = await request(`${API}/hint`, { ticket }).catch((error) => (ticket === state.ticket ? complain(error.message) : null));
  if (ticket !== state.ticket) return;
  advice = reply ?? null;
  drawDock();
  document.querySelector("#dock .best")?.focus();
}

const actions = {
  choose: (action, event) => send("move", { action }, event),
  back: (event) => send("back", {}, event),
  hint,
  review: () => openReview(API, drawing.guide.seat),
};

// Keys and buttons

function moveFocus(direction) {
  const buttons = ["#choices", "#asking"].flatMap((part) => [...document.querySelectorAll(`${part} [data-action]`)]);
  const at = buttons.indexOf(document.activeElement);
  buttons.at(at < 0 ? Math.min(direction, 0) : (at + direction) % buttons.length)?.focus();
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.altKey || event.metaKey || sheetIsOpen()) return;
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const button = document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key.toUpperCase())}"]`);
  if (direction || button) event.preventDefault();
  if (direction) moveFocus(direction);
  else if (!event.repeat) button?.click();
});

const guests = myTables().find(({ link }) => link === location.pathname)?.guests ?? [];
byId("invite").hidden = guests.length === 0;
byId("invite").addEventListener("click", () => openInvitations(guests));
byId("guide").addEventListener("click", () => state && drawing.openGuide(state.scene.cast));
byId("help").addEventListener("click", () => openSheet("How to play", byId("help-text").content.cloneNode(true)).classList.add("medium"));
byId("fold").addEventListener("click", () => fold(!byId("dock").classList.contains("folded")));
document.addEventListener("visibilitychange", () => isBusy() || watch());
watch();
