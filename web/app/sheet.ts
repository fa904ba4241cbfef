// All that the user has given one task. Whatever replaces or removes something is a step that can be undone.
import type { FileField } from "../../src/server/requests.ts";
import type { Given } from "./files.ts";
import { ALL_TASKS, type Inputs, NOTHING, type Task } from "./tasks.ts";

export interface Sheet {
  readonly inputs: Inputs;
  readonly past: readonly Inputs[];
  readonly undone: readonly Inputs[];
  /** What the last step did. */
  readonly said: string;
  /** What was dropped, and waits to be told its box. */
  readonly unplaced: readonly Given[];
  /** How many drops are still being read. */
  readonly arriving: number;
  /** The box that is being recorded into. */
  readonly recording?: FileField;
}

export interface Work {
  readonly task: Task;
  readonly sheets: Readonly<Record<Task, Sheet>>;
}

export type Change = (sheet: Sheet) => Sheet;

const BLANK: Sheet = { inputs: NOTHING, past: [], undone: [], said: "", unplaced: [], arriving: 0 };

export const isBlank = (sheet: Sheet): boolean => sheet === BLANK;

export const newWork = (task: Task): Work => ({
  task,
  sheets: Object.fromEntries(ALL_TASKS.map((each) => [each, BLANK])) as Work["sheets"],
});

export const changed = (work: Work, task: Task, ...changes: Change[]): Work => ({
  ...work,
  sheets: {
    ...work.sheets,
    [task]: changes.reduce((sheet, change) => change(sheet), work.sheets[task]),
  },
});

export const noting =
  (state: Partial<Pick<Sheet, "said" | "unplaced" | "recording">>): Change =>
  (sheet) => ({ ...sheet, ...state });

export const arriving =
  (drops: number): Change =>
  (sheet) => ({ ...sheet, arriving: sheet.arriving + drops });

/** A change that loses nothing, such as a keystroke. */
export const edit =
  (change: Partial<Inputs>): Change =>
  (sheet) => ({ ...sheet, inputs: { ...sheet.inputs, ...change }, said: "" });

export const step =
  (change: Partial<Inputs>, said: string): Change =>
  (sheet) => ({ ...edit(change)(sheet), past: [...sheet.past, sheet.inputs], undone: [], said });

export const undo: Change = (sheet) => ({
  ...sheet,
  inputs: sheet.past.at(-1)!,
  past: sheet.past.slice(0, -1),
  undone: [...sheet.undone, sheet.inputs],
  said: "Undone.",
});

export const redo: Change = (sheet) => ({
  ...sheet,
  inputs: sheet.undone.at(-1)!,
  past: [...sheet.past, sheet.inputs],
  undone: sheet.undone.slice(0, -1),
  said: "Redone.",
});
