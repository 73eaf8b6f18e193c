"use strict";
// How to play: the goal and a round, on one screen.

const KEY_WORDS = [
  ["1 to 9", "The character of that rank"], ["G, D", "Gather gold, or draw cards"], ["I, U", "Take income, or use your character"],
  ["J to R", "The other choices, as marked"], ["\u2190 \u2192 Enter", "Go through the choices, and make one"], ["E, B", "End your turn, or go back"],
  ["H, S, C", "A hint, skip ahead, this game's cards"],
];

function openLesson(guide) {
  const step = (picture, heading, words) => html("li", {}, picture, html("p", {}, html("b", {}, heading), ` ${words}`));
  const picks = guide.characters_each > 1 ? "two characters" : "a character";
  const sheet = openSheet(
    "How to play",
    html(
      "ol", { id: "lesson" },
      step(
        html("span", { class: "noble" }, building("castle")), "Build the best city.",
        `A district scores what it costs. When a city has ${guide.city_size} districts, the round is played out and the most points win. ` +
          `Being first to finish adds ${guide.first_bonus}, and having all five colours adds ${guide.types_bonus}.`,
      ),
      step(emblem("hidden"), `1. Pick ${picks} in secret.`, "Every round starts with a new pick. Each character has a power, and whoever has the crown picks first."),
      step(emblem("king"), "2. Characters are called by number.", "You play when yours is called. Attacks name a character, not a player, so be hard to guess."),
      step(emblem("gold"), "3. Gather, then build.", `Take ${guide.gather_gold} gold or draw cards, then pay for one district from your hand. Use your power before or after.`),
    ),
    html("p", { class: "soft" }, "Choose any card to read it: only a button makes a move. If in doubt, ask for a hint. Every move is saved, and this page's address is your key."),
    html("details", { id: "keys" }, html("summary", {}, "Keys"), html("table", { class: "figures" }, KEY_WORDS.map(([keys, words]) => html("tr", {}, html("td", {}, words), html("td", {}, keys))))),
    html("button", { id: "begin", class: "button main", autofocus: "", click: closeSheets }, "Play"),
  );
  sheet.classList.add("medium");
  return new Promise((resolve) => sheet.addEventListener("close", resolve));
}
