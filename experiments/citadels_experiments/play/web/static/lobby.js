"use strict";
// The form for a new table.

const PERSON = "";
const OWN_CAST = "your own";
const SKYLINE = "park manor church market watchtower observatory castle cathedral town_hall fortress palace tavern school_of_magic harbor monastery".split(" ");

let offer; // what the server lets a table choose from
let drawing;

const words = (name) => capital(name.replaceAll("_", " "));
const options = (names, label = words) => names.map((name) => html("option", { value: name }, label(name)));
const tableSize = () => Number(byId("form").elements.players.value);
const places = () => [...byId("places").children].slice(0, tableSize());

function place(seat) {
  const botWords = ({ name, level }) => (level === "custom" ? `Bot: ${name}` : `${capital(level)} bot (${name})`);
  const bots = offer.bots.map((bot) => html("option", { value: bot.name, selected: seat > 0 && bot.name === offer.default_bot && "" }, botWords(bot)));
  return html(
    "li", { class: `seat-${seat}` },
    html("span", { class: "dot", "aria-hidden": "true" }),
    html("select", { id: `who-${seat}`, "aria-label": `Who player ${seat + 1} is`, disabled: seat === 0 && "" }, html("option", { value: PERSON }, seat ? "A friend" : "You"), bots),
    html("input", { id: `name-${seat}`, "aria-label": `The name of player ${seat + 1}`, maxlength: offer.max_name, placeholder: seat ? "Their name" : "Your name" }),
    html("span", { class: "soft about" }),
  );
}

function numberField(label, key, { printed, low, high }, district = "") {
  return html("label", {}, capital(label), html("input", { id: `${district}-${key}`, type: "number", "data-rule": key, min: low, max: high, placeholder: printed ?? "usual" }));
}

function addDistrict(name) {
  if (name && !byId("districts").querySelector(`[data-district="${name}"]`)) {
    const fields = Object.entries(offer.districts[name]).map(([key, range]) => numberField(key, key, range, name));
    const remove = html("button", { type: "button", class: "button", "aria-label": `Leave the ${offer.cards[name].title} as printed`, click: () => row.remove() }, "\u00d7");
    const row = html("li", { "data-district": name }, html("b", {}, offer.cards[name].title), fields, remove);
    byId("districts").append(row);
  }
  byId("add-district").value = "";
}

const typedNumbers = (parent) =>
  Object.fromEntries([...parent.querySelectorAll("[data-rule]")].filter(({ value }) => value !== "").map((field) => [field.dataset.rule, Number(field.value)]));

const ruleSet = () => offer.rule_sets[byId("rules").value];
const settledRank9 = () => offer.rank9[tableSize()] ?? (ruleSet().rank9 || null);
const usesRank9 = () => settledRank9() ?? byId("rank9").checked;

function update() {
  [...byId("places").children].forEach((row, seat) => {
    const [, who, name, about] = row.children;
    row.hidden = seat >= tableSize();
    name.hidden = who.value !== PERSON;
    about.hidden = !name.hidden;
    about.textContent = offer.bots.find((bot) => bot.name === who.value)?.about ?? "";
  });
  const cast = byId("cast-name").value;
  const ranks = usesRank9() ? 9 : 8;
  byId("rank9-label").hidden = settledRank9() !== null;
  byId("ranks").hidden = cast !== OWN_CAST;
  [...byId("ranks").children].forEach((label, index) => (label.hidden = index >= ranks));
  put("changes", ruleSet().changes.map((change) => html("li", {}, change)));
  put("preview", (offer.casts[cast]?.[tableSize()] ?? []).slice(0, ranks).map((name) => drawing.chip(name, name)));
}

function wantedTable() {
  const seats = places().map(({ children: [, who, name] }) => (who.value === PERSON ? { name: name.value } : { bot: who.value }));
  const districts = [...byId("districts").children].map((row) => [row.dataset.district, typedNumbers(row)]);
  const chosen = [...byId("ranks").querySelectorAll("label:not([hidden]) select")].map(({ value }) => value);
  return {
    seats,
    cast: byId("cast-name").value === OWN_CAST ? chosen : byId("cast-name").value,
    uniques: byId("uniques").value || null,
    rank9: usesRank9(),
    rules: byId("rules").value,
    house_rules: { ...typedNumbers(byId("numbers")), ...(districts.length > 0 && { districts: Object.fromEntries(districts) }) },
  };
}

