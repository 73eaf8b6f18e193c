"use strict";
// The pictures: a building for each district, and a line emblem for each character and sign.

// A building is a list of parts from back to front, each `shape left width height`, on a ground of 48 by 40.
const BUILDINGS = {
  manor: "chimney 30 4 27, hip 9 30 16",
  castle: "flag 6 9 22, flag 33 9 22, fort 14 20 18",
  palace: "onion 2 8 18, onion 38 8 18, dome 17 14 25, hip 9 30 14",
  temple: "columns 12 24 14",
  church: "gable 19 20 12, spire 10 10 18",
  monastery: "spire 31 8 18, hip 5 28 12, gate 28 15 11",
  cathedral: "gable 17 14 21, spire 7 10 22, spire 31 10 22",
  tavern: "chimney 28 4 24, gable 14 20 14",
  market: "stall 5 18 13, stall 25 18 16",
  trading_post: "gable 8 16 19, stall 23 18 12",
  docks: "crane 27 16 28, gable 6 18 16, water 0 48 4",
  harbor: "dome 6 8 27, ship 19 25 30, water 0 48 4",
  town_hall: "flag 19 10 25, hip 5 38 14",
  watchtower: "fort 18 12 28",
  prison: "fort 27 11 22, flat 10 20 15",
  barracks: "flag 5 8 18, saw 12 31 12",
  fortress: "fort 16 16 31, fort 3 10 23, fort 35 10 23, gate 12 24 15",
  armory: "chimney 10 5 27, fort 9 30 16",
  basilica: "dome 16 16 22, gable 4 12 13, gable 32 12 13, columns 15 18 11",
  capitol: "dome 15 18 23, flat 3 42 12, columns 14 20 12",
  dragon_gate: "pagoda 15 18 27, gate 10 28 17, pagoda 3 9 15, pagoda 36 9 15",
  factory: "chimney 34 5 34, chimney 27 4 28, saw 6 36 14",
  framework: "crane 24 19 33, frame 6 24 22",
  gold_mine: "hill 1 46 27, gate 16 16 14",
  great_wall: "fort 0 48 13, fort 7 9 22, fort 32 9 22",
  haunted_quarter: "moon 33 10 36, spire 7 8 17, gable 15 13 18, gable 28 13 11",
  imperial_treasury: "onion 19 10 24, fort 7 34 19, columns 15 18 10",
  ivory_tower: "spire 19 10 27, flat 15 18 7",
  keep: "flag 20 8 27, fort 12 24 24",
  laboratory: "chimney 32 3 29, onion 10 13 21, flat 21 18 14",
  library: "dome 7 10 20, dome 31 10 20, columns 11 26 16",
  map_room: "dome 14 20 17, flag 34 6 17",
  monument: "obelisk 20 8 31, flat 13 22 7",
  museum: "hip 3 42 14, columns 12 24 18",
  necropolis: "moon 4 9 35, grave 3 8 11, grave 37 8 9, columns 15 18 15",
  observatory: "moon 37 8 37, dome 13 20 22",
  park: "tree 3 16 24, tree 29 16 21, tree 14 20 32",
  poor_house: "gable 10 15 12, hip 24 15 9",
  quarry: "hill 0 32 24, crane 26 18 30, flat 27 13 6",
  school_of_magic: "spire 5 8 16, spire 34 9 21, onion 17 13 25, flat 11 26 11",
  secret_vault: "hill 4 40 20, grave 18 12 13",
  smithy: "chimney 11 7 29, gable 9 20 13, stall 27 14 11",
  stables: "hip 4 40 13, gate 8 14 12, gate 26 14 12",
  statue: "figure 18 12 35, flat 15 18 10",
  theater: "flag 4 6 20, flag 38 6 20, dome 11 26 15, stall 14 20 12",
  thieves_den: "moon 5 8 35, gable 25 14 21, gable 11 17 13",
  wishing_well: "frame 15 18 19, pagoda 14 20 0 19, flat 13 22 8",
};

