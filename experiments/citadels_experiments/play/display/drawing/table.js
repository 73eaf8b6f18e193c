"use strict";
// Draws a scene of display/scenes.py, for the replay page and for `citadels serve`.

const TYPE_SIGNS = { noble: "\u25c6", religious: "\u271a", trade: "\u25cf", military: "\u25b2", unique: "\u2605" };
const PLACES = {
  "face up": "It was discarded face up, so nobody has it.",
  "face down": "It was discarded face down.",
  "in the pack": "It is in the pack.",
  "not offered": "It was gone before the pack arrived: an earlier player has it, or it lies face down.",
  "passed on": "It was passed on: a later player may have it.",
  unseen: "Nothing is known of it yet.",
};
const PLACE_WORDS = { "face up": "out", "face down": "out", "in the pack": "on offer", unseen: "" };
const MOST_BACKS = 8;

// `guide` is what holds for the whole game, from display/guide.py. A player's shield bears the number of their seat or,
// with `byInitial`, a letter, which nobody can take for a rank.
class TableDrawing {
  constructor(guide, byInitial = false) {
    Object.assign(this, { guide, byInitial });
  }

  facts(name) {
    return this.guide.cards[name] ?? { title: name, type: null, number: null, text: "" };
  }

  player(seat) {
    const name = this.guide.names[seat];
    return [html("span", { class: `dot seat-${seat}`, "aria-hidden": "true" }, this.byInitial ? [...name][0].toUpperCase() : seat), html("span", { class: "name", title: name }, name)];
  }

  // A whole card, with its text.
  face(name, coin = false) {
    const card = this.facts(name);
    const kind = card.is_character ? `rank ${card.number}` : `${TYPE_SIGNS[card.type] ?? ""} ${card.type}`;
    return [
      html("span", { class: "picture" }, card.is_character ? emblem(name) : building(name), this.number(card, coin)),
      html("span", { class: "title" }, `${coin ? "Beautified " : ""}${card.title}`),
      html("span", { class: "kind" }, kind),
      html("span", { class: "text" }, card.text),
    ];
  }

  number(card, coin) {
    const label = card.is_character ? "rank " : "cost ";
    return card.number !== null && html("b", { class: card.is_character ? "rank" : "cost" }, html("span", { class: "unseen" }, label), card.number + Number(coin));
  }

  card(name, coin = false) {
    return html("div", { class: ["card", this.facts(name).type] }, this.face(name, coin));
  }

  // A remark is a sentence or an element.
  explain(name, coin = false, ...remarks) {
    const card = this.facts(name);
    const points = !card.is_character && card.number !== null && `It scores ${plural(card.points + Number(coin), "point")}.`;
    const lines = present([points, remarks]).map((line) => html("p", {}, line));
    openSheet(card.title, html("div", { class: "close-up" }, this.card(name, coin), html("div", {}, lines))).classList.add("small");
  }

  openGuide(cast) {
    openSheet(
      "This game",
      html("ul", { class: "points" }, this.guide.rules.map((line) => html("li", {}, line))),
      html("h3", {}, "Characters"), html("div", { class: "cards" }, cast.map(({ name }) => this.card(name))),
      html("h3", {}, "Unique districts"), html("div", { class: "cards" }, this.guide.uniques.map((name) => this.card(name))),
    );
  }

  chip(name, key, style) {
    if (name === null) return html("span", { class: "back", role: "img", "aria-label": "hidden card" });
    const card = this.facts(name);
    const sign = card.is_character ? emblem(name) : html("i", {}, TYPE_SIGNS[card.type]);
    const attributes = { type: "button", class: ["chip", card.type, style], "data-key": key, title: card.text, "aria-label": card.title, click: () => this.explain(name) };
    return html("button", attributes, sign, card.title, !card.is_character && card.number !== null && html("b", {}, card.number));
  }

  status(table, cast) {
    const phase = table.called ? `the ${this.facts(table.called).title} is called` : "picking characters";
    const heading = table.ending
      ? [html("strong", {}, table.ending.verdict), table.ending.remarks.map((remark) => ` ${remark}`)]
      : [html("strong", {}, `Round ${table.round}`), `: ${phase}`, table.last_round && html("span", { class: "badge" }, "last round")];
    const deck = `${table.tax === null ? "" : `Tax pot ${table.tax} \u00b7 `}Deck ${table.deck}${table.top.length ? ", from the top:" : ""}`;
    const changed = this.guide.changes.length > 0 && html("button", { class: "chip", "data-key": "rules", click: () => this.openGuide(cast) }, "Changed rules");
    return [
      html("div", {}, heading),
      html("div", { class: "row" }, changed, html("span", { class: "soft" }, deck), table.top.map((name, depth) => this.chip(name, `deck ${depth}`))),
    ];
  }

  character({ name, holder, place, marks }, table, { offer, before }) {
    const card = this.facts(name);
    const where = holder === null ? PLACES[place] : `${this.guide.names[holder]} has it.`;
    const move = offer({ character: name });
    const explain = () => this.explain(name, false, where, marks.length > 0 && `${capital(marks.join(", "))}.`, move);
    const isNew = before?.cast.some((old) => old.name === name && old.marks.length < marks.length);
    const style = [
      card.type, holder === null && place.startsWith("face") && "out", table.called === name && !table.ending && "called",
      move && "offered", marks.includes("killed") && "killed", isNew && "struck",
    ];
    return html("li", {}, html(
      "button", { class: style, "data-key": name, title: card.text, click: explain },
      html("span", { class: "picture" }, emblem(name), this.number(card, false)),
      html("span", { class: "title" }, card.title),
      html("span", { class: "holder" }, holder === null ? html("span", { class: "place" }, PLACE_WORDS[place] ?? place) : this.player(holder)),
      marks.length > 0 && html("span", { class: "mark" }, marks.join(", ")),
    ));
  }

