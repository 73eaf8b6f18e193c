"use strict";
// Making elements. Text reaches a page only as text nodes, never as markup.

const byId = (id) => document.getElementById(id);
const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const listed = (items) => new Intl.ListFormat("en-GB").format(items);
const percent = (chance) => `${(100 * chance).toFixed(chance > 0.99 || chance < 0.01 ? 1 : 0)}%`;

// A function becomes a listener, `--name` a CSS variable, and false or null no attribute at all.
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (Array.isArray(value)) element.setAttribute(name, present(value).join(" "));
    else if (value !== false && value !== null && value !== undefined) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// Replace an element's content. The keyboard stays on the control with the same `data-key`, if there still is one.
function put(id, ...children) {
  const parent = byId(id);
  const key = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  parent.replaceChildren(...present(children));
  if (key) parent.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

// A sheet over the page, which Escape, its button or a click beside it closes.
function openSheet(title, ...children) {
  const sheet = html(
    "dialog",
    { class: "sheet", "aria-label": title, close: () => sheet.remove(), click: (event) => event.target === sheet && sheet.close() },
    html(
      "div", {},
      html("header", {}, html("h2", {}, title), html("button", { class: "button", click: () => sheet.close() }, "Close")),
      children,
    ),
  );
  document.body.append(sheet);
  sheet.showModal();
  return sheet;
}

const closeSheets = () => document.querySelectorAll("dialog[open]").forEach((sheet) => sheet.close());
const sheetIsOpen = () => document.querySelector("dialog[open]") !== null;
