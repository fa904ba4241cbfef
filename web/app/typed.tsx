// Bars that are typed as ABC or note names, with what the reader made of them.
import { useMemo, useRef } from "preact/hooks";
import { namedNotes } from "../../src/formats/note-names.ts";
import { estimateKey } from "../../src/music/key.ts";
import type { PackedTune } from "../../src/report/html/model.ts";
import { pitchName, pitchNames } from "../../src/report/pitches.ts";
import { plainLayer } from "../music/layers.ts";
import { soundingBars, unpack } from "../music/tune.ts";
import { Staff } from "../parts/staff.tsx";
import { type Given, oneFile } from "./files.ts";

export const FIRST_BARS = "M:4/4\nL:1/4\nK:C\nE E F G | G F E D | C C D E | E3/2 D/2 D2 |";
export const ABC_HINT =
  "C D E is low and c d e high; C2 is twice as long and C/2 half; ^F is sharp, _B flat, and z a rest.";
const BARS_ENGRAVED = 8;
/** Characters on each side of a typo. */
const CONTEXT = 16;

const FIELDS = /^\s*[A-Z]:.*/gm;

/** The pitches, if note names were typed. Bars under a header are ABC, in which `Eb` is a typo. */
function namesIn(abc: string): number[] | undefined {
  const body = abc.replace(FIELDS, "");
  const named = body !== abc && body.includes("|") ? undefined : namedNotes(body);
  return (body === abc ? named?.isLikely : named?.isCertain) ? named!.pitches : undefined;
}

/** As even notes, four to a bar. */
function abcOf(pitches: readonly number[]): string {
  const notes = pitches.map((pitch, i) => {
    const [, letter, sign = "", digits] = /(.)([#b]?)(.*)/.exec(pitchName(pitch))!;
    const octaves = Number(digits) - 4;
    const marks = (octaves < 0 ? "," : "'").repeat(Math.abs(octaves));
    return `${{ "#": "^", b: "_" }[sign] ?? "="}${letter}${marks}${i % 4 === 3 ? "|" : ""}`;
  });
  return `M:4/4\nL:1/4\nK:C\n${notes.join("")}`;
}

/** The lines of the file, each with its index among the typed ones. Bare notes get the headers that ABC requires. */
function linesSent(abc: string): { text: string; typed?: number }[] {
  const all = abc.split("\n").map((text, typed) => ({ text, typed }));
  if (/^\s*X:/m.test(abc)) return all;
  const lines = all.filter(({ text }) => text.trim());
  const body = lines.findIndex(({ text }) => !/^\s*[A-Z]:/.test(text));
  const key = /^\s*K:/m.test(abc) ? [] : [{ text: "K:C" }];
  return [{ text: "X:1" }, ...lines.slice(0, body), ...key, ...lines.slice(body)];
}

export function typed(abc: string): Given {
  const names = namesIn(abc);
  const lines = linesSent(names ? abcOf(names) : abc).map(({ text }) => `${text}\n`);
  return { ...oneFile(new File(lines, "typed.abc")), abc };
}

function Repair({
  abc,
  repair,
  onShow,
}: {
  abc: string;
  repair: string;
  onShow: (at: number) => void;
}) {
  const [, number, column, what] = /^line (\d+), column (\d+): (.*)/.exec(repair) ?? [];
  const { text, typed } = linesSent(abc)[Number(number) - 1] ?? {};
  if (text === undefined || typed === undefined) return <li>{what ?? repair}</li>;
  const at = Number(column) - 1;
  const lineStart = abc.split("\n", typed).reduce((sum, line) => sum + line.length + 1, 0);
  return (
    <li>
      <button type="button" class="link-button" onClick={() => onShow(lineStart + at)}>
        Line {typed + 1}, column {column}
      </button>
      : {what}.
      <code>
        {text.slice(Math.max(at - CONTEXT, 0), at)}
        <mark>{text[at]}</mark>
        {text.slice(at + 1, at + 1 + CONTEXT)}
      </code>
    </li>
  );
}

export function AbcEditor(props: {
  abc: string;
  repairs: readonly string[];
  onChange: (given: Given) => void;
}) {
  const { abc, repairs, onChange } = props;
  const names = namesIn(abc);
  const area = useRef<HTMLTextAreaElement>(null);
  const show = (at: number) => {
    area.current!.focus();
    area.current!.setSelectionRange(at, at + 1);
  };
  return (
    <>
      <label class="abc">
        <span class="quiet">Note names, such as F G A Bb, or ABC notation: {ABC_HINT}</span>
        <textarea
          ref={area}
          rows={5}
          spellcheck={false}
          autocapitalize="off"
          value={abc}
          onInput={(event) => onChange(typed(event.currentTarget.value))}
        />
      </label>
      {names && <p class="quiet">Read as note names, all of one length: {pitchNames(names)}.</p>}
      {repairs.length > 0 && (
        <ul class="notices repairs" aria-label="Typos">
          {repairs.map((repair) => (
            <Repair key={repair} abc={abc} repair={repair} onShow={show} />
          ))}
        </ul>
      )}
    </>
  );
}

export function TypedStaff({ packed }: { packed: PackedTune }) {
  const notation = useMemo(() => {
    const tune = unpack(packed);
    const layer = plainLayer(tune, soundingBars(tune).slice(0, BARS_ENGRAVED));
    return { layers: [layer], musicKey: estimateKey(layer.marks) };
  }, [packed]);
  return <Staff {...notation} caption="The typed bars in notation" />;
}
