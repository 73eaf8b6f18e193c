// Plays from inside the page, which costs far less than a message to the browser for each step.
try {
  localStorage["citadels taught"] ??= "true";
  localStorage["citadels pace"] ??= '"instant"';
} catch {} // A blank page has no storage.

window.player = {
  choices: () => [...document.querySelectorAll("#dock [data-action]")],

  // The decision on the screen, once there is one with another ticket than this.
  next(ticket) {
    return new Promise((resolve, reject) => {
      const timer = setInterval(() => {
        const dock = document.getElementById("dock");
        if (!dock?.dataset.decision || dock.dataset.ticket === ticket || dock.ariaBusy === "true") return;
        clearInterval(timer);
        if (document.documentElement.scrollWidth > innerWidth) reject(new Error("the page is wider than the screen"));
        resolve({ decision: dock.dataset.decision, ticket: dock.dataset.ticket, actions: this.choices().map((button) => button.dataset.action) });
      }, 10);
      setTimeout(() => reject(new Error(`no decision came: ${document.getElementById("problem").textContent}`)), 300000);
    });
  },

  // What a finger would touch in the middle of the button. It throws if something else lies on top.
  reach(button) {
    button.scrollIntoView({ block: button.dataset.action ? "nearest" : "start" });
    const { x, y, width, height } = button.getBoundingClientRect();
    const touched = document.elementFromPoint(x + width / 2, y + height / 2);
    if (!button.contains(touched)) throw new Error(`${button.dataset.action ?? button.ariaLabel} cannot be reached`);
    return touched;
  },

  // Build when possible, and otherwise take the choices in turn. Returns the actions.
  async play(moves) {
    const played = [];
    for (let now = await this.next(); played.length < moves && now.decision !== "game_over"; now = await this.next(now.ticket)) {
      const buttons = this.choices();
      const button = buttons.find(({ dataset }) => dataset.action.startsWith("build")) ?? buttons[now.ticket % buttons.length];
      played.push(button.dataset.action);
      this.reach(button).dispatchEvent(new MouseEvent("click", { bubbles: true }));
      document.getElementById("end-anyway")?.click();
    }
    return played;
  },

  // From now on, note each line that the page tells, with what the table shows by then.
  listen() {
    const texts = (selector) => [...document.querySelectorAll(selector)].map((element) => element.textContent);
    this.told = [];
    new MutationObserver(() => ["story", "blow"].includes(document.getElementById("dock").dataset.showing) && this.told.push({
      line: texts("#question")[0],
      called: texts("#cast .called .title"),
      struck: texts("#cast .struck .title, #seats > .struck :is(.name, .blow, .ruin .title)"),
      gold: texts("#seats .gold").map((text) => parseInt(text)),
      moving: document.getAnimations().length > 0,
    })).observe(document.getElementById("asking"), { childList: true });
  },
};
