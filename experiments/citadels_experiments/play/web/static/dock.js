"use strict";
// The dock: the question, the choices and the hand. A card can only be read; a move is always a button of its own.

const END_TURN = "end turn";
const FIXED_KEYS = { "gather gold": "G", "gather cards": "D", "take income": "I", [END_TURN]: "E" };
const OTHER_KEYS = "JKLMNOPQR";
const SIGNS = {
  "gather gold": "gold", "take gold": "gold", "pay gold": "gold", "take income": "gold", bribe: "gold", borrow: "gold",
  "gather cards": "cards", "take cards": "cards", "pay cards": "cards",
  [END_TURN]: "done", done: "done", pass: "pass", refuse: "pass", confiscate: "magistrate", "reveal threat": "blackmailer",
};
const signed = (gold) => `${gold > 0 ? "+" : "\u2212"}${Math.abs(gold)} gold`;
const priced = (words, { gold }) => (gold < 0 ? `${words} for ${-gold} gold` : words);

// `heading` and `aside` are text, `buttons` stand beside them, and `kind` names what the dock is showing.
function fillDock({ kind, heading, aside, alerts = [], buttons, body }) {
  byId("dock").dataset.showing = kind;
  put(
    "asking",
    alerts.length > 0 && html("p", { class: "alerts" }, alerts.join(" ")),
    html("h2", { id: "question", tabindex: -1, "data-key": "question" }, heading),
    html("div", { class: "row" }, buttons),
    aside && html("p", { id: "consequence" }, aside),
  );
  put("choices", body);
}

// One decision's choices. `choose(choice, event)` makes a move; without it they can only be looked at.
// `marks` has { words, style } for some of the actions.
class Choices {
  constructor(drawing, { hand, set_aside: setAside, decision }, choose = null, marks = {}) {
    Object.assign(this, { drawing, cards: hand, setAside, decision, choose, marks, all: decision?.choices ?? [] });
    this.freeKeys = [...OTHER_KEYS];
  }

  // A digit always means a rank.
  key({ action, card }) {
    const facts = card && this.drawing.facts(card);
    if (facts?.is_character) return action.startsWith("use ") ? "U" : String(facts.number);
    return FIXED_KEYS[action] ?? this.freeKeys.shift();
  }

  button(choice, style, ...content) {
    const mark = this.marks[choice.action];
    const attributes = {
      class: [style, mark?.style], "data-action": choice.action, "data-key": choice.action, disabled: !this.choose && "",
      click: (event) => this.choose(choice, event),
    };
    return keyed(this.choose && this.key(choice), attributes, content, mark && html("span", { class: "chance" }, mark.words));
  }

  // The button on the sheet where a card is read.
  confirmation(choice) {
    const click = (event) => (closeSheets(), this.choose(choice, event));
    return choice && this.choose && html("button", { class: "button main", "data-confirm": choice.action, click }, priced(choice.label, choice));
  }

  // For `TableDrawing.draw`.
  offer = ({ character, seat, district, coin }) => this.confirmation(this.all.find((choice) =>
    character ? choice.card === character && !choice.action.startsWith("use ") : choice.city === seat && choice.card === district && choice.coin === coin));

  move(choice) {
    const card = choice.card && this.drawing.facts(choice.card);
    const type = choice.action.startsWith("type ") ? choice.action.slice(5) : card?.type;
    const sign = choice.seat !== null ? this.drawing.player(choice.seat)[0] : card?.is_character ? emblem(choice.card) : SIGNS[choice.action] && emblem(SIGNS[choice.action]);
    const isNaming = choice.shown === "name";
    const detail = isNaming ? choice.in_vain : choice.detail.split(" Income:")[0];
    const small = choice.action !== END_TURN && present([choice.gold !== 0 && signed(choice.gold), detail]).join(". ");
    const words = html("span", { class: "words" }, html("b", {}, isNaming ? choice.label.replace(" the ", " ") : choice.label), small && html("small", {}, small));
    return this.button(choice, ["move", type, choice.in_vain && "in-vain"], sign, words);
  }

