"use strict";
// The frame of a line chart, in an SVG element of the class `chart`.

// `xTicks` and `yTicks` are lists of [value, label], and the last of `yTicks` is the top.
function chartFrame(element, xMost, xTicks, yTicks) {
  const { width, height } = element.getBoundingClientRect();
  const [left, right, top, bottom] = [38, width - 10, 10, height - 30];
  const x = (value) => left + ((right - left) * value) / Math.max(xMost, 1);
  const y = (value) => bottom - ((bottom - top) * value) / yTicks.at(-1)[0];
  const parts = [
    svg("text", { x: (left + right) / 2, y: bottom + 28, "text-anchor": "middle" }, "round"),
    yTicks.map(([value, label]) => [
      svg("line", { class: "grid", x1: left, x2: right, y1: y(value), y2: y(value) }),
      svg("text", { x: left - 4, y: y(value) + 4, "text-anchor": "end" }, label),
    ]),
    xTicks.filter((_, index) => index % Math.ceil(xTicks.length / 12) === 0).map(([value, label]) => [
      svg("line", { class: "grid", x1: x(value), x2: x(value), y1: bottom, y2: bottom + 4 }),
      svg("text", { x: x(value), y: bottom + 15, "text-anchor": "middle" }, label),
    ]),
  ];
  const line = (values, first = 0) => values.map((value, at) => `${x(first + at).toFixed(1)},${y(value).toFixed(1)}`).join(" ");
  return { parts, x, y, line, valueAt: (pixel) => (xMost * (pixel - left)) / (right - left) };
}

// A tick wherever the round changes, in a list of rounds.
const roundTicks = (rounds) => rounds.map((round, at) => [at, round]).filter(([at, round]) => round !== rounds[at - 1]);
