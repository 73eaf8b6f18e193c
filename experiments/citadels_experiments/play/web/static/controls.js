"use strict";
// The keyboard, and guards against a move that is made twice.

const TWICE_MILLISECONDS = 600;
let lastKey = { key: null, time: 0 };

// The second half of a double click or tap would land on whatever the first brought up, so that spot is covered for a while.
function coverSpot({ detail, clientX, clientY }) {
  if (!detail) return;
  const cover = html("div", { class: "cover", "--x": `${clientX}px`, "--y": `${clientY}px` });
  document.body.append(cover);
  setTimeout(() => cover.remove(), TWICE_MILLISECONDS / 2);
}

function moveFocus(direction) {
  const buttons = ["#choices", "#asking"].flatMap((part) => [...document.querySelectorAll(`${part} [data-action]`)]);
  const at = buttons.indexOf(document.activeElement);
  buttons.at(at < 0 ? Math.min(direction, 0) : (at + direction) % buttons.length)?.focus();
}

function pressKey(event) {
  if (event.ctrlKey || event.altKey || event.metaKey || sheetIsOpen() || event.target.matches("select, input")) return;
  const { key } = event;
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[key];
  const button = document.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}" i]`);
  const isTwice = event.repeat || (key === lastKey.key && event.timeStamp - lastKey.time < TWICE_MILLISECONDS);
  lastKey = { key, time: event.timeStamp };
  if (direction || button) event.preventDefault();
  if (button && !(isTwice && button.dataset.action)) button.click();
  else if (direction) moveFocus(direction);
}

// A button, with the key that presses it.
const keyed = (key, attributes, ...content) =>
  html("button", { ...attributes, "aria-keyshortcuts": key }, content, key && html("kbd", { "aria-hidden": "true" }, key));

document.addEventListener("keydown", pressKey);
