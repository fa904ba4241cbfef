// What the user can ask for: each task's boxes and settings.
import type { FileField } from "../../src/server/requests.ts";
import { type Given, isSong } from "./files.ts";

export interface Box {
  readonly field: FileField;
  readonly title: string;
  readonly holds: "song" | "set";
  readonly hint?: string;
  /** `served`: unless the server has a catalogue, which then stands in. */
  readonly needed?: "always" | "served";
  /** It lies under "More options", and takes only what is dropped on it. */
  readonly more?: true;
  /** It takes a set in place of its one song, where that is aimed at it. */
  readonly orSet?: true;
}

const song = (field: FileField, title: string): Box => ({
  field,
  title,
  holds: "song",
  needed: "always",
});
const set = (field: FileField, title: string, rest: Partial<Box>): Box => ({
  field,
  title,
  holds: "set",
  hint: "Drop a folder, an archive or a table of songs here.",
  ...rest,
});

const SEARCHED = set("in", "Where to search", {
  hint: "Drop a folder, an archive or a table of songs here. A CSV sheet of files and years dates them.",
  needed: "served",
});
const IGNORED = set("ignore", "Music to ignore", {
  hint: "Tunes that are free to use: shown, but not counted.",
  more: true,
});

export type Task = "compare" | "scan" | "find" | "audit" | "dedupe" | "motifs";

export const TASKS: Record<Task, { name: string; question: string; boxes: readonly Box[] }> = {
  compare: {
    name: "Compare",
    question: "What do two songs share?",
    boxes: [
      song("a", "The new song"),
      song("b", "The earlier song"),
      { ...SEARCHED, more: true },
      IGNORED,
    ],
  },
  scan: {
    name: "Scan",
    question: "Does a song borrow from a collection?",
    boxes: [
      { ...song("query", "The new song"), orSet: true },
      SEARCHED,
      IGNORED,
      set("decisions", "Earlier decisions", {
        hint: "The CSV files that were saved from earlier scans.",
        more: true,
      }),
    ],
  },
  find: {
    name: "Find",
    question: "Which songs have these notes or chords?",
    boxes: [song("query", "The pattern"), SEARCHED],
  },
  audit: {
    name: "Audit",
    question: "Does a model copy its training set?",
    boxes: [
      set("generated", "What the model wrote", {
        hint: "Drop a folder, an archive or a table of its pieces here.",
        needed: "always",
      }),
      set("train", "What it was trained on", { needed: "served" }),
      set("human", "Human music (optional)", {
        hint: "Songs that it was not trained on, as a yardstick.",
      }),
    ],
  },
  dedupe: {
    name: "Duplicates",
    question: "Which files are versions of one song?",
    boxes: [
      set("source", "The songs", { needed: "always" }),
      set("against", "Another set (optional)", {
        hint: "Such as a training set, to find what is in both.",
      }),
    ],
  },
  motifs: {
    name: "Motifs",
    question: "What comes back within a song?",
    boxes: [song("source", "The song")],
  },
};

export const ALL_TASKS = Object.keys(TASKS) as Task[];

/** Numbers are as typed: NaN where the field is empty. */
export interface Inputs extends Readonly<Partial<Record<FileField, Given>>> {
  readonly top: number;
  readonly before: number;
  readonly promptBars: number;
  readonly promptSeconds: number;
  readonly allowUnchecked: number;
  readonly pattern: string;
  readonly column: string;
  /** They head the report, and need no new run. */
  readonly title: string;
  readonly author: string;
  readonly all: boolean;
  readonly priorArt: boolean;
  readonly rhythm: boolean;
  readonly chords: boolean;
}

export const NOTHING: Inputs = {
  top: 50,
  before: NaN,
  promptBars: 0,
  promptSeconds: NaN,
  allowUnchecked: NaN,
  pattern: "",
  column: "",
  title: "",
  author: "",
  all: false,
  priorArt: false,
  rhythm: false,
  chords: false,
};

export const NUMBERS = {
  top: { label: "Most hits", least: 1 },
  before: { label: "Only works dated before the year", least: 1 },
  promptBars: { label: "Opening bars that were prompts", least: 0 },
  promptSeconds: { label: "Seconds of prompt, in place of bars", least: 0 },
  allowUnchecked: { label: "Unchecked files to accept", least: 0 },
} as const;

/** The boxes that are in use. */
export const boxesOf = (task: Task, { priorArt }: Inputs): Box[] =>
  TASKS[task].boxes.filter(({ field }) => task !== "compare" || field !== "in" || priorArt);

/** The one song that a box holds. A batch is none. */
export const songIn = ({ field }: Box, inputs: Inputs): Given | undefined =>
  inputs[field] && isSong(inputs[field]) ? inputs[field] : undefined;

export const songBoxesOf = (task: Task): Box[] =>
  TASKS[task].boxes.filter(({ holds }) => holds === "song");

export const isEmpty = (task: Task, inputs: Inputs): boolean =>
  !inputs.pattern && TASKS[task].boxes.every(({ field }) => !inputs[field]);
