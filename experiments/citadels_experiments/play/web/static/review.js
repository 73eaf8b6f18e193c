"use strict";
// The review of a finished game: the chance of winning, and the moves that cost most.

function drawChances(chart, { chances, mistakes }) {
  const frame = chartFrame(chart, chances.length - 1, roundTicks(chances.map(({ round }) => round)), [[0, "0%"], [0.5, "50%"], [1, "100%"]]);
  const costly = chances.map(({ step, win }, at) =>
    mistakes.some((move) => move.step === step) && svg("circle", { class: "loss", cx: frame.x(at), cy: frame.y(win), r: 4 }));
  fill(chart, {}, [frame.parts, svg("polyline", { points: frame.line(chances.map(({ win }) => win)) }), costly]);
}

function mistake({ step, round, played, best, loss, error }) {
  return html(
    "li", {},
    html("b", { class: "loss" }, `\u2212${(100 * loss).toFixed(1)}`),
    html("p", {}, `Round ${round}: you chose `, html("b", {}, played), ". Better: ", html("b", {}, best), ". ", html("span", { class: "soft" }, `\u00b1 ${(100 * error).toFixed(1)}`)),
    html("a", { class: "button", href: `${location.pathname}/replay#step=${step - 1}` }, "See it"),
  );
}

async function openReview(api, seat) {
  const bar = html("progress", { "aria-label": "Progress of the review" });
  const body = html("div", {}, html("p", {}, "The bot goes through your choices, knowing only what you knew."), bar);
  const sheet = openSheet("Your game in review", body);
  sheet.classList.add("medium");
  try {
    let reply = await request(`${api}/review`, {});
    while (!reply.review && sheet.open) {
      if (reply.total) Object.assign(bar, { max: reply.total, value: reply.done });
      await pause(0.5);
      reply = await request(`${api}/review`, {});
    }
    if (!sheet.open) return;
    const { bot, choices, mistakes } = reply.review;
    const chart = svg("svg", { id: "chances", class: `chart seat-${seat}`, role: "img", "aria-label": "Your chance of winning, by round" });
    const summary = mistakes.length === 0
      ? `The bot ${bot} finds none of your ${choices} choices clearly worse than its own.`
      : `The bot ${bot} finds ${mistakes.length} of your ${choices} choices clearly worse than its own. Each shows the chance of winning that it cost, in percentage points.`;
    body.replaceWith(html("h3", {}, "Your chance of winning"), chart, html("p", {}, summary), html("ol", { id: "mistakes" }, mistakes.map(mistake)));
    drawChances(chart, reply.review);
  } catch (error) {
    body.replaceChildren(html("p", { role: "alert" }, capital(error.message)));
  }
}
