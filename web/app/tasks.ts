// What the user can ask for, and the call that each makes from what has been given.
import type { Call } from "./client.ts";
import { fromBase64, isCollection, type Picked } from "./files.ts";
import type { SongInput } from "./song.tsx";

export const TASKS = {
  compare: { name: "Compare", question: "What do two songs share?" },
  scan: { name: "Scan", question: "Does a song borrow from a collection?" },
  audit: { name: "Audit", question: "Does a model copy its training set?" },
  dedupe: { name: "Duplicates", question: "Which files are versions of one song?" },
  motifs: { name: "Motifs", question: "What comes back within a song?" },
} as const;
export type Task = keyof typeof TASKS;

export interface Inputs {
  readonly task: Task;
  readonly a?: SongInput;
  readonly b?: SongInput;
  readonly collection: readonly Picked[];
  readonly ignore: readonly Picked[];
  readonly generated: readonly Picked[];
  readonly human: readonly Picked[];
  readonly against: readonly Picked[];
  readonly all: boolean;
  /** A year, or 0 for any. */
  readonly before: number;
  readonly priorArt: boolean;
  readonly promptBars: number;
}

export const NOTHING: Inputs = {
  task: "compare",
  collection: [],
  ignore: [],
  generated: [],
  human: [],
  against: [],
  all: false,
  before: 0,
  priorArt: false,
  promptBars: 0,
};

const MOST_HITS = 50;

/** A tunebook shows its first tune until another is chosen. */
const tuneOf = (song?: SongInput) =>
  song?.tune ?? (song && /\.(abc|txt|krn)$/i.test(song.picked.path) ? 1 : undefined);

/** Undefined while something is missing. `served` is whether the server has a catalogue of its own. */
export function callFor(inputs: Inputs, served: boolean): Call | undefined {
  const { task: command, a, b, collection, ignore, generated, human } = inputs;
  const searchable = served || collection.length > 0;
  const call = (files: Call["files"], settings: Call["settings"] = {}): Call => ({
    command,
    files,
    settings: { format: "report", ...settings },
  });
  const query = { tune: tuneOf(a), part: a?.part, bars: a?.bars?.join("-") };
  switch (command) {
    case "compare": {
      const priorArt = inputs.priorArt && searchable;
      const source = { sourceTune: tuneOf(b), sourcePart: b?.part, sourceBars: b?.bars?.join("-") };
      const more = { ignore, in: priorArt ? collection : [] };
      return (
        a && b && call({ a: [a.picked], b: [b.picked], ...more }, { ...query, ...source, priorArt })
      );
    }
    case "scan": {
      if (!(a && searchable)) return undefined;
      const settings = {
        ...query,
        all: inputs.all,
        before: (!collection.length && inputs.before) || undefined,
        top: MOST_HITS,
      };
      return call({ query: [a.picked], in: collection, ignore }, settings);
    }
    case "audit":
      if (!(generated.length && searchable)) return undefined;
      return call({ generated, train: collection, human }, { promptBars: inputs.promptBars });
    case "dedupe":
      return searchable ? call({ source: collection, against: inputs.against }) : undefined;
    case "motifs":
      return a && call({ source: [a.picked] }, { tune: query.tune });
  }
}

/** Where dropped files go: two are compared, and a folder or a zip is searched or audited. */
export function placed(inputs: Inputs, picked: Picked[], slot?: "a" | "b"): Inputs {
  const { task, a, b, generated } = inputs;
  if (task === "audit")
    return { ...inputs, [generated.length ? "collection" : "generated"]: picked };

  if (task === "dedupe") return { ...inputs, collection: picked };
  if (isCollection(picked)) return { ...inputs, task: "scan", collection: picked };
  const [first, second] = picked.map((each) => ({ picked: each }));
  if (second) return { ...inputs, task: "compare", a: first, b: second };
  return { ...inputs, [slot ?? (task === "compare" && a && !b ? "b" : "a")]: first };
}

/** Every input filled from the bundled examples, given as base64 by path. */
export function withExamples(task: Task, examples: Record<string, string>): Inputs {
  const below = (folder: string) =>
    Object.entries(examples)
      .filter(([path]) => path.startsWith(`${folder}/`))
      .map(([path, bytes]) => fromBase64(path, bytes));
  const song = (path: string) => ({ picked: fromBase64(path.split("/").at(-1)!, examples[path]!) });
  const [a, b] = [song("new-song.mid"), song("catalogue/londonderry-air.abc")];
  // Only the model's output has a second version of a song.
  const collection = [...below("catalogue"), ...(task === "dedupe" ? below("generated") : [])];
  return { ...NOTHING, task, a, b, collection, generated: below("generated") };
}
