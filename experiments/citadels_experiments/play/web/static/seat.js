"use strict";
// One seat's page: keeps up with the server, draws what it says, and sends it the moves.

const API = `/api${location.pathname}`;
const RETRY_SECONDS = 1;
const MOST_ALERTS = 3;
const SMALL_SCREEN = matchMedia("(max-width: 900px), (max-height: 500px)"); // as in seat.css

let drawing, playback, review;
let state = null; // the server's latest reply
let before = null; // the scene at this seat's last move, for marking what has changed since
let advice = null; // a hint for this decision, or "pending"
let noticesRead = 0;
let hasWatched = false; // whether the others' moves since then were shown one by one
let lessonIsOver = Promise.resolve();
let watching = new AbortController();

const own = () => drawing.guide.seat;
const isBusy = () => byId("dock").ariaBusy === "true";
const hasFriends = () => state.players.filter(isPerson).length > 1;
const beats = () => (PACES[byId("pace").value] > 0 ? "beats" : "");
const news = () => playback.log.slice(state.news, playback.told);
const seatExtras = () => ({ own: own(), tags: state.players.map((player, seat) => tagOf(player, seat === own())) });

// Drawing

// Returns the lines that are new on the page.
function drawLog(length = playback.told) {
  const lines = byId("log");
  const added = playback.log.slice(lines.children.length, length);
  [...lines.children].slice(length).forEach((line) => line.remove());
  lines.append(...added.map(({ kind, text, seat, hurts }) => logLine([kind, text, seat], hurts && "alert")));
  [...lines.children].forEach((line, at) => line.classList.toggle("now", at >= state.news));
  if (added.length > 0 || review.mistake) lines.scrollTop = lines.scrollHeight;
  return added;
}

function drawPurse({ seats }) {
  const { gold, characters } = seats[own()];
  const roles = characters.map(([name]) => drawing.facts(name).title);
  put("purse", html("span", { class: "gold" }, gold), ` gold${roles.length > 0 ? ` \u00b7 you are the ${listed(roles)}` : ""}`);
}

// While the others play: the character whose turn it is, and this seat's cards.
function onlooker({ table, seats }) {
  const hand = new Choices(drawing, { hand: seats[own()].hand, set_aside: [] });
  const card = table.called && drawing.facts(table.called);
  const called = card && html("p", { class: ["spotlight", card.type] }, emblem(table.called), html("span", {}, html("b", {}, `${card.number}. ${card.title}. `), card.text));
  return [called, hand.hand(SMALL_SCREEN.matches)];
}

function tell(line, scene, earlier) {
  const isKilled = line.kind === "silence" && scene.cast.some(({ name, marks }) => name === line.subject && marks.includes("killed"));
  const isMine = scene.seats[own()].characters.some(([name]) => name === line.subject);
  const heading = isKilled ? `The ${drawing.facts(line.subject).title} was killed, so ${isMine ? "you lose that turn" : "it has no turn"}.` : line.text;
  hasWatched = true;
  byId("table").classList.remove("still");
  drawing.draw(scene, { ...seatExtras(), before: earlier, blows: blowsIn(news(), line) });
  drawPurse(scene);
  drawLog();
  byId("dock").dataset.decision = "";
  const skip = keyed("S", { id: "skip", class: "button", "data-key": "skip", click: (event) => (coverSpot(event), playback.skip()) }, "Skip");
  fillDock({ kind: line.hurts || (isKilled && isMine) ? "blow" : "story", heading, buttons: skip, body: onlooker(scene) });
  (document.querySelector("#seats > .struck") ?? document.querySelector("#seats > .active"))?.scrollIntoView({ block: "nearest" });
  put("spoken", heading);
}

