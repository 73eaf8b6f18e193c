"use strict";
// The end of a game: who won, why, and what next.

const LINE_WORDS = { Districts: "districts", Beautified: "beautified districts", Completion: "a complete city", "Five types": "all five colours" };
const lineWords = (label) => LINE_WORDS[label] ?? `the ${label}`;

// The winner against this seat or, if that is the winner, against the runner-up.
function whyTheyWon({ table, seats }, { names, seat: own }) {
  const { winner, order, remarks } = table.ending;
  const rival = winner === own ? order[1] : own;
  const call = (seat) => (seat === own ? "you" : names[seat]);
  const theirs = Object.fromEntries(seats[rival].lines);
  const edges = seats[winner].lines.map(([label, points]) => [label, points - (theirs[label] ?? 0)]).filter(([, edge]) => edge > 0);
  const lead = seats[winner].score - seats[rival].score;
  const first = seats.findIndex(({ completed }) => completed === "first");
  const gains = edges.sort(([, one], [, two]) => two - one).map(([label, edge]) => `${edge} on ${lineWords(label)}`);
  return present([
    first >= 0 && `${capital(call(first))} completed a city first, which ended the game.`,
    lead > 0 && `${capital(call(winner))} finished ${plural(lead, "point")} ahead of ${call(rival)}, having gained ${listed(gains)}.`,
    remarks,
  ]).join(" ");
}

function standings({ table, seats }, drawing) {
  return html("ol", { id: "standings" }, table.ending.order.map((seat) => html(
    "li", { class: seat === table.winner && "winner" },
    html("div", { class: "top" }, drawing.player(seat), html("b", { class: "total" }, seats[seat].score)),
    html("p", { class: "soft" }, seats[seat].lines.map(([label, points]) => `${points} for ${lineWords(label)}`).join(", ")),
  )));
}

// `actions` has review() and rematch().
function showEnding({ scene, rematch }, drawing, actions) {
  const { seat, file } = drawing.guide;
  fillDock({
    kind: "ending",
    heading: scene.table.winner === seat ? `You win with ${plural(scene.seats[seat].score, "point")}!` : scene.table.ending.verdict,
    aside: whyTheyWon(scene, drawing.guide),
    body: [
      html(
        "div", { class: "row next" },
        html("button", { id: "rematch", class: "button main", "data-key": "rematch", click: actions.rematch }, rematch ? "Join the rematch" : "Rematch"),
        html("button", { id: "review", class: "button", "data-key": "review", click: actions.review }, "Review"),
        html("a", { id: "watch", class: "button", "data-key": "watch", href: `${location.pathname}/replay` }, "Replay"),
        html("a", { class: "button", "data-key": "lobby", href: "/" }, "New table"),
      ),
      standings(scene, drawing),
      html("p", { class: "soft saved" }, `The server has saved this game as ${file}.`),
    ],
  });
}
