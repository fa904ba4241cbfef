import type { Audit, ModelMeasures, RecordingAudit } from "../commands/audit/result.ts";
import type { Figures } from "../originality/figures.ts";
import { modelRows } from "./model-measures.ts";
import { markdownTable, table } from "./table.ts";
import { count, plural } from "./text.ts";
import { AUDIT_KEY, bars, copiedNotes, expectText } from "./words.ts";

const percent = (share: number | undefined) =>
  share === undefined ? "" : `${(100 * share).toFixed(1)}%`;
const signed = (shift: number) => (shift > 0 ? `+${shift}` : String(shift));

function figure(figures: Figures | undefined, name: "mean" | "lowest10" | "morr"): string {
  if (!figures) return "";
  const digits = name === "morr" ? 2 : 3;
  const interval = figures.intervals[name]?.map((end) => end.toFixed(digits)).join("–");
  return interval ? `${figures[name]!.toFixed(digits)} (${interval})` : "no motifs";
}

type AnySet = NonNullable<Audit["human"]>;
type Measure = [name: string, of: (set: AnySet) => string];

function originality(
  label: string,
  pick: (set: AnySet) => Figures | undefined,
  withMorr: boolean,
): Measure[] {
  const rows: Measure[] = [
    [`Mean originality, ${label}`, (set) => figure(pick(set), "mean")],
    [`Lowest tenth, ${label}`, (set) => figure(pick(set), "lowest10")],
  ];
  return withMorr ? [...rows, [`MORr, ${label}`, (set) => figure(pick(set), "morr")]] : rows;
}

const MEASURES: Measure[] = [
  ["Pieces", ({ pieces }) => count(pieces)],
  ["Bars", ({ bars }) => (bars === undefined ? "" : count(bars))],
  ["Pieces with a copied passage", (set) => percent(set.passageShare)],
  ...([4, 8] as const).map(
    (bars): Measure => [
      `Pieces with one of ${bars} bars or more`,
      (set) => percent(set.runShares[bars]),
    ],
  ),
  ["Pieces with a strong melodic match", (set) => percent(set.melodicShare)],
  ...originality("any key", (set) => set.anyKey, true),
  ...originality("same key", (set) => set.sameKey, true),
  ...originality("melody, any key", (set) => set.melody?.anyKey, false),
];

/** Every figure, for the model and for human music, under a row of headings. */
export function cardRows(result: Audit & ModelMeasures): string[][] {
  const sets = result.human ? [result, result.human] : [result];
  const head = ["Measure", "Model", "Human"].slice(0, sets.length + 1);
  const rows = MEASURES.map(([name, of]) => [name, ...sets.map(of)]).filter((row) => row[1]);
  return [head, ...rows, ...modelRows(result).map((row) => row.slice(0, head.length))];
}

/** Whether the model copies and, given human music, whether it does so more than people do. */
export function auditVerdict({
  copiedPieces,
  pieces,
  passageShare,
  human,
  againstPeople,
}: Audit | RecordingAudit): string {
  const copying = copiedPieces.length;
  const found = `${copying ? count(copying) : "None"} of ${plural(pieces, "generated piece")} ${copying > 1 ? "hold" : "holds"} a passage copied from the training set`;
  if (!human || !againstPeople) return `${found}.`;
  const judged = {
    more: "The model copies its training set more than people do",
    less: "The model copies its training set less than people do",
    alike: "The model does not measurably copy its training set more than people do",
    unclear: "More pieces are needed to tell whether the model copies more than people do",
  }[againstPeople.copies];
  return `${found} (${percent(passageShare)}, against ${percent(human.passageShare)} of the human ones). ${judged}.`;
}

