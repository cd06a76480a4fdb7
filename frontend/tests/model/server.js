// A stand-in for the server's socket, with a run that has a timeline and no numbers. Like the real one, it obeys
// commands in order, skips frames, and sends a scene or a recipe only when that has changed.

const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

export class FakeConnection {
  /** Commands on their way, and replies on theirs. */
  commands = [];
  replies = [];
  run = null;
  #sent = null;
  #done = 0;
  #opening = 0;
  #stale = false;

  get idle() {
    return !this.commands.length && !this.replies.length && !this.#stale;
  }

  /** Obeys so many commands, and then sends a frame if none is left. */
  work(count = Infinity) {
    for (const command of this.commands.splice(0, count)) {
      try {
        this.#obey(JSON.parse(JSON.stringify(command)));
      } catch (error) {
        if (!(error instanceof RangeError)) throw error;
        this.replies.push({ type: "refusal", id: command.id, text: error.message });
      }
      this.#done = command.id;
      this.#stale = this.run !== null;
    }
    if (this.#stale && !this.commands.length) this.#sendFrame();
  }

  /** The world and the parameters in force. */
  get stage() {
    const { world, parameters, edits, step } = this.run;
    const made = edits.filter((edit) => edit.at_step <= step);
    return {
      world: Object.assign({}, world, ...made.map((edit) => edit.world)),
      parameters: Object.assign({}, parameters, ...made.map((edit) => edit.parameters)),
    };
  }

  #obey(command) {
    const { run } = this;
    if (JSON.stringify(command).includes("unsound")) throw new RangeError("that is unsound");
    if (command.type === "open") {
      const { world, parameters = {}, edits = [], step = 0, reached = 0 } = JSON.parse(command.experiment);
      this.run = { world, parameters, edits, step, reached: Math.max(step, reached), playing: false };
      this.#opening = command.id;
      this.#sent = null;
      return;
    }
    if (!run) throw new RangeError("no experiment is open");
    switch (command.type) {
      case "revise":
        if (command.kept > run.edits.length) throw new Error("the page has lost track of the recipe");
        run.edits = [...run.edits.slice(0, command.kept), ...command.edits.map((text) => JSON.parse(text))];
        Object.assign(run, { step: command.step, reached: command.reached, playing: false });
        this.#opening = command.id;
        this.#sent = { ...this.#sent, start: this.#start, edits: run.edits };
        return;
      case "seek":
        return this.#goTo(command.step);
      case "step":
        return this.#goTo(Math.max(0, run.step + (command.back ? -1 : 1)));
      case "play":
      case "pause":
        run.playing = command.type === "play";
        return;
      case "edit":
        return this.#edit({ world: command.fields });
      case "tune":
        return this.#edit({ parameters: command.parameters });
      case "drive":
        this.#record({ move: command.action });
        return this.#goTo(run.step + 1);
      case "restart":
        return this.#restart();
    }
  }

  #goTo(step) {
    Object.assign(this.run, { step, reached: Math.max(step, this.run.reached) });
  }

  #restart() {
    Object.assign(this.run, this.stage, { edits: [], step: 0, reached: 0, playing: false });
  }

  #edit(edit) {
    this.#record(edit);
    if (this.run.step === 0) this.#restart();
  }

  #record(edit) {
    const { run } = this;
    const here = run.edits.find(({ at_step }) => at_step === run.step);
    const world = { ...here?.world, ...edit.world };
    const parameters = { ...here?.parameters, ...edit.parameters };
    const earlier = run.edits.filter(({ at_step }) => at_step < run.step);
    run.edits = [...earlier, { at_step: run.step, world, parameters, move: edit.move }];
    run.reached = run.step;
  }

  get #start() {
    const { world, parameters } = this.run;
    return {
      world: JSON.stringify(world),
      methods: [{ algorithm: "sarsa", parameters }],
      seed: 0,
      same_episodes: false,
    };
  }

  #sendFrame() {
    const { run } = this;
    const sent = this.#sent;
    if (run.playing) this.#goTo(run.step + 3);
    const { world, parameters } = this.stage;
    const start = this.#start;
    const scene = {
      ...start,
      world: JSON.stringify(world),
      methods: [{ algorithm: "sarsa", parameters }],
      layout: 0,
      states: null,
    };
    let kept = 0;
    while (sent && kept < run.edits.length && same(sent.edits[kept], run.edits[kept])) kept++;
    const edits = run.edits
      .slice(kept)
      .map((edit) => ({ step: edit.at_step, kind: "world", text: JSON.stringify(edit) }));
    const newStart = same(sent?.start, start) ? null : start;
    this.replies.push({
      type: "frame",
      id: this.#done,
      opening: this.#opening,
      step: run.step,
      update: null,
      reached: run.reached,
      checksum: "",
      playing: run.playing,
      hurrying: false,
      scene: same(sent?.scene, scene) ? null : scene,
      recipe: newStart || edits.length || kept < sent.edits.length ? { start: newStart, kept, edits } : null,
      messages: [],
    });
    this.#sent = { start, scene, edits: run.edits };
    this.#stale = false;
  }
}
