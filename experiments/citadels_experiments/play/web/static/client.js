"use strict";
// Talking to the server, and the tables that this browser remembers.

class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

// The reply's data. A server that cannot be reached is a Refusal with status 0.
async function request(path, body, signal) {
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  let status, text;
  try {
    const response = await fetch(path, { ...post, signal });
    [status, text] = [response.status, await response.text()];
  } catch {
    throw new Refusal(0, "The server does not answer.");
  }
  if (status >= 400) throw new Refusal(status, text);
  return JSON.parse(text);
}

const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));

// Storage is only a convenience, and a browser may forbid it.
const memory = {
  read(key) {
    try {
      return JSON.parse(localStorage.getItem(`citadels ${key}`));
    } catch {
      return null;
    }
  },
  write(key, value) {
    try {
      localStorage.setItem(`citadels ${key}`, JSON.stringify(value));
    } catch {}
  },
};

const REMEMBERED_TABLES = 20;
const myTables = () => memory.read("tables") ?? [];

const myTable = (link) => myTables().find((table) => table.link === link);

function rememberTable(link, facts) {
  const tables = [{ ...myTable(link), ...facts, link }, ...myTables().filter((table) => table.link !== link)];
  memory.write("tables", tables.slice(0, REMEMBERED_TABLES).map(({ link, names, status, invitations }) => ({ link, names, status, invitations })));
}

const complain = (message) => put("problem", message && capital(message));

// An invitation's link, ready to copy. Browsers offer the clipboard only to a page on localhost or HTTPS.
function linkField({ name, link }) {
  const field = html("input", { readonly: "", value: new URL(link, location), "aria-label": `The invitation for ${name}`, focus: () => field.select() });
  const copy = async ({ currentTarget: button }) => {
    await navigator.clipboard.writeText(field.value);
    button.textContent = "Copied";
  };
  return html("div", { class: "row" }, field, navigator.clipboard && html("button", { class: "button", click: copy }, "Copy"));
}

const aboutInvitations = () => [
  html("p", {}, "Send each friend their own invitation. It works once, and gives them a private link to their seat."),
  ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname) &&
    html("p", { class: "soft" }, "These work on this computer only. For other devices, start the server with --host, and open the address that it prints."),
];
