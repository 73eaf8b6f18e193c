"use strict";
// The review of a finished game: a summary, and each mistake on the table as it stood.

const labelOf = ({ decision }, action) => decision.choices.find((choice) => choice.action === action).label;
const pointsLost = ({ loss }) => (100 * loss).toFixed(1);

function drawChances(chart, { chances, mistakes }) {
  const frame = chartFrame(chart, chances.length - 1, roundTicks(chances.map(({ round }) => round)), [[0, "0%"], [0.5, "50%"], [1, "100%"]]);
  const costly = chances.map(({ step, win }, at) =>
    mistakes.some((move) => move.step === step) && svg("circle", { class: "loss", cx: frame.x(at), cy: frame.y(win), r: 4 }));
  fill(chart, {}, [frame.parts, svg("polyline", { points: frame.line(chances.map(({ win }) => win)) }), costly]);
}

class Review {
  found = null;
  at = null; // the mistake that is on the table

  // `redraw()` draws the page, which calls `showMistake` while there is one to show.
  constructor(api, drawing, redraw) {
    Object.assign(this, { api, drawing, redraw });
  }

  go(at) {
    closeSheets();
    this.at = at;
    this.redraw();
    byId("question").focus({ preventScroll: true });
  }

  async open() {
    const bar = html("progress", { "aria-label": "Progress of the review" });
    const body = html("div", {}, html("p", {}, "A bot goes through your choices, knowing only what you knew."), bar);
    const sheet = openSheet("Your game in review", body);
    sheet.classList.add("medium");
    try {
      while (!this.found && sheet.open) {
        const reply = await request(`${this.api}/review`, {});
        this.found = reply.review;
        if (reply.total) Object.assign(bar, { max: reply.total, value: reply.done });
        if (!this.found) await pause(0.5);
      }
      if (sheet.open) this.summarise(body);
    } catch (error) {
      body.replaceChildren(html("p", { role: "alert" }, capital(error.message)));
    }
  }

  summarise(place) {
    const { bot, choices, mistakes, loss_share: share } = this.found;
    const chart = svg("svg", { id: "chances", class: `chart seat-${this.drawing.guide.seat}`, role: "img", "aria-label": "Your chance of winning, by round" });
    const rows = mistakes.map((move, at) => html(
      "li", {},
      html("b", { class: "loss" }, `\u2212${pointsLost(move)}`),
      html("p", {}, `Round ${move.round}. You chose: `, html("b", {}, labelOf(move, move.played)), ". Better: ", html("b", {}, labelOf(move, move.best)), "."),
      html("button", { class: "button", click: () => this.go(at) }, "See it"),
    ));
    place.replaceWith(...present([
      html("p", {}, `The bot ${bot} finds `, html("b", {}, plural(mistakes.length, "clear mistake")), ` in your ${choices} choices. `,
        `On average you gave away ${percent(share)} of what a choice put at stake.`),
      html("h3", {}, "Your chance of winning"), chart,
      rows.length > 0 && html("p", { class: "soft" }, "The costliest come first, each with the percentage points of that chance that it cost."),
      html("ol", { id: "mistakes" }, rows),
    ]));
    drawChances(chart, this.found);
  }

  get mistake() {
    return this.found?.mistakes[this.at];
  }

  showMistake(extras) {
    const { at, mistake: move, found: { mistakes } } = this;
    const marks = { [move.played]: { words: "you chose", style: "played" }, [move.best]: { words: "better", style: "best" } };
    const choices = new Choices(this.drawing, move, null, marks);
    const stepper = (id, key, to, words) =>
      html("button", { id, class: "button", "data-key": id, "aria-keyshortcuts": key, disabled: !mistakes[to] && "", click: () => this.go(to) }, words);
    this.drawing.draw(move.scene, extras);
    fillDock({
      kind: "mistake",
      heading: `Mistake ${at + 1} of ${mistakes.length}`,
      aside: [
        `${move.decision.question} You chose: `, html("b", { class: "played" }, labelOf(move, move.played)), ". Better: ", html("b", { class: "best" }, labelOf(move, move.best)),
        `, by ${pointsLost(move)} \u00b1 ${(100 * move.error).toFixed(1)} points of your chance of winning.`,
      ],
      buttons: [
        stepper("previous", "ArrowLeft", at - 1, "Previous"), stepper("next", "ArrowRight", at + 1, "Next"),
        html("button", { id: "leave", class: "button", "aria-keyshortcuts": "Escape", click: () => (this.go(null), this.open()) }, "Back"),
      ],
      body: [choices.endTurn(), choices.body()],
    });
  }
}