  city(player, seat, { offer, before, blows }) {
    const standing = (before?.seats[seat] ?? player).city.map(([name]) => name);
    const built = player.city.map(([name, coin], index) => {
      const card = this.facts(name);
      const move = offer({ seat, district: name, coin });
      const stood = standing.includes(name) && standing.splice(standing.indexOf(name), 1);
      const tucked = name === "museum" && `${plural(player.museum, "card")} under it.`;
      return html(
        "button",
        {
          class: ["plot", card.type, coin && "beautified", move && "offered", !stood && "new"], "data-key": `city ${seat} ${index}`,
          title: `${card.title}: ${card.type}. ${card.text}`, click: () => this.explain(name, coin, tucked, move),
        },
        building(name), this.number(card, coin), html("i", {}, TYPE_SIGNS[card.type]), html("span", { class: "title" }, card.title),
      );
    });
    const ruins = blows.filter((blow) => blow.seat === seat && blow.district).map(({ district, words, isNew }) => html(
      "span", { class: ["plot", "ruin", this.facts(district).type, isNew && "struck"] },
      building(district), html("span", { class: "mark" }, words), html("span", { class: "title" }, this.facts(district).title),
    ));
    const vacant = Array.from({ length: player.completed ? 0 : player.vacant - ruins.length }, () => html("span", { class: "plot vacant" }));
    const label = `City of ${plural(built.length, "district")}`;
    return html("div", { class: "city", role: "group", "aria-label": label, "--plots": Math.min(Math.max(this.guide.city_size, 7), 8) }, built, ruins, vacant);
  }

  scoreLines(player) {
    const lines = player.lines.map(([label, points]) => html("tr", {}, html("td", {}, label), html("td", {}, points)));
    return html("table", { class: "figures" }, lines, html("tr", { class: "played" }, html("td", {}, "In all"), html("td", {}, player.score)));
  }

  hand(player, seat) {
    const hidden = player.hand.filter((name) => name === null).length;
    if (hidden === player.hand.length && !player.drawn.some(Boolean)) return null; // the count says it all
    const backs = Array.from({ length: Math.min(hidden, MOST_BACKS) }, () => this.chip(null));
    return [
      player.hand.length > 0 && html("span", { class: "soft" }, "holds"),
      player.hand.filter(Boolean).map((name, index) => this.chip(name, `hand ${seat} ${index}`)),
      html("span", { class: "backs" }, backs),
      player.drawn.length > 0 && html("span", { class: "soft" }, "choosing from"),
      player.drawn.map((name, index) => this.chip(name, `drawn ${seat} ${index}`, "secret")),
    ];
  }

  seat(player, seat, table, extras) {
    const { before, own, tags } = extras;
    const blows = extras.blows.filter((blow) => blow.seat === seat);
    const gained = before ? player.gold - before.seats[seat].gold : 0;
    const explainScore = () => openSheet(`Points of ${this.guide.names[seat]}`, this.scoreLines(player)).classList.add("small");
    const roles = player.characters.map(([name, revealed], index) =>
      name === null
        ? html("span", { class: "chip back", role: "img", "aria-label": "hidden character" }, emblem("hidden"))
        : this.chip(name, `role ${seat} ${index}`, !revealed && "secret"));
    return html(
      "li", { class: [`seat-${seat}`, seat === (table.actor ?? table.winner) && "active", blows.some((blow) => blow.isNew) && "struck"] },
      html(
        "div", { class: "top" },
        html("span", { class: "who" }, this.player(seat), tags[seat] && html("span", { class: "tag" }, tags[seat])),
        table.crown === seat && html("span", { class: "crown", role: "img", "aria-label": "has the crown", title: "The crown" }, emblem("king")),
        html("span", { class: "roles" }, roles),
        gained !== 0 && html("span", { class: ["change", gained < 0 && "loss"], "aria-hidden": "true" }, gained > 0 ? `+${gained}` : `\u2212${-gained}`),
        html("span", { class: "gold", title: "Gold" }, player.gold, html("span", { class: "unseen" }, " gold")),
        html("span", { class: "held", title: "Cards in hand" }, emblem("cards"), player.hand.length, html("span", { class: "unseen" }, " in hand")),
        html("button", { class: "score", "data-key": `score ${seat}`, click: explainScore }, html("b", {}, player.score), " pts"),
      ),
      this.city(player, seat, extras),
      html(
        "div", { class: "row hand" },
        player.completed && html("span", { class: "badge" }, player.completed === "first" ? "completed first" : "completed"),
        player.forfeited && html("span", { class: "badge" }, "forfeited"),
        blows.filter((blow) => !blow.district).map(({ words }) => html("span", { class: "badge blow" }, words)),
        seat !== own && this.hand(player, seat),
      ),
    );
  }

  // `offer(thing)` gives the button for a character or district that is a choice, to be shown when the card is read.
  // Changes since the scene `before` are marked, and so are `blows`: { seat, words, district, isNew }. `tags` has a word
  // for each seat. The hand of the seat `own` is left for the page to draw.
  draw({ table, cast, seats }, given) {
    const extras = { offer: () => null, before: null, blows: [], tags: [], own: null, ...given };
    put("status", this.status(table, cast));
    put("cast", cast.map((card) => this.character(card, table, extras)));
    put("seats", seats.map((player, seat) => this.seat(player, seat, table, extras)));
    byId("seats").dataset.players = seats.length;
  }
}

const logLine = ([kind, text, seat], style) =>
  html("li", { "data-kind": kind, class: [style, seat !== null && `seat-${seat}`] }, text);