function showDecision(choices, alerts) {
  const { decision } = state;
  const isPending = advice === "pending";
  fillDock({
    kind: "decision", heading: decision.question, aside: decision.consequence, alerts,
    buttons: [
      decision.back && keyed("B", { id: "back", class: "button", click: (event) => send("back", {}, event) }, "Back"),
      decision.choices.length > 1 && keyed("H", { id: "hint", class: ["button", isPending && "thinking"], "data-key": "hint", click: hint }, isPending ? "Thinking" : "Hint"),
      choices.endTurn(),
    ],
    body: [advice && !isPending && hintWords(advice, decision, drawing), choices.body()],
  });
}

function showWaiting(alerts) {
  const { scene, players } = state;
  const actor = players[scene.table.actor];
  const isAwaited = isPerson(actor) && !actor.stand_in;
  fillDock({
    kind: "waiting", heading: isAwaited ? `Waiting for ${actor.name}` : `${actor.name} is thinking`, alerts,
    body: [isAwaited && actor.may_seat_bot && html("ol", { class: "friends" }, friendRow(actor, scene.table.actor, ask)), onlooker(scene)],
  });
}

function showMistake({ scene, lines }) {
  review.showMistake(seatExtras());
  drawPurse(scene);
  drawLog(lines);
}

// Draw the table as it stands.
function settle() {
  const { scene, decision, ticket } = state;
  const dock = byId("dock");
  const kind = decision?.kind ?? (scene.table.ending ? "game_over" : "");
  const isNew = kind && (kind !== dock.dataset.decision || String(ticket) !== dock.dataset.ticket);
  Object.assign(dock.dataset, { decision: kind, ticket });
  if (review.mistake) return showMistake(review.mistake);
  const choices = new Choices(drawing, state, (choice, event) => choose(choices, { action: choice.action, ticket }, event), advice?.level && hintMarks(advice));
  const hurts = news().filter((line) => line.hurts).map((line) => line.text);
  const alerts = present([state.trouble, state.notices.slice(noticesRead), hurts]).slice(-MOST_ALERTS);
  drawing.draw(scene, { ...seatExtras(), offer: choices.offer, before, blows: blowsIn(news(), playback.log.at(-1)) });
  drawPurse(scene);
  if (scene.table.ending) showEnding(state, drawing, { review: () => review.open(), rematch });
  else if (decision) showDecision(choices, alerts);
  else showWaiting(alerts);
  const added = drawLog();
  byId("table").classList.toggle("still", hasWatched || added.length === 0);
  if (!isNew) return;
  fold(false);
  if (hasWatched) byId("seats").children[own()].scrollIntoView({ block: "nearest" });
  byId("choices").scrollTop = dock.scrollTop = 0;
  if (!sheetIsOpen()) byId("question").focus({ preventScroll: true });
  put("spoken", added.slice(-12).map((line) => line.text).join(" "));
}

function drawFriends() {
  byId("friends").hidden = !hasFriends();
  byId("take-over").hidden = !state.players[own()].stand_in || Boolean(state.scene.table.ending);
  if (byId("company")) put("company", friendRows(state.players, own(), ask));
}

function fold(folded) {
  byId("dock").classList.toggle("folded", folded);
  byId("fold").ariaExpanded = String(!folded);
}

// The server

function show(reply) {
  const isSame = (key) => JSON.stringify(reply[key]) === JSON.stringify(state?.[key]);
  if (isSame("version") && isSame("players")) return;
  const isReturning = !state && (reply.ticket > 0 || reply.scene.table.round > 1);
  if (!isSame("ticket")) advice = null;
  state = reply;
  noticesRead = Math.min(noticesRead, state.notices.length);
  drawing.guide.names = state.players.map(({ name }) => name);
  const { table } = state.scene;
  document.title = state.decision ? "Your move \u00b7 Citadels" : "Citadels";
  rememberTable(location.pathname, { names: drawing.guide.names, status: table.ending?.verdict ?? `Round ${table.round}` });
  drawFriends();
  playback.add(state);
  if (isReturning) playback.skip();
  lessonIsOver.then(() => playback.play());
}

