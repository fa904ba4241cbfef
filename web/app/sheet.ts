// All that the user has given one task. Whatever replaces or removes something is a step that can be undone.
import type { FileField } from "../../src/server/requests.ts";
import type { Given } from "./files.ts";
import { ALL_TASKS, type Inputs, NOTHING, type Task } from "./tasks.ts";

/** Changes some inputs, and gives the step that takes back that alone. */
type Step = (inputs: Inputs) => { inputs: Inputs; back: Step };

export interface Sheet {
  readonly inputs: Inputs;
  /** What undoes each step, and what redoes each that was undone; the latest last. */
  readonly past: readonly Step[];
  readonly undone: readonly Step[];
  /** What the last step did. */
  readonly said: string;
  /** What was dropped, and waits to be told its box. */
  readonly unplaced: readonly Given[];
  /** How many drops are still being read. */
  readonly arriving: number;
  /** The boxes that wait for a recording. The last has the microphone. */
  readonly recording: readonly FileField[];
}

export interface Work {
  readonly task: Task;
  readonly sheets: Readonly<Record<Task, Sheet>>;
}

export type Change = (sheet: Sheet) => Sheet;

const BLANK: Sheet = {
  inputs: NOTHING,
  past: [],
  undone: [],
  said: "",
  unplaced: [],
  arriving: 0,
  recording: [],
};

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
  (state: Partial<Pick<Sheet, "said" | "unplaced">>): Change =>
  (sheet) => ({ ...sheet, ...state });

export const arriving =
  (drops: number): Change =>
  (sheet) => ({ ...sheet, arriving: sheet.arriving + drops });

export const recordingInto =
  (field: FileField, isOn: boolean): Change =>
  (sheet) => ({
    ...sheet,
    recording: [...sheet.recording.filter((each) => each !== field), ...(isOn ? [field] : [])],
  });

/** A change that loses nothing, such as a keystroke. */
export const edit =
  (change: Partial<Inputs>): Change =>
  (sheet) => ({ ...sheet, inputs: { ...sheet.inputs, ...change } });

/** A setting that no longer has the value `left` was typed since, and stays. */
const setting =
  (change: Partial<Inputs>, left: Partial<Inputs> = {}): Step =>
  (inputs) => {
    const names = (Object.keys(change) as (keyof Inputs)[]).filter(
      (name) => !(name in NOTHING && name in left) || Object.is(inputs[name], left[name]),
    );
    const valuesIn = (from: Partial<Inputs>) =>
      Object.fromEntries(names.map((name) => [name, from[name]]));
    return {
      inputs: { ...inputs, ...valuesIn(change) },
      back: setting(valuesIn(inputs), valuesIn(change)),
    };
  };

const swapping: Step = (inputs) => ({
  inputs: { ...inputs, a: inputs.b, b: inputs.a },
  back: swapping,
});

const taking =
  (next: Step, said: string): Change =>
  (sheet) => {
    const { inputs, back } = next(sheet.inputs);
    return { ...sheet, inputs, past: [...sheet.past, back], undone: [], said };
  };

export const step = (change: Partial<Inputs>, said: string): Change =>
  taking(setting(change), said);

export const swap: Change = taking(swapping, "Swapped the two songs.");

export const undo: Change = (sheet) => {
  const { inputs, back } = sheet.past.at(-1)!(sheet.inputs);
  const [past, undone] = [sheet.past.slice(0, -1), [...sheet.undone, back]];
  return { ...sheet, inputs, past, undone, said: "Undone." };
};

export const redo: Change = (sheet) => ({
  ...taking(sheet.undone.at(-1)!, "Redone.")(sheet),
  undone: sheet.undone.slice(0, -1),
});
