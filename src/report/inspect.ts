import type { Extent, InspectedPart, Inspection } from "../commands/inspect/describe.ts";
import { usualBar } from "../music/barlines/reason.ts";
import { pitchName } from "./pitches.ts";
import { table } from "./table.ts";
import { count, plural, printable } from "./text.ts";
import { clock } from "./words.ts";

const FORMATS = {
  audio: "sound",
  midi: "MIDI",
  musicxml: "MusicXML",
  musescore: "MuseScore",
  abc: "ABC",
  kern: "Humdrum **kern",
  muspy: "MusPy JSON",
};
const BARLINES = {
  none: "none",
  file: "as the file gives them",
  annotation: "from the beat_midi.txt beside the file",
  notes: "found from the notes (--barlines file takes the file's own)",
};
/** General MIDI's families of eight programs. */
const FAMILIES = (
  "piano,mallets,organ,guitar,bass,strings,ensemble,brass,reed,pipe," +
  "synth lead,synth pad,synth effect,folk,percussion,sound effect"
).split(",");
const MOST_METERS = 5;
const OPENING_NOTES = 12;

const openingOf = ({ melody }: Inspection) =>
  `begins ${melody
    .slice(0, OPENING_NOTES)
    .map(([, , pitch]) => pitchName(pitch))
    .join(" ")}`;

function headed({ work, title }: Inspection, body: string): string {
  return `${printable(title ? `${work}: ${title}` : work)}\n${body.replace(/^(?=.)/gm, "  ")}`;
}

function recordingText(
  work: Inspection,
  { container, seconds, texture, tuning }: NonNullable<Inspection["recording"]>,
): string {
  const [line] = work.lines;
  const [first, last] = [work.melody[0]!, work.melody.at(-1)!];
  const cents = Math.round(100 * tuning);
  const heard = line
    ? [
        ["Sound", texture === "voice" ? "one voice or instrument" : "a mix"],
        [
          "Tuning",
          cents
            ? `${plural(Math.abs(cents), "cent")} ${cents > 0 ? "above" : "below"} A = 440 Hz`
            : "A = 440 Hz",
        ],
        ...labelled("Melody", [
          `${plural(line.notes, "note")}, ${rangeText(line)}, ${clock(first[0])}-${clock(last[0] + last[1])}`,
          openingOf(work),
          ...(texture === "mix"
            ? ["the line that stands out; a score is matched against all that sounds"]
            : []),
        ]),
      ]
    : [["Melody", `none: ${work.reason}`]];
  return headed(
    work,
    table([
      ["File", `a recording (${container}) of ${clock(seconds)}`],
      ...labelled("Repairs", work.repairs),
      ...heard,
    ]),
  );
}

/** One work, for a person. */
export function inspectionText(work: Inspection): string {
  if (work.recording) return recordingText(work, work.recording);
  const [melody, ...others] = work.lines;
  const ofParts = (parts: readonly number[]) => parts.map((n) => partName(work, n)).join(" and ");
  const facts = [
    ["File", summaryOf(work)],
    ["Meter", metersOf(work)],
    ["Tempo", temposOf(work)],
    ["Bars", barsOf(work)],
    ...(work.barlinesReason ? [["", `moved because ${work.barlinesReason}`]] : []),
    ...labelled("Repairs", work.repairs),
    ...labelled("Melody", [extentText(melody!), openingOf(work), `chosen because ${work.reason}`]),
    ...labelled(
      "Other lines",
      others.map(
        (line) =>
          `${line.role === "bass" ? "bass, " : ""}${ofParts(line.parts)}: ${extentText(line)}`,
      ),
    ),
  ];
  const doubt = work.tuneful
    ? []
    : [
        "No part looks like a tune: the voice may be missing from this file. --part chooses a part.",
      ];
  return headed(work, [table(facts), partsTable(work), ...doubt].join("\n\n"));
}

const labelled = (label: string, lines: readonly string[]): string[][] =>
  lines.map((line, i) => [i ? "" : label, line]);

const rangeText = ({ lowest, highest }: Extent) => `${pitchName(lowest)}-${pitchName(highest)}`;

const extentText = (line: Extent): string =>
  `${plural(line.notes, "note")}, ${rangeText(line)}, bars ${line.fromBar}-${line.toBar}`;

function partName({ parts }: Inspection, number: number): string {
  const name = parts[number - 1]!.name.trim();
  return name ? `part ${number} (${name})` : `part ${number}`;
}

function summaryOf({ format, parts, notes, syllables }: Inspection): string {
  const lyrics = syllables ? `, lyrics of ${plural(syllables, "syllable")}` : "";
  return `${FORMATS[format]}, ${plural(notes, "note")} in ${plural(parts.length, "part")}${lyrics}`;
}

function metersOf({ meters }: Inspection): string {
  const names = meters.map(({ beats, unit }) => `${beats}/${unit}`);
  const changes = names.filter((name, i) => name !== names[i - 1]);
  if (!changes.length) return "none given";
  if (changes.length <= MOST_METERS) return changes.join(", then ");
  return `${[...new Set(changes)].join(", ")}, with ${plural(changes.length - 1, "change")}`;
}

function temposOf({ tempos }: Inspection): string {
  const rates = tempos.map(({ quartersPerMinute }) => Math.round(quartersPerMinute));
  const changes = rates.filter((rate, i) => rate !== rates[i - 1]);
  if (!changes.length) return "none given";
  if (changes.length === 1) return `${changes[0]} quarters a minute`;
  const sorted = changes.toSorted((a, b) => a - b);
  const range = `${sorted[0]} to ${sorted.at(-1)} quarters a minute`;
  return `${range}, with ${plural(changes.length - 1, "change")}`;
}

function barsOf({ downbeats, barlines, parts }: Inspection): string {
  const usual = usualBar(downbeats);
  const length = usual ? ` of about ${+usual.toFixed(1)} quarters` : "";
  const pickup = parts.some(({ fromBar }) => fromBar === 0) ? " and a pickup" : "";
  return `${count(downbeats.length)}${length}${pickup}, ${BARLINES[barlines]}`;
}

function soundOf({ drums, program }: InspectedPart): string {
  if (drums) return "drums";
  return program === undefined ? "" : `${FAMILIES[program >> 3]} (${program + 1})`;
}

function partsTable({ parts, lines }: Inspection): string {
  const rows = parts.map((part, i) => [
    i + 1,
    part.name.trim(),
    soundOf(part),
    count(part.notes),
    part.drums ? "" : rangeText(part),
    `${part.fromBar}-${part.toBar}`,
    lines.find((line) => line.parts.includes(i + 1))?.role ?? "",
  ]);
  return table([["Part", "Name", "Sound", "Notes", "Range", "Bars", "Line"], ...rows], "rllr");
}
