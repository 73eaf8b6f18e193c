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
  const bots = offer.bots.map(({ name }) => html("option", { value: name, selected: seat > 0 && name === offer.default_bot && "" }, `Bot: ${name}`));
  const name = seat === 0 ? memory.read("name") : null;
  return html(
    "li", { class: `seat-${seat}` },
    html("span", { class: "dot", "aria-hidden": "true" }, seat),
    html("select", { "aria-label": `Who sits in seat ${seat}`, disabled: seat === 0 && "" }, html("option", { value: PERSON }, seat ? "A friend" : "You"), bots),
    html("input", { "aria-label": `The name in seat ${seat}`, maxlength: offer.max_name, placeholder: seat ? "Their name" : "Your name", value: name }),
    html("span", { class: "soft about" }),
  );
}

function numberField(label, key, { printed, low, high }) {
  return html("label", {}, label, html("input", { type: "number", "data-rule": key, min: low, max: high, placeholder: printed ?? "usual" }));
}

function addDistrict(name) {
  if (name && !byId("districts").querySelector(`[data-district="${name}"]`)) {
    const fields = Object.entries(offer.districts[name]).map(([key, range]) => numberField(words(key), key, range));
    const remove = html("button", { type: "button", class: "button", "aria-label": `Leave the ${offer.cards[name].title} as printed`, click: () => row.remove() }, "\u00d7");
    const row = html("li", { "data-district": name }, html("b", {}, offer.cards[name].title), fields, remove);
    byId("districts").append(row);
    row.querySelector("input").focus();
  }
  byId("add-district").value = "";
}

const typedNumbers = (parent) =>
  Object.fromEntries([...parent.querySelectorAll("[data-rule]")].filter(({ value }) => value !== "").map((field) => [field.dataset.rule, Number(field.value)]));

const usesRank9 = () => offer.rank9[tableSize()] ?? byId("rank9").checked;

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
  byId("rank9-label").hidden = offer.rank9[tableSize()] !== null;
  byId("ranks").hidden = cast !== OWN_CAST;
  [...byId("ranks").children].forEach((label, index) => (label.hidden = index >= ranks));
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

async function start(event) {
  event.preventDefault();
  const wanted = wantedTable();
  memory.write("name", wanted.seats[0].name);
  byId("start").disabled = true;
  put("start", "Dealing\u2026");
  put("problem");
  const slow = setTimeout(() => put("start", "The bots are being compiled, which can take minutes the first time\u2026"), 4000);
  try {
    const { names, links: [mine, ...guests] } = await request("/api/tables", wanted);
    rememberTable(mine.link, { names, guests, status: "Round 1" });
    if (guests.length === 0) location.assign(mine.link);
    else openInvitations(guests, html("a", { id: "enter", class: "button main", href: mine.link }, "Go to your seat"));
    drawTables();
  } catch (error) {
    put("problem", capital(error.message));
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
  put("ranks", Array.from({ length: 9 }, (_, index) => html("label", {}, `Rank ${index + 1}`, html("select", {}, options(ofRank(index + 1), title)))));
  put("rules", options(offer.rule_sets));
  put("numbers", Object.entries(offer.numbers).map(([key, range]) => numberField(range.label, key, range)));
  put("add-district", html("option", { value: "" }, "Choose one"), options(Object.keys(offer.districts), title));
  byId("add-district").addEventListener("change", ({ target }) => addDistrict(target.value));
  byId("form").addEventListener("change", update);
  byId("form").addEventListener("submit", start);
  byId("form").addEventListener("invalid", () => (byId("house").open = true), true);
  byId("form").hidden = false;
  update();
}

window.addEventListener("pageshow", drawTables);
openLobby();
