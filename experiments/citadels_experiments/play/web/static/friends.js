"use strict";
// The other people at the table: where they are, and what can be done if one is missing.

const STATUS_WORDS = { here: "is here.", away: "is away.", invited: "has not come yet." };

const isPerson = (player) => "status" in player;

// A word to put beside a player's name.
function tagOf(player, isOwn) {
  if (!isPerson(player)) return player.level === "custom" ? "bot" : `${player.level} bot`;
  return player.stand_in ? "a bot plays" : isOwn ? "you" : { away: "away", invited: "invited" }[player.status];
}

const myInvitations = () => myTable(location.pathname)?.invitations ?? [];

// `ask(route, body)` sends a request, and redraws the page.
function friendRow(player, seat, ask) {
  const invitation = player.may_invite && myInvitations().find((held) => held.invitation === player.invitation);
  const invite = () => ask("invite", { seat }, (made) =>
    rememberTable(location.pathname, { invitations: [...myInvitations().filter((held) => held.seat !== seat), made] }));
  const button = (name, click, words) => html("button", { class: "button", "data-key": `${name} ${seat}`, click }, words);
  return html(
    "li", {},
    html("p", {}, html("b", {}, player.name), ` ${STATUS_WORDS[player.status]}`, player.stand_in && " A bot plays for them until they take over."),
    invitation && linkField(invitation),
    (player.may_invite || player.may_seat_bot) && html(
      "div", { class: "row" },
      player.may_invite && button("invite", invite, "Make a new invitation"),
      player.may_seat_bot && button("bot", () => ask("seat_bot", { seat }), "Let a bot play for them"),
    ),
  );
}

const friendRows = (players, own, ask) => players.map((player, seat) => isPerson(player) && seat !== own && friendRow(player, seat, ask));

function openFriends() {
  openSheet(
    "Friends",
    aboutInvitations(),
    html("ol", { id: "company", class: "friends" }),
    html("p", { class: "soft" }, "After a minute away, a friend can be invited again or have a bot play for them. Everybody at the table is told."),
  ).classList.add("medium");
}