// The last setup

function rememberSetup() {
  const fields = [...byId("form").querySelectorAll("select[id], input[id]")].map((field) => [field.id, field.type === "checkbox" ? field.checked : field.value]);
  memory.write("setup", { players: tableSize(), districts: [...byId("districts").children].map((row) => row.dataset.district), fields });
}

// It may have been made for a server with other bots.
function restoreSetup({ players, districts, fields }) {
  byId("form").elements.players.value = players;
  districts.filter((name) => name in offer.districts).forEach(addDistrict);
  for (const [id, value] of fields) {
    const field = byId(id);
    if (field?.type === "checkbox") field.checked = value;
    else if (field && (!field.options || [...field.options].some((option) => option.value === value))) field.value = value;
  }
  const { rules, house_rules: changes } = wantedTable();
  byId("house").open = rules !== "official" || Object.keys(changes).length > 0;
}

// Starting

function openInvitations(invitations, link) {
  openSheet(
    "Invite your friends",
    aboutInvitations(),
    html("ol", { class: "friends" }, invitations.map((guest) => html("li", {}, html("b", {}, guest.name), linkField(guest)))),
    html("a", { id: "enter", class: "button main", href: link }, "Go to your seat"),
  ).classList.add("medium");
}

async function start(event) {
  event.preventDefault();
  const wanted = wantedTable();
  byId("start").disabled = true;
  put("start", "Dealing\u2026");
  complain(null);
  const slow = setTimeout(() => put("start", "The bots are being compiled, which can take minutes the first time\u2026"), 4000);
  try {
    const { names, links: [mine, ...invitations] } = await request("/api/tables", wanted);
    rememberSetup();
    rememberTable(mine.link, { names, invitations, status: "Round 1" });
    if (invitations.length === 0) location.assign(mine.link);
    else openInvitations(invitations, mine.link);
    drawTables();
  } catch (error) {
    complain(error.message);
  }
  clearTimeout(slow);
  byId("start").disabled = false;
  put("start", "Start the game");
}

function drawTables() {
  byId("mine").hidden = myTables().length === 0;
  put("tables", myTables().map(({ link, names, status }) =>
    html("li", {}, html("a", { class: "button", href: link }, html("span", { class: "name" }, names.join(", ")), html("span", { class: "soft" }, status)))));
}

async function openLobby() {
  offer = await request("/api/offer");
  drawing = new TableDrawing(offer);
  const presets = Object.keys(offer.casts);
  const title = (name) => offer.cards[name].title;
  const sizes = Object.keys(offer.rank9);
  const ofRank = (rank) => Object.keys(offer.cards).filter((name) => offer.cards[name].is_character && offer.cards[name].number === rank);
  put("skyline", SKYLINE.map((name) => html("span", { class: offer.cards[name].type }, building(name))));
  put("sizes", sizes.map((size) => html("label", {}, html("input", { type: "radio", name: "players", value: size, checked: size === "4" && "" }), size)));
  put("places", Array.from({ length: sizes.at(-1) }, (_, seat) => place(seat)));
  put("cast-name", options([...presets, "random", OWN_CAST]));
  put("uniques", html("option", { value: "" }, "The cast's"), options([...presets, "random"]));
  put("ranks", Array.from({ length: 9 }, (_, index) => html("label", {}, `Rank ${index + 1}`, html("select", { id: `rank-${index + 1}` }, options(ofRank(index + 1), title)))));
  put("rules", options(Object.keys(offer.rule_sets)));
  put("numbers", Object.entries(offer.numbers).map(([key, range]) => numberField(range.label, key, range)));
  put("add-district", html("option", { value: "" }, "Choose one"), options(Object.keys(offer.districts), title));
  byId("add-district").addEventListener("change", ({ target }) => addDistrict(target.value));
  byId("form").addEventListener("change", update);
  byId("form").addEventListener("input", () => complain(null));
  byId("form").addEventListener("submit", start);
  byId("form").addEventListener("invalid", () => (byId("house").open = true), true);
  if (memory.read("setup")) restoreSetup(memory.read("setup"));
  byId("form").hidden = false;
  update();
}

window.addEventListener("pageshow", drawTables);
openLobby();
