// The parts of a piece of work. Each can be replaced, set aside and downloaded by itself.
//
// A piece of work has the fields of one or more parts, and `own`: the parts that the user typed or
// brought. Only those are worth keeping; examples and the server's file can be opened again.

export const BLANK = {
  base: {
    name: "base.kb",
    base: "",
    syntax: "",
    block: "",
    file: null, // While the base is the server's file: its id, and the version that was read.
    unsaved: false,
    verdicts: {}, // What changed verdicts are compared with.
    cell: null,
  },
  queries: { queries: "" },
  case: { values: {}, given: "", conclusion: null, whyNot: "" },
  derivation: { derivation: "" },
  postulate: { premises: "", unless: "", gives: "" },
};

export const partsOf = (work) =>
  Object.keys(BLANK).filter((part) => Object.keys(BLANK[part]).some((field) => field in work));

/** These parts of a piece of work. A field that is missing, or of the wrong type, is blank. */
export function pick(work, parts = partsOf(work)) {
  const isSound = (value, blank) =>
    blank === null ? value !== undefined : value !== null && typeof value === typeof blank;
  const fields = parts
    .flatMap((part) => Object.entries(BLANK[part]))
    .map(([field, blank]) => [field, isSound(work[field], blank) ? work[field] : blank]);
  return { ...Object.fromEntries(fields), own: parts.filter((part) => work.own?.includes(part)) };
}

export function textOf(work, part) {
  if (part === "postulate") {
    const headed = Object.keys(BLANK.postulate).map((name) => work[name] && `# ${name}\n${work[name]}`);
    return headed.filter(Boolean).join("\n");
  }
  if (part !== "case") return work[part];
  const settings = Object.entries(work.values).map(([name, value]) => `${name} = ${value}`);
  return [...settings, work.given].filter(Boolean).join("\n");
}

export function fileNameOf({ name = "my.kb" }, part) {
  const endings = {
    queries: ".queries",
    case: "-case.txt",
    derivation: ".proof",
    postulate: "-postulate.txt",
    all: "-work.json",
  };
  return part === "base" ? name : name.replace(/\.[^.]*$/, "") + endings[part];
}

/** The parts that are the user's own, and not empty. */
export function ownParts(work) {
  const sound = pick(work);
  return sound.own.filter((part) => textOf(sound, part).trim());
}

/** Whether `other` has the text of each of the user's own parts of `work`. */
export function isWithin(work, other) {
  const [one, two] = [pick(work), pick(other)];
  return ownParts(one).every(
    (part) => two.own.includes(part) && textOf(one, part) === textOf(two, part),
  );
}