async function openSeat() {
  const guide = await request(`${API}/guide`);
  if (!memory.read("taught")) lessonIsOver = openLesson(guide);
  memory.write("taught", true);
  drawing ??= new TableDrawing(guide, true);
  playback ??= new Playback(guide.seat, { tell, settle });
  review ??= new Review(API, drawing, settle);
  lessonIsOver.then(() => (byId("dock").hidden = byId("log-box").hidden = false));
}

// Catch up, and follow the game for as long as something can happen without us. Friends also see by it that we are here.
async function watch(current = false) {
  watching.abort();
  const { signal } = (watching = new AbortController());
  while (!signal.aborted && !(current && !hasFriends() && (state.decision || state.scene.table.ending))) {
    try {
      if (!drawing) await openSeat();
      // A browser has only a few connections to a server, so a tab in the background does not hold one open.
      const waits = current && !document.hidden;
      show(await request(`${API}?${beats()}&log=${playback.log.length}${waits ? `&after=${state.version}` : ""}`, null, signal));
      if (byId("problem").dataset.passes) warn(null);
      if (current && !waits) await pause(2);
      current = true;
    } catch (error) {
      if (signal.aborted) return;
      const passes = error.status === 0 || error.status >= 500 || error.status === 429;
      warn(`${error.message}${passes ? " Your game is saved. Trying again\u2026" : ""}`, passes);
      if (!passes) return;
      current = false;
      await pause(RETRY_SECONDS);
    }
  }
}

const watchAgain = () => drawing && !isBusy() && watch();

// A problem that `passes` goes when the server answers again. Any other goes when the next request succeeds.
function warn(message, passes = false) {
  complain(message);
  byId("problem").dataset.passes = passes ? "yes" : "";
}

async function send(route, body, event) {
  if (isBusy() || !state.decision || playback.isPlaying) return;
  coverSpot(event);
  byId("dock").ariaBusy = "true";
  watching.abort();
  try {
    const reply = await request(`${API}/${route}?${beats()}`, { ticket: state.ticket, log: playback.log.length, ...body });
    [before, noticesRead, hasWatched] = [state.scene, state.notices.length, false];
    warn(null);
    show(reply);
    watch(true);
  } catch (error) {
    if (error.status !== 0) warn(error.message);
    watch();
  }
  byId("dock").ariaBusy = "false";
}

// A sheet may stay open while another tab plays on, so its button carries the ticket of its own decision.
function choose(choices, body, event) {
  const move = (event) => send("move", body, event);
  if (body.action !== END_TURN || !choices.askBeforeEnding(move)) move(event);
}

// A request that is not a move.
async function ask(route, body, use = () => {}) {
  try {
    use(await request(`${API}/${route}`, body));
    warn(null);
  } catch (error) {
    closeSheets();
    warn(error.message);
  }
  state.version = null; // so that the page is drawn again
  watch();
}

const rematch = () => ask("rematch", {}, ({ link }) => location.assign(link));

async function hint() {
  if (advice !== null) return;
  const { ticket } = state;
  advice = "pending";
  settle();
  const reply = await request(`${API}/hint`, { ticket }).catch((error) => error);
  if (ticket !== state.ticket) return;
  advice = reply instanceof Error ? null : reply;
  warn(advice ? null : reply.message);
  settle();
  byId("choices").scrollTop = 0;
}

put("pace", Object.keys(PACES).map((pace) => html("option", { value: pace }, capital(pace))));
byId("pace").value = memory.read("pace") in PACES ? memory.read("pace") : "normal";
byId("pace").addEventListener("change", ({ target }) => (memory.write("pace", target.value), watchAgain()));
byId("friends").addEventListener("click", () => (openFriends(), drawFriends()));
byId("take-over").addEventListener("click", () => ask("take_over", {}));
byId("guide").addEventListener("click", () => state && drawing.openGuide(state.scene.cast));
byId("help").addEventListener("click", () => drawing && openLesson(drawing.guide));
byId("fold").addEventListener("click", () => fold(!byId("dock").classList.contains("folded")));
document.addEventListener("visibilitychange", watchAgain);
watch();
