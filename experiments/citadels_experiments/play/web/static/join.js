"use strict";
// An invitation. Taking it leads to a link that only this browser has.

const API = `/api${location.pathname}`;
const NUMBER_LENGTH = 12; // Every link to a table starts with that table's number.

const tableNumber = (link) => link.split("/").at(-1).slice(0, NUMBER_LENGTH);
const seatHere = myTables().find(({ link }) => tableNumber(link) === tableNumber(location.pathname));

async function openInvitation() {
  const { seat, players, max_name: longest } = await request(API);
  const { name, status } = players[seat];
  const others = listed(players.filter((_, other) => other !== seat).map((player) => player.name));
  const isNew = status === "invited";
  if (seatHere && !isNew && (await request(`/api${seatHere.link}/guide`).catch(() => ({ seat }))).seat !== seat) {
    throw new Error(`This invitation is for ${name}, and you have another seat at this table.`);
  }
  put("company", isNew ? `A seat is waiting for you at a table with ${others}.` : `Go on as ${name}, at the table with ${others}.`);
  if (seatHere && isNew) byId("company").append(html("b", {}, `You already sit at this table. If you take this seat too, ${name} cannot.`));
  Object.assign(byId("name"), { value: name, maxLength: longest });
  byId("naming").hidden = !isNew;
  byId("sit").hidden = false;
}

async function sit(event) {
  event.preventDefault();
  byId("sit").disabled = true;
  try {
    const { link } = await request(API, { name: byId("name").value });
    rememberTable(link, { names: [byId("name").value], status: "Joined" });
    location.replace(link);
  } catch (error) {
    complain(error.message);
    byId("sit").disabled = false;
  }
}

byId("form").addEventListener("submit", sit);
if (seatHere) Object.assign(byId("return"), { href: seatHere.link, hidden: false });
openInvitation().catch((error) => complain(error.message));
