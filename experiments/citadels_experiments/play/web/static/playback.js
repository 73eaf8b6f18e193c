"use strict";
// Shows what the others did, one line of the log at a time.

const PACES = { slow: 1.8, normal: 1, fast: 0.4, instant: 0 };
const USUAL_SECONDS = 0.65;
const SECONDS = {
  deal: 0, pack: 0, face_down: 0, discard_character: 0, keep: 0, pay: 0, score: 0, win: 0,
  pick: 0.45, silence: 0.75, round: 1.3, face_up: 1, reveal: 1.1, build: 1, crown: 0.9,
  ...Object.fromEntries("kill bewitch rob loot destroy seize confiscate swap_hands real_threat complete".split(" ").map((kind) => [kind, 1.8])),
};
const SHOWN_EVEN_IF_OWN = ["round", "loot", "complete"];
const OPENINGS = ["reveal", "round", "win"];

// What a line of the log did to its victim.
const BLOWS = {
  destroy: ({ subject }) => ({ district: subject, words: "destroyed" }),
  seize: ({ subject }) => ({ district: subject, words: "taken" }),
  confiscate: ({ subject }) => ({ district: subject, words: "taken" }),
  loot: ({ amount }) => ({ words: `robbed of ${amount} gold` }),
  real_threat: ({ amount }) => ({ words: `lost ${amount} gold` }),
  take_gold: ({ amount }) => ({ words: `lost ${amount} gold` }),
  take_card: () => ({ words: "lost a card" }),
  swap_hands: () => ({ words: "hand swapped" }),
};

const readLine = ([kind, text, seat, hurts, other, subject, amount]) => ({ kind, text, seat, hurts, other, subject, amount });
const blowsIn = (lines, newest) =>
  lines.filter(({ kind }) => kind in BLOWS).map((line) => ({ ...BLOWS[line.kind](line), seat: line.other, isNew: line === newest }));

class Playback {
  log = [];
  told = 0; // how many lines the player has been shown
  isPlaying = false;
  beats = []; // [length of the log, the scene by then]
  scene = null; // the one on the screen

  // `page` has tell(line, scene, before) for each line that is shown, and settle() for when all have been.
  constructor(seat, page) {
    Object.assign(this, { seat, page });
  }

  add({ log, log_start: start, beats, scene }) {
    this.log.push(...log.slice(this.log.length - start).map(readLine));
    this.beats = [...this.beats.filter(([length]) => length > this.told), ...beats, [this.log.length, scene]].sort(([one], [two]) => one - two);
  }

  skip() {
    this.told = this.log.length;
    this.endPause?.();
  }

  async play() {
    if (this.isPlaying) return;
    this.isPlaying = true;
    while (this.told < this.log.length) {
      const at = this.told++;
      const line = this.log[at];
      const isOwn = line.seat === this.seat && !SHOWN_EVEN_IF_OWN.includes(line.kind);
      const seconds = isOwn || document.hidden ? 0 : (SECONDS[line.kind] ?? USUAL_SECONDS) * PACES[byId("pace").value];
      const before = this.scene;
      this.scene = this.sceneAt(at);
      if (!seconds) continue;
      this.page.tell(line, this.scene, before);
      await new Promise((resolve) => setTimeout((this.endPause = resolve), 1000 * seconds));
    }
    this.isPlaying = false;
    this.scene = this.beats.at(-1)[1];
    this.page.settle();
  }

  // One step can end a turn, call ranks that nobody answers, and open the next turn. Its scene must wait for that.
  sceneAt(at) {
    const [end, after] = this.beats.find(([length]) => length > at);
    const { kind, seat, subject } = this.log[at];
    const toCome = this.log.slice(at + 1, end).map((line) => line.kind);
    const earlier = this.scene ?? after;
    const scene = toCome.some((kind) => OPENINGS.includes(kind)) ? earlier : after;
    const called = kind === "silence" || kind === "reveal" ? subject : scene.table.called;
    const seats = toCome.includes("loot") ? scene.seats.map((player, seat) => ({ ...player, gold: earlier.seats[seat].gold })) : scene.seats;
    return { ...scene, seats, table: { ...scene.table, called, actor: seat } };
  }
}
