// What the referee's calls say about the village.

export function read(calls) {
  const village = {
    // By seat: a role that is certain, a role seen in a vision, a death, and a selection.
    roles: {},
    visions: {},
    deaths: {},
    selections: {},
    // `{when, kind, seat, ...}`, oldest first.
    events: [],
    hangings: 0,
  };
  // A resume repeats what is known, but nothing of one kind happens twice in a day or a night.
  const record = (when, kind, details) => {
    const known = village.events.some((event) => event.when === when && event.kind === kind);
    if (!known) village.events.push({ when, kind, ...details });
  };
  // Each day ends in one hanging, so they date everything, even in a burst.
  const night = () => `Night ${village.hangings}`;
  const hear = {
    reveal(seat, how, role) {
      village[how === "vision" ? "visions" : "roles"][seat] = role;
      if (how === "self") village.phase = null; // The visions that follow are of no known night.
      if (how === "vision" && village.phase) record(night(), "vision", { seat, role });
    },
    phase(phase) {
      Object.assign(village, { phase, selections: {}, sanctuary: null });
    },
    sanctuary(seat) {
      village.sanctuary = seat;
      record(night(), "sanctuary", { seat });
    },
    selected(seat, target) {
      village.selections[seat] = target;
    },
    died(seat, cause, role) {
      if (village.deaths[seat]) return;
      village.deaths[seat] = cause;
      village.roles[seat] = role;
      if (cause !== "villager") return record(night(), cause, { seat, role });
      village.hangings += 1;
      record(`Day ${village.hangings}`, cause, { seat, role, voters: backersOf(village, seat) });
    },
    no_deaths() {
      record(night(), "quiet");
    },
    win(side) {
      Object.assign(village, { side, selections: {}, sanctuary: null });
    },
  };
  for (const [name, ...args] of calls) hear[name]?.(...args);
  return village;
}

export function backersOf({ selections }, target) {
  return Object.keys(selections).filter((seat) => selections[seat] === target);
}