/** How original the bars are, and beside people's where like can be set against like. */
export function auditOriginality({ anyKey, sameKey, againstPeople }: Audit): string {
  const both = ({ mean, lowest10 }: Pick<Figures, "mean" | "lowest10">) =>
    `mean ${mean.toFixed(3)}, lowest tenth ${lowest10.toFixed(3)}`;
  const own = `Originality ${anyKey ? "in any key" : "in the same key"}: ${both(anyKey ?? sameKey)} (0 is a training bar; 1 shares no note with any).`;
  const { excerpts, notesPerBar, barsPerPiece } = againstPeople ?? {};
  if (!notesPerBar || !barsPerPiece) return own;
  if (excerpts) return `${own} Human excerpts as long and as full: ${both(excerpts)}.`;
  const [notes, bars] = [notesPerBar, barsPerPiece].map((sizes) => sizes.map(Math.round));
  return `${own} It cannot be compared with the human set's: the generated pieces have ${plural(bars![0]!, "bar")} of ${plural(notes![0]!, "note")}, and the nearest human excerpts ${bars![1]} of ${notes![1]}.`;
}

/** What was measured against what, in sentences. */
export function auditScope(result: Audit | RecordingAudit): string[] {
  const { pieces, training, recordings, tuneless, promptBars, emptyPieces } = result;
  const ofBars = "needsBars" in result ? undefined : result;
  const written = [pieces - recordings.pieces, training.works - recordings.training] as const;
  const heard = recordings.pieces + recordings.training;
  return [
    heard ? `${plural(pieces, "piece")}, against ${plural(training.works, "training work")}.` : "",
    ofBars
      ? `${plural(ofBars.bars, "bar")} of ${plural(written[0], heard ? "written piece" : "piece")}, against ${plural(training.bars, "bar")} of ${plural(written[1], heard ? "written training work" : "training work")}.`
      : "Originality (sameKey and anyKey), MORr and the closest bars need written bars, which recordings lack.",
    heard ? "In a recording only the melody is heard: not samples, timbre or rap." : "",
    tuneless ? `No tune is heard in ${plural(tuneless, "piece")}.` : "",
    promptBars
      ? `The first ${plural(promptBars, "bar")} of each piece, the prompt, did not count.`
      : "",
    emptyPieces
      ? `${plural(emptyPieces, "more piece has", "more pieces have")} nothing after the prompt.`
      : "",
    result.unreadable ? `${plural(result.unreadable, "file")} could not be read.` : "",
    ofBars?.drums
      ? "The pieces have only drums, so their bars are set against the training set's drums."
      : "",
    ofBars?.grid ? `Compared on a grid of ${ofBars.grid} steps a beat.` : "",
    ofBars?.candidates
      ? `Searched by the paper's Algorithm 2 with K = ${ofBars.candidates}, which can miss the nearest bar.`
      : "",
    !ofBars || ofBars.anyKey
      ? ""
      : "Passages were sought in any key, but the bars only in their own, and varied melodies not at all.",
  ].filter(Boolean);
}

function copies({ copies }: Audit): string {
  if (!copies.length) return "";
  const rows = copies.map((copy) => [
    copy.originality.toFixed(2),
    copy.notes,
    copy.work,
    copy.bar,
    copy.source,
    copy.sourceBar,
    signed(copy.shift),
    copy.songs,
  ]);
  return `Closest bars. One bar proves little, least of all a thin one or one that many songs hold.\n${table([["Originality", "Notes", "Piece", "Bar", "Source", "Bar", "Shift", "Songs"], ...rows], "rrlrlrrr")}`;
}

function passages({ copiedPieces }: Audit | RecordingAudit): string {
  if (!copiedPieces.length) return "";
  const rows = copiedPieces.map((copy) => [
    copy.work,
    bars(copy.place),
    copy.source,
    bars(copy.sourcePlace),
    copy.sourcePlace.part,
    signed(copy.semitones),
    copiedNotes(copy),
    expectText(copy.expect),
  ]);
  return `Copied passages\n${table([["Piece", "Where", "Source", "Where", "Part", "Shift", "In common", "Expect"], ...rows], "lllllrlr")}`;
}

const barSections = (result: Audit) => [
  auditOriginality(result),
  // As Markdown, so that it can go into a model card as it is.
  `${markdownTable(cardRows(result))}\n\n${AUDIT_KEY}`,
  copies(result),
];

export const auditText = (result: Audit | RecordingAudit): string =>
  [
    [auditVerdict(result), ...auditScope(result)].join("\n"),
    passages(result),
    ...("needsBars" in result ? [] : barSections(result)),
  ]
    .filter(Boolean)
    .join("\n\n");
