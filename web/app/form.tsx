// The boxes and settings of a task.
import { isNamedAsSound } from "../../src/formats/extensions.ts";
import type { Status } from "../../src/server/app.ts";
import { Check } from "../parts/small.tsx";
import type { Answer } from "./answer.ts";
import { type Given, type Handed, isSong } from "./files.ts";
import { NumberField } from "./number.tsx";
import type { Reading } from "./reading.ts";
import { type Change, edit, swap, type Work } from "./sheet.ts";
import { SetSlot, type SlotProps } from "./slot.tsx";
import { SongSlot } from "./song.tsx";
import {
  ALL_TASKS,
  type Box,
  boxesOf,
  NUMBERS,
  songBoxesOf,
  songIn,
  TASKS,
  type Task,
} from "./tasks.ts";
import { ABC_HINT } from "./typed.tsx";

export interface FormProps {
  readonly task: Task;
  readonly work: Work;
  readonly status: Status;
  readonly onChange: (change: Change) => void;
  readonly onFiles: (handed: Handed[], field: string) => void;
}

const SERVED: Given = { files: [] };
const isCollection = ({ field, holds }: Box) =>
  holds === "set" && ["in", "train", "source"].includes(field);

/** The song or the collection that other tasks hold, for the box that takes its like. */
function offersFor(box: Box, { task, work, status }: FormProps): SlotProps["offers"] {
  const isLike = (of: Task, other: Box) =>
    box.holds === "song" ? other === songBoxesOf(of)[0] : isCollection(other);
  if (!isLike(task, box) || (box.field === "query" && work.sheets[task].inputs.pattern)) return [];
  const isOfUse = ({ files: [first] }: Given) =>
    first && (task === "compare" || task === "scan" || !isNamedAsSound(first.path));
  const offers = new Map<Given["files"], SlotProps["offers"][number]>();
  if (task === "dedupe" && status.catalogue.length) offers.set(SERVED.files, [SERVED]);
  for (const other of ALL_TASKS.filter((each) => each !== task)) {
    const like = TASKS[other].boxes.find((each) => isLike(other, each));
    const given = like && work.sheets[other].inputs[like.field];
    if (given && box.holds === "song" && !isSong(given)) continue;
    if (given && isOfUse(given) && !offers.has(given.files))
      offers.set(given.files, [given, TASKS[other].name]);
  }
  return [...offers.values()];
}

export function Form(props: FormProps & { readings: readonly Answer<Reading>[]; faulty?: string }) {
  const { task, work, status, readings, onChange } = props;
  const { inputs, recording } = work.sheets[task];
  const boxes = boxesOf(task, inputs);
  const number = (name: keyof typeof NUMBERS) => (
    <NumberField
      {...NUMBERS[name]}
      value={inputs[name]}
      onChange={(value) => onChange(edit({ [name]: value }))}
    />
  );
  const check = (name: "all" | "priorArt" | "rhythm" | "chords", label: string) => (
    <Check checked={inputs[name]} onChange={(value) => onChange(edit({ [name]: value }))}>
      {label}
    </Check>
  );
  const text = (name: "pattern" | "column" | "title" | "author", label: string, look: string) => (
    <label class={look}>
      <span class="quiet">{label}</span>
      <input
        type="text"
        spellcheck={false}
        autocapitalize={name === "pattern" || name === "column" ? "off" : "words"}
        value={inputs[name]}
        onInput={(event) => onChange(edit({ [name]: event.currentTarget.value }))}
      />
    </label>
  );
  const patternHint = inputs.chords
    ? "Chord symbols, such as C G Am F. Or take them from a file."
    : `Note names, such as F G A Bb or G4 A4 C5; ABC, such as GGG_E2; or some bars of a file. In ABC, ${ABC_HINT}`;
  const slot = (box: Box, song: number) => {
    const common: SlotProps = {
      box,
      given: inputs[box.field],
      offers: offersFor(box, props),
      faulty: props.faulty === box.field,
      onChange,
      onFiles: (handed) => props.onFiles(handed, box.field),
    };
    if (box.holds === "set" || (common.given && !songIn(box, inputs)))
      return <SetSlot key={box.field} {...common} catalogue={status.catalogue} />;
    return (
      <SongSlot
        key={box.field}
        {...common}
        song={song}
        reading={readings[song]!}
        whole={task === "motifs"}
        recording={recording.includes(box.field)}
        hasMicrophone={work.task === task && recording.at(-1) === box.field}
      >
        {task === "find" ? text("pattern", patternHint, "abc") : undefined}
      </SongSlot>
    );
  };
  const dated = task === "scan" || task === "find" || (task === "compare" && inputs.priorArt);
  const inForce = [
    task === "compare" && inputs.priorArt && "prior art is searched",
    inputs.decisions && "earlier decisions",
    inputs.ignore && "some music is being ignored",
    dated && inputs.before > 0 && `only works before ${inputs.before}`,
    task === "audit" && inputs.promptSeconds > 0 && `a prompt of ${inputs.promptSeconds} seconds`,
    task === "audit" && inputs.allowUnchecked > 0 && "unchecked files are accepted",
    inputs.column && `the column ${inputs.column}`,
  ].filter(Boolean);
  return (
    <>
      <div class="slots">{boxes.filter(({ more }) => !more).map(slot)}</div>
      <div class="controls settings">
        {task === "compare" && (inputs.a || inputs.b) && (
          <button type="button" onClick={() => onChange(swap)}>
            Swap
          </button>
        )}
        {task === "audit" && number("promptBars")}
        {task === "find" && check("chords", "Look for chords")}
        {task === "find" && !inputs.chords && check("rhythm", "In the same rhythm")}
      </div>
      <details class="more">
        <summary>More options{inForce.length > 0 && <span> ({inForce.join("; ")})</span>}</summary>
        <div class="controls">
          {task === "compare" &&
            check("priorArt", "Look for prior art: other works that have the shared passages")}
          {task === "scan" &&
            check("all", "List the closest works even where they are no more than chance")}
          {task === "scan" && number("top")}
          {dated && number("before")}
          {task === "audit" && number("promptSeconds")}
          {task === "audit" && number("allowUnchecked")}
          {task !== "motifs" && text("column", "Music column", "field")}
        </div>
        <div class="controls">
          {text("title", "Title of the report", "field")}
          {text("author", "Prepared by", "field")}
        </div>
        <div class="slots">{boxes.filter(({ more }) => more).map(slot)}</div>
      </details>
    </>
  );
}