  card(name, index, choice, obstacle) {
    const coin = choice?.coin ?? false;
    const read = () => this.drawing.explain(name, coin, obstacle, this.confirmation(choice));
    return html(
      "div", { class: ["card", this.drawing.facts(name).type, choice && "offered", obstacle && "barred"] },
      html("button", { class: "face", "data-key": `read ${name} ${index}`, click: read }, this.drawing.face(name, coin)),
      choice && this.button(choice, "take", html("span", {}, priced(choice.verb, choice), html("span", { class: "unseen" }, `: ${this.drawing.facts(name).title}`))),
      obstacle && html("span", { class: "note" }, obstacle),
    );
  }

  chips(label, names) {
    return html("div", { class: "row chips" }, html("span", { class: "soft" }, label), names.map((name, index) => this.drawing.chip(name, `${label} ${index}`)));
  }

  hand(asChips) {
    if (this.cards.length === 0 || asChips) return this.chips(this.cards.length > 0 ? "Your hand" : "Your hand is empty.", this.cards);
    const choiceOf = (name) => this.all.find(({ shown, card }) => shown === "hand" && card === name);
    const cards = this.cards.map((name, index) => this.card(name, index, choiceOf(name), this.decision?.obstacles[name]));
    return html("div", { id: "hand", class: "cards", role: "group", "aria-label": "Your hand" }, cards);
  }

  endTurn() {
    return this.all.filter(({ action }) => action === END_TURN).map((choice) => this.move(choice));
  }

  body() {
    const shown = (where) => this.all.filter((choice) => choice.shown === where && choice.action !== END_TURN);
    const group = (style, ...items) => present(items).length > 0 && html("div", { class: style }, items);
    const [offered, naming] = [shown("card"), shown("name")];
    const areCharacters = offered.some(({ card }) => this.drawing.facts(card).is_character);
    return [
      group("moves", shown("button").map((choice) => this.move(choice))),
      naming.length > 0 && group("naming", this.decision.naming && html("p", {}, this.decision.naming), naming.map((choice) => this.move(choice))),
      group(["cards", "offer", areCharacters && "characters"], offered.map((choice, index) => this.card(choice.card, index, choice))),
      this.setAside.length > 0 && this.chips("Set aside", this.setAside),
      this.hand(offered.length > 0),
    ];
  }

  // Ending a turn loses its income and its abilities. If any is left that costs nothing, ask, and return true.
  askBeforeEnding(end) {
    const gains = this.all.filter(({ free }) => free);
    const mayName = this.all.some(({ shown }) => shown === "name");
    if (gains.length === 0 && !mayName) return false;
    const left = [...gains.map(({ card }) => (card ? "used your character" : "taken your income")), ...(mayName ? ["named a character"] : [])];
    openSheet(
      "End your turn?",
      html("p", {}, `You have not ${left.join(" or ")}. That costs nothing, and cannot be done later.`),
      gains.map((choice) => this.confirmation({ ...choice, label: choice.gold > 0 ? `${choice.label}: ${signed(choice.gold)}` : choice.label })),
      html("button", { id: "end-anyway", class: "button", click: (event) => (closeSheets(), end(event)) }, "End the turn anyway"),
    ).classList.add("small");
    return true;
  }
}

// A hint, as marks on the choices and as words.
function hintMarks({ actions, level }) {
  const marks = Object.fromEntries(level.map((action) => [action, { words: "hint", style: "best" }]));
  for (const { action, win } of actions) marks[action] = { ...marks[action], words: percent(win) };
  return marks;
}

function hintWords({ level, actions, characters }, { choices }, drawing) {
  const labels = level.map((action) => choices.find((choice) => choice.action === action).label);
  const guesses = characters.map(([seat, odds]) =>
    `${drawing.guide.names[seat]}: ${odds.map(([name, chance]) => `${drawing.facts(name).title} ${percent(chance)}`).join(", ")}`);
  const error = 100 * Math.max(...actions.map((line) => line.error));
  const verdict =
    labels.length === 1 ? ["Best: ", html("b", {}, labels[0]), "."]
    : labels.length === choices.length ? html("b", {}, "These choices are level.")
    : ["These are level: ", html("b", {}, listed(labels)), "."];
  return html(
    "div", { id: "advice", role: "status" },
    html("p", {}, verdict, actions.length > 0 && ` Buttons show your chance of winning, \u00b1 ${error.toFixed(1)}.`),
    guesses.length > 0 && html("p", {}, `Likely characters. ${guesses.join(" \u00b7 ")}`),
  );
}