const box = (x, y, w, h) => `M${x} ${y}h${w}v${h}h${-w}z`;
const disc = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;
const arch = (x, y, w, h) => `M${x} ${y + h}v${w / 2 - h}a${w / 2} ${w / 2} 0 0 1 ${w} 0v${h - w / 2}z`;
const peak = (x, y, w, rise) => `M${x - 1.5} ${y}l${w / 2 + 1.5} ${-rise}l${w / 2 + 1.5} ${rise}z`;
// `draw` at the middle of each of the bays, about `pitch` wide, that a wall divides into.
function bays(x, w, pitch, draw) {
  const count = Math.max(1, Math.round(w / pitch));
  return Array.from({ length: count }, (_, index) => draw(x + ((index + 0.5) * w) / count, w / count, index)).join("");
}

function house(x, y, w, h, roof) {
  const floors = Array.from({ length: Math.floor((h - 2) / 7.5) }, (_, floor) => y + 3.5 + 7.5 * floor);
  return { wall: box(x, y, w, h), light: floors.map((top) => bays(x, w, 8, (at) => arch(at - 1.2, top, 2.4, 4))).join(""), roof };
}

// Each takes a part's left, top, width and height, and gives a path for each paint.
const SHAPES = {
  flat: (x, y, w, h) => house(x, y, w, h, box(x - 1, y - 1.5, w + 2, 2)),
  gable: (x, y, w, h) => house(x, y, w, h, peak(x, y, w, w / 2)),
  hip: (x, y, w, h) => house(x, y, w, h, `M${x - 2} ${y}l6 -7h${w - 8}l6 7z`),
  spire: (x, y, w, h) => house(x, y, w, h, peak(x, y, w, Math.min(16, y - 1))),
  flag: (x, y, w, h) => house(x, y, w, h, `${peak(x, y, w, 7)}M${x + w / 2 - 0.4} ${y - 6}v-7l6 2l-5.2 2v3z`),
  dome: (x, y, w, h) => house(x, y, w, h, arch(x - 0.5, y - w / 2 - 1, w + 1, w / 2 + 1) + box(x + w / 2 - 0.6, y - w / 2 - 4, 1.2, 4)),
  onion: (x, y, w, h) => house(x, y, w, h, `M${x + 1} ${y}c-6 -7 ${w / 2 - 2} -7 ${w / 2 - 1} -13c1 6 ${w / 2 + 5} 6 ${w / 2 - 1} 13z`),
  pagoda: (x, y, w, h) => house(x, y, w, h, `M${x - 2} ${y}l-2 -4q${w / 2} 2 ${w / 2 + 4} -6q4 8 ${w / 2 + 4} 6l-2 4z`),
  fort: (x, y, w, h) => house(x, y, w, h, box(x - 1, y - 1.5, w + 2, 3) + bays(x - 2, w + 4, 5, (at) => box(at - 1.5, y - 4, 3, 3))),
  saw: (x, y, w, h) => house(x, y, w, h, bays(x, w, 11, (at, bay) => `M${at - bay / 2} ${y}l${bay} -7v7z`)),
  gate: (x, y, w, h) => ({ wall: box(x, y, w, h), light: arch(x + w / 2 - 4, y + h - 9, 8, 9), roof: box(x - 1, y - 1.5, w + 2, 2.5) }),
  columns: (x, y, w, h) => ({
    wall: box(x, y, w, h), dark: bays(x + 1, w - 2, 5, (at) => box(at - 1.2, y + 2, 2.4, h - 4)), roof: peak(x - 1, y, w + 2, 7),
  }),
  stall: (x, y, w, h) => ({
    wall: box(x, y, w, h), light: box(x + 2, y + 3, w - 4, h - 7),
    roof: `M${x - 1} ${y}l2 -5h${w - 2}l2 5z${bays(x - 1, w + 2, 5, (at, bay) => `M${at - bay / 2} ${y - 0.2}q${bay / 2} 5 ${bay} 0z`)}`,
  }),
  chimney: (x, y, w, h) => ({ wall: box(x, y, w, h), smoke: disc(x + w, y - 2.5, 1.8) + disc(x + w + 4, y - 4, 1.3) }),
  obelisk: (x, y, w, h) => ({ wall: `M${x} ${y + h}l1.5 ${-h}h${w - 3}l1.5 ${h}z`, roof: peak(x + 2.5, y, w - 5, 6) }),
  grave: (x, y, w, h) => ({ wall: arch(x, y, w, h), dark: disc(x + w / 2, y + h / 2, 1.5) + box(x + w / 2 - 0.7, y + h / 2, 1.4, 4) }),
  hill: (x, y, w, h) => ({ roof: `M${x} ${y + h}l${w * 0.25} ${-h * 0.7}l${w * 0.12} 3l${w * 0.18} ${-h * 0.3 - 3}l${w * 0.45} ${h}z` }),
  tree: (x, y, w, h) => ({ wall: box(x + w / 2 - 1.2, y + w / 2, 2.4, h - w / 2), roof: disc(x + w / 2, y + w / 2, w / 2) }),
  figure: (x, y, w) => ({ roof: `${disc(x + w / 2, y + 4, 3)}M${x + 1} ${y + 25}l2 -17h${w - 6}l5 -7l1.5 1l-5 9l.5 14z` }),
  frame: (x, y, w, h) => ({ line: `${box(x, y, w, h)}M${x} ${y + h / 2}h${w}M${x} ${y}l${w} ${h}M${x + w} ${y}l${-w} ${h}` }),
  crane: (x, y, w, h) => ({ line: `M${x + 4} ${y + h}v${-h}M${x} ${y + 3}h${w}v9M${x + 4} ${y}l${w - 4} 3`, roof: box(x + w - 3, y + 12, 6, 5) }),
  ship: (x, y, w, h) => ({
    wall: `M${x + w / 2 + 1} ${y}q12 9 10 ${h - 11}h-10zM${x + w / 2 - 1} ${y + 5}v${h - 16}h-9z`, roof: `M${x} ${y + h - 9}h${w}l-5 7h${10 - w}z`,
  }),
  water: (x, y, w, h) => ({ water: `M${x} ${y + 1}${bays(x, w, 8, (_, bay) => `q${bay / 2} -3 ${bay} 0`)}v${h - 1}h${-w}z` }),
  moon: (x, y, w) => ({ light: `M${x + w / 2} ${y}a${w / 2} ${w / 2} 0 1 0 ${w / 2} ${w * 0.6}a${w / 2.5} ${w / 2.5} 0 0 1 ${-w / 2} ${-w * 0.6}z` }),
};

