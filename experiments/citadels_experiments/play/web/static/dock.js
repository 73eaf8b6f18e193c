"use strict";
// The dock: the question, the choices and the hand, or the final scores.

const NUMBER_KEYS = 9;
const END_TURN = "end turn";
const SIGNS = {
  "gather gold": "gold", "take gold": "gold", "pay gold": "gold", "take income": "gold", bribe: "gold", borrow: "gold",
  "gather cards": "cards", "take cards": "cards", "pay cards": "cards",
  [END_TURN]: "done", done: "done", pass: "pass", refuse: "pass", confiscate: "magistrate", "reveal threat": "blackmailer",
};
const signed = (gold) => `${gold > 0 ? "+" : "\u2212"}${Math.abs(gold)} gold`;

class Dock {
  // `actions` has choose(action), back(), hint() and review().
  constructor(drawing, actions) {
    this.drawing = drawing;
    this.actions = actions;
  }

  // A button for a choice. They are numbered in the order in which they are made.
  button(choice, style, ...content) {
    const key = choice.action === END_TURN ? "E" : ++this.numbered <= NUMBER_KEYS && String(this.numbered);
    const attributes = {
      class: [style, choice.action === this.advice?.best && "best"], "data-action": choice.action, "data-key": choice.action,
      "aria-keyshortcuts": key, click: (event) => this.actions.choose(choice.action, event),
    };
    return html("button", attributes, content, key && html("kbd", { "aria-hidden": "true" }, key));
  }

  chance({ action }) {
    const value = this.advice?.actions.find((line) => line.action === action);
    if (value) return html("span", { class: "chance" }, `${percent(value.win)} \u00b1 ${(100 * value.error).toFixed(1)}`);
    return action === this.advice?.best && html("span", { class: "chance" }, "hint");
  }

  move(choice) {
    const card = choice.card && this.drawing.facts(choice.card);
    const type = choice.action.startsWith("type ") ? choice.action.slice(5) : card?.type;
    const sign = choice.seat !== null ? this.drawing.player(choice.seat)[0] : card?.is_character ? emblem(choice.card) : SIGNS[choice.action] && emblem(SIGNS[choice.action]);
    const label = choice.action.startsWith("name ") ? card.title : choice.seat === null ? capital(choice.words) : choice.words;
    const detail = present([choice.gold !== 0 && signed(choice.gold), choice.detail]).join(". ");
    const words = html("span", {}, html("b", {}, choice.action.startsWith("type ") && `${TYPE_SIGNS[type]} `, label), detail && html("small", {}, detail), this.chance(choice));
    return this.button(choice, ["move", type, choice.action === END_TURN && "last"], sign, words);
  }

  card(choice) {
    const price = choice.gold < 0 ? ` for ${-choice.gold} gold` : "";
    const note = choice.action.startsWith("build ") ? `Build${price}` : choice.gold !== 0 && signed(choice.gold);
    const face = this.drawing.face(choice.card, choice.coin);
    return this.button(choice, ["card", this.drawing.facts(choice.card).type], face, note && html("span", { class: "note" }, note), this.chance(choice));
  }

  hand(cards, choices, obstacles) {
    return html("div", { id: "hand", class: "cards", role: "group", "aria-label": "Your hand" }, cards.map((name, index) => {
      const choice = choices.find(({ card }) => card === name);
      if (choice) return this.card(choice);
      const why = obstacles[name];
      const attributes = { class: ["card", this.drawing.facts(name).type, why && "barred"], "data-key": `hand ${index}`, click: () => this.drawing.explain(name, false, why) };
      return html("button", attributes, this.drawing.face(name), why && html("span", { class: "note" }, why));
    }));
  }

