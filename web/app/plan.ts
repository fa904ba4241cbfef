// The call that a task's inputs make, or why they make none yet.
import { count } from "../../src/report/text.ts";
import type { Status } from "../../src/server/app.ts";
import { unpack } from "../music/tune.ts";
import type { Answer } from "./answer.ts";
import type { Call } from "./client.ts";
import type { Given } from "./files.ts";
import type { Reading } from "./reading.ts";
import { stretchFault } from "./stretch.tsx";
import { boxesOf, type Inputs, NUMBERS, songBoxesOf, songIn, type Task } from "./tasks.ts";

export interface Plan {
  readonly call?: Call;
  /** A song is still being read. */
  readonly waits?: boolean;
  /** What the user must do first. */
  readonly lacks?: string;
}

const SETTINGS = {
  compare: ["priorArt", "before"],
  scan: ["all", "top", "before"],
  find: ["rhythm", "chords", "before"],
  audit: ["promptBars", "promptSeconds", "allowUnchecked"],
  dedupe: [],
  motifs: [],
} as const satisfies Record<Task, readonly (keyof Inputs)[]>;

const SONG_SETTINGS = [
  ["tune", "part", "bars", "time"],
  ["sourceTune", "sourcePart", "sourceBars", "sourceTime"],
] as const;

function songSettings(song: number, { part, stretch }: Given, { number, tune }: Reading) {
  const [ofTune, ofPart, ofBars, ofTime] = SONG_SETTINGS[song]!;
  return {
    [ofTune]: number,
    [ofPart]: part,
    [tune.recording ? ofTime : ofBars]: stretch?.join("-"),
  };
}

const megabytes = (bytes: number) => `${count(Math.ceil(bytes / 2 ** 20))} MB`;
const sizeOf = (files: Given["files"] = []) => files.reduce((sum, { file }) => sum + file.size, 0);

export function planFor(
  task: Task,
  inputs: Inputs,
  readings: readonly Answer<Reading>[],
  status: Status,
): Plan {
  const boxes = boxesOf(task, inputs);
  const files: Call["files"] = {};
  const settings: Call["settings"] = {
    format: "report",
    column: inputs.column.trim() || undefined,
  };
  if (task === "find" && !inputs.query) settings.pattern = inputs.pattern.trim() || undefined;

  const missing = boxes.filter(({ field, needed }) => {
    if (inputs[field] || (field === "query" && settings.pattern)) return false;
    return needed === "always" || (needed === "served" && !status.catalogue.length);
  });
  if (missing.length)
    return { lacks: `To begin, fill ${missing.map(({ title }) => `“${title}”`).join(" and ")}.` };

  for (const name of SETTINGS[task]) {
    const value = inputs[name];
    if (Number.isNaN(value)) continue;
    if (name === "rhythm" && inputs.chords) continue;
    if (name === "before" && task === "compare" && !inputs.priorArt) continue;
    settings[name] = value;
    if (typeof value !== "number") continue;
    const { label, least } = NUMBERS[name as keyof typeof NUMBERS];
    if (!(Number.isInteger(value) && value >= least))
      return { lacks: `“${label}” must be a whole number, ${least} or more.` };
  }

  for (const { field } of boxes)
    if (inputs[field]?.files.length) files[field] = inputs[field].files;
  for (const [song, box] of songBoxesOf(task).entries()) {
    const { field, title } = box;
    const [given, reading] = [songIn(box, inputs), readings[song]!];
    if (!given) continue;
    if (reading.state === "failed")
      return { lacks: `Nothing is checked until “${title}” can be read.` };
    if (reading.state !== "done") return { waits: true };
    // A song that comes from another task may bring a stretch, which Motifs does not take.
    const stretch = task === "motifs" ? undefined : given.stretch;
    const fault = stretch && stretchFault(unpack(reading.result.tune), stretch);
    if (fault) return { lacks: `“${title}”: ${fault}` };
    files[field] = reading.result.files;
    Object.assign(settings, songSettings(song, { ...given, stretch }, reading.result));
  }

  const bytes = sizeOf(Object.values(files).flat());
  if (bytes <= status.maxUploadBytes) return { call: { command: task, files, settings } };
  const { title } = boxes.toSorted((a, b) => sizeOf(files[b.field]) - sizeOf(files[a.field]))[0]!;
  return {
    lacks: `“${title}” is too large: the files come to ${megabytes(bytes)}, and this server takes ${megabytes(status.maxUploadBytes)}. Whoever runs it can raise that, or give it the collection as its own.`,
  };
}