function building(name) {
  const paths = (BUILDINGS[name] ?? BUILDINGS.manor).split(", ").map((part) => {
    const [shape, ...numbers] = part.split(" ");
    const [left, width, height, raised = 0] = numbers.map(Number);
    const paints = SHAPES[shape](left, 40 - height - raised, width, height);
    return Object.entries(paints).map(([paint, d]) => svg("path", { class: paint, d }));
  });
  return svg("svg", { class: "building", viewBox: "0 0 48 40", "aria-hidden": "true" }, paths);
}

// Strokes on a square of 24.
const EMBLEMS = {
  assassin: "M21 3l-2 7-8 6-3-3 6-8zM6 11l7 7M9.5 14.5L4 20M3 19l2 2",
  witch: "M2 19q10 4 20 0l-5-2L14 7l4-2-6-2-5 14zM8 14q4 2 8 0",
  magistrate: "M12 3v18M7 21h10M4 7h16M5 7l-3 7q3 3 6 0zM19 7l-3 7q3 3 6 0z",
  thief: "M2 8q5-2 10 1 5-3 10-1 0 9-6 8l-4-2-4 2q-6 1-6-8zM6 11l3 1.5M18 11l-3 1.5",
  spy: `M2 12q10-13 20 0-10 13-20 0z${disc(12, 12, 3)}`,
  blackmailer: `M3 6h18v13H3zM3 6l7 6M21 6l-7 6${disc(12, 13, 2.2)}`,
  magician: "M3 21L15 9M18 2v4M18 10v3M20 8h3M11 4l2 2M21 4l-1 1M6 7v4M4 9h4M16 17v4M14 19h4",
  wizard: "M12 2l2.6 6.8L22 9.2l-5.7 4.7 1.9 7.1-6.2-4-6.2 4 1.9-7.1L2 9.2l7.4-.4z",
  seer: `${disc(12, 10, 7)}M7 16l-2 5h14l-2-5M8.5 9a4 4 0 0 1 3-3`,
  king: "M4 19L2 7l6 5 4-8 4 8 6-5-2 12zM4 16h16",
  emperor: `${disc(12, 15, 7)}M12 15V1M9 4h6M5 15h14`,
  patrician: `M5 21h14M8 21V9M12 21V9M16 21V9M5 4h14M7 9h10${disc(5, 6.5, 2.5)}${disc(19, 6.5, 2.5)}`,
  bishop: "M6 21L4 11q3-6 8-9 5 3 8 9l-2 10zM12 8v8M9 11h6",
  abbot: "M3 18q3-2 3-8a6 6 0 0 1 12 0q0 6 3 8zM10 20q2 3 4 0M12 2v2",
  cardinal: "M2 11q10 4 20 0M7 11a5 6 0 0 1 10 0M6 13v4l-2 4h4l-2-4M18 13v4l-2 4h4l-2-4",
  merchant: "M9 8L7 3h10l-2 5q6 5 5 10-1 3-8 3t-8-3q-1-5 5-10zM8 8h8M12 12v5",
  alchemist: "M8 3h8M10 3v6L4 19q0 2 2 2h12q2 0 2-2L14 9V3M7 15h10",
  trader: "M12 2l9 5v10l-9 5-9-5V7zM3 7l9 5 9-5M12 12v10M7.5 4.5l9 5",
  architect: `${disc(12, 5, 2)}M11 7L5 22M13 7l6 15M4 13q8 6 16 0M12 1v2`,
  navigator: `${disc(12, 4.5, 2.2)}M12 7v15M8 10h8M3 14q1 7 9 8 8-1 9-8M3 14l3 1.5M21 14l-3 1.5`,
  scholar: "M12 6Q8 3 2 5v14q6-2 10 1 4-3 10-1V5q-6-2-10 1zM12 6v14",
  warlord: "M3 3l17 17M21 3L4 20M3 3v3M3 3h3M21 3v3M21 3h-3M14 19l5-5M5 14l5 5",
  diplomat: "M3 8h17l-4-4M20 8l-4 4M21 17H4l4-4M4 17l4 4",
  marshal: "M12 2l8 3v7q-1 7-8 10-7-3-8-10V5zM7 14l5-5 5 5",
  queen: `M3 19q9-4 18 0l1-7-5 3-5-7-5 7-5-3z${disc(12, 4.5, 1.8)}`,
  artist: `M12 3a9 9 0 1 0 0 18q3 0 2-3t3-3q4 0 4-4-1-8-9-8z${disc(7.5, 12, 0.7)}${disc(10, 7.5, 0.7)}${disc(15.5, 8.5, 0.7)}`,
  tax_collector: "M3 20V10q0-5 5-5h8q5 0 5 5v10zM3 12h7M14 12h7M10 10h4v5h-4z",
  hidden: "M8 9a4 4 0 1 1 6 3.5q-2 1-2 3M12 19.5v.5",
  gold: `${disc(12, 12, 9)}${disc(12, 12, 5)}`,
  cards: "M9 3h11v15H9zM9 6H4v15h11v-3",
  done: "M4 13l5 5L20 6",
  pass: "M5 5l14 14M19 5L5 19",
};

const emblem = (name) => svg("svg", { class: "emblem", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: EMBLEMS[name] ?? EMBLEMS.hidden }));