  choices({ hand, set_aside: setAside, decision }) {
    const { choices = [], obstacles = {} } = decision ?? {};
    const shown = (where) => choices.filter((choice) => choice.shown === where && choice.action !== END_TURN);
    const group = (style, items) => items.length > 0 && html("div", { class: style }, items);
    const chips = (label, names) => html("div", { class: "row" }, html("span", { class: "soft" }, label), names.map((name, index) => this.drawing.chip(name, `${label} ${index}`)));
    const offered = shown("card");
    return [
      group("moves", shown("button").map((choice) => this.move(choice))),
      group("moves naming", shown("name").map((choice) => this.move(choice))),
      group(["cards", offered.some(({ card }) => this.drawing.facts(card).is_character) && "characters"], offered.map((choice) => this.card(choice))),
      setAside.length > 0 && chips("Set aside", setAside),
      hand.length === 0 ? chips("Your hand is empty.", []) : offered.length > 0 ? chips("Your hand", hand) : this.hand(hand, shown("hand"), obstacles),
    ];
  }

  hint({ decision }) {
    if (!this.advice) return null;
    const { bot, best, actions, characters } = this.advice;
    const words = decision.choices.find(({ action }) => action === best).words;
    const guesses = characters.map(([seat, odds]) =>
      `${this.drawing.guide.names[seat]}: ${odds.map(([name, chance]) => `${this.drawing.facts(name).title} ${percent(chance)}`).join(", ")}`);
    return html(
      "div", { id: "advice", role: "status" },
      html("p", {}, `The bot ${bot} would choose: `, html("b", {}, words), ".", actions.length > 0 && " Each choice shows your chance of winning."),
      guesses.length > 0 && html("p", {}, `Likely characters. ${guesses.join(" \u00b7 ")}`),
    );
  }

  standings({ scene: { table, seats } }) {
    const guide = this.drawing.guide;
    return [
      html(
        "div", { class: "row" },
        html("button", { id: "review", class: "button main", click: this.actions.review }, "Review"),
        html("a", { id: "watch", class: "button", href: `${location.pathname}/replay` }, "Replay"),
        html("a", { class: "button", href: "/" }, "New table"),
      ),
      html("ol", { id: "standings" }, table.ending.order.map((seat) =>
        html("li", { class: seat === table.winner && "winner" }, html("div", { class: "top" }, this.drawing.player(seat)), this.drawing.scoreLines(seats[seat])))),
      html("p", { class: "soft saved" }, `The server has saved this game as ${guide.file}.`),
    ];
  }

  heading({ decision, scene: { table } }) {
    const { seat, names, people } = this.drawing.guide;
    if (decision) return decision.question;
    if (table.ending) return table.winner === seat ? "You win!" : table.ending.verdict;
    return people.includes(table.actor) ? `Waiting for ${names[table.actor]}` : `${names[table.actor]} is thinking`;
  }

  // `advice` is a hint for this decision, "pending" while the bot thinks, or null.
  draw(state, alerts, advice) {
    const { decision, scene } = state;
    const pending = advice === "pending";
    this.advice = pending ? null : advice;
    this.numbered = 0;
    byId("dock").classList.toggle("yours", decision !== null);
    Object.assign(byId("dock").dataset, { decision: decision?.kind ?? (scene.table.ending ? "game_over" : ""), ticket: state.ticket });
    put(
      "asking",
      alerts.length > 0 && html("p", { class: "alerts" }, alerts.join(" ")),
      html("h2", { id: "question", tabindex: -1, "data-key": "question", class: !decision && !scene.table.ending && "thinking" }, this.heading(state)),
      decision?.back && html("button", { id: "back", class: "button", "aria-keyshortcuts": "B", click: this.actions.back }, "Back", html("kbd", { "aria-hidden": "true" }, "B")),
      decision?.choices.length > 1 && html(
        "button", { id: "hint", class: ["button", pending && "thinking"], "data-key": "hint", "aria-keyshortcuts": "H", click: this.actions.hint },
        pending ? "Thinking" : ["Hint", html("kbd", { "aria-hidden": "true" }, "H")],
      ),
      (decision?.choices ?? []).filter(({ action }) => action === END_TURN).map((choice) => this.move(choice)),
    );
    put("choices", scene.table.ending ? this.standings(state) : [this.hint(state), this.choices(state)]);
  }
}
