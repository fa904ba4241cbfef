// An audit's figures as tables that can be quoted alone: a model's card, and several side by side.
import type { Provenance } from "../base/account.ts";
import type { AnyAudit, PassageFigures, SetBarFigures } from "../commands/audit/result.ts";
import type { Figures } from "../originality/figures.ts";
import { uncheckedFinding } from "./account.ts";
import {
  auditCaveats,
  auditOriginality,
  auditVerdict,
  neededText,
  percent,
  promptText,
} from "./audit-words.ts";
import { modelRows } from "./model-measures.ts";
import { MUSICALITY, NOISE_WARNING } from "./musicality.ts";
import { markdownTable, table } from "./table.ts";
import { count, plural, printable } from "./text.ts";
import { AUDIT_KEY } from "./words.ts";

type AnySet = PassageFigures & Partial<SetBarFigures>;
type Measure = [name: string, of: (set: AnySet) => string];

function figure(figures: Figures | undefined, name: "mean" | "lowest10" | "morr"): string {
  if (!figures) return "";
  const digits = name === "morr" ? 2 : 3;
  const [value, interval] = [figures[name]?.toFixed(digits), figures.intervals[name]];
  if (!value || !interval) return "no motifs";
  // One piece resamples to itself, which says nothing of how sure the figure is.
  if (interval[0] === interval[1]) return value;
  return `${value} (${interval.map((end) => end.toFixed(digits)).join("–")})`;
}

/** A share of no pieces is no figure. */
const ofPieces = ({ pieces }: AnySet, share?: number) => (pieces ? percent(share) : "");

const originality = (label: string, pick: (set: AnySet) => Figures | undefined): Measure[] => [
  [`Mean originality, ${label}`, (set) => figure(pick(set), "mean")],
  [`Lowest tenth, ${label}`, (set) => figure(pick(set), "lowest10")],
  [`MORr, ${label}`, (set) => figure(pick(set), "morr")],
];

const MEASURES: Measure[] = [
  ["Pieces", ({ pieces }) => count(pieces)],
  ["Pieces with a copied passage", (set) => ofPieces(set, set.passageShare)],
  ...([4, 8] as const).map(
    (bars): Measure => [
      `Pieces with one of ${bars} bars or more`,
      (set) => (set.bars ? percent(set.runShares[bars]) : ""),
    ],
  ),
  ["Pieces with a strong melodic match", (set) => ofPieces(set, set.melodicShare)],
  ["Music that is copied", (set) => ofPieces(set, set.copiedShare)],
  ...Object.entries(MUSICALITY).map(
    ([name, of]): Measure => [
      name,
      (set) => (set.musicality && of(set.musicality))?.toFixed(3) ?? "",
    ],
  ),
];

/** Of the human set, only excerpts that are like the generated pieces may stand beside these. */
const OF_BARS: Measure[] = [
  ["Bars scored", ({ bars }) => (bars ? count(bars) : "")],
  ...originality("any key", (set) => set.anyKey),
  ...originality("same key", (set) => set.sameKey),
  ...originality("melody, any key", (set) => set.melody?.anyKey).slice(0, 2),
];

function verdictCell(result: AnyAudit): string {
  const { againstPeople, copiedPieces, pieces, unchecked } = result;
  if (!pieces) return "not checked";
  const none = unchecked.length ? "none in what was checked" : "no copy found";
  if (!againstPeople) return copiedPieces.length ? "copies" : none;
  return {
    more: "more than people",
    less: "less than people",
    alike: "no more than people",
    unclear: "unclear",
  }[againstPeople.copies];
}

/** Every figure, for the model and for human music, under a row of headings. */
export function cardRows(result: AnyAudit): string[][] {
  const { human, training, unchecked, againstPeople } = result;
  const excerpts = againstPeople?.excerpts && { ...human!, ...againstPeople.excerpts };
  const rows = [
    ["Measure", "Model", "Human"],
    ["Verdict on copying", verdictCell(result), ""],
    ["Training works", count(training.works), ""],
    ["Training bars", result.bars ? count(training.bars) : "", ""],
    ["Inputs not checked in full", count(unchecked.length), ""],
    ["Prompt left out", promptText(result) ?? "none", "none"],
    ...MEASURES.map(([name, of]) => [name, of(result), human ? of(human) : ""]),
    ...OF_BARS.map(([name, of]) => [name, of(result), excerpts ? of(excerpts) : "not comparable"]),
    ...modelRows(result),
  ];
  return rows.filter((row) => row[1]).map((row) => row.slice(0, human ? 3 : 2));
}

/** That of several results of one run. */
export function provenanceIn(results: readonly AnyAudit[]): Provenance {
  const { provenance } = results[0]!;
  const isOwn = ({ role }: { role: string }) => role === "generated";
  const own = results.flatMap((each) => each.provenance.inputs.filter(isOwn));
  return { ...provenance, inputs: [...own, ...provenance.inputs.filter((each) => !isOwn(each))] };
}

/** Indented, so that Markdown takes users' names as they are. */
export function provenanceLines({ version, settings, inputs }: Provenance): string {
  const given = Object.entries(settings).map(([name, value]) => `${name} ${value}`);
  const hashes = table(inputs.map(({ role, name, sha256 }) => [role, name, `sha256 ${sha256}`]));
  const lines = [printable(`Reprise ${version}: ${given.join(", ")}`), ...hashes.split("\n")];
  return lines.map((line) => `    ${line}`).join("\n");
}

/** As Markdown, with all that it takes to read it rightly. */
export function modelCard(result: AnyAudit): string {
  const notes = [
    uncheckedFinding(result.unchecked),
    result.againstPeople?.copies === "unclear" && auditVerdict(result),
    ...auditCaveats(result),
    ...("needsBars" in result ? [] : [auditOriginality(result), AUDIT_KEY]),
  ];
  return [markdownTable(cardRows(result)), ...notes, provenanceLines(result.provenance)]
    .filter(Boolean)
    .join("\n\n");
}

/** A row for each set under a row of headings, and the notes that go with them. */
export function eachRows(results: readonly AnyAudit[]): { rows: string[][]; notes: string[] } {
  const first = results[0]!;
  const { human, training } = first;
  const leading = (set: AnySet) => set.anyKey ?? set.sameKey;
  const ofPassages: Measure[] = [
    ["Pieces", ({ pieces }) => count(pieces)],
    ["With a copy", (set) => ofPieces(set, set.passageShare)],
    ["Music copied", (set) => ofPieces(set, set.copiedShare)],
  ];
  const ofBars: Measure[] = [
    ["Notes a bar", (set) => set.notesPerBar?.toFixed(1) ?? ""],
    ["Originality", (set) => figure(leading(set), "mean")],
    ["Lowest tenth", (set) => leading(set)?.lowest10.toFixed(3) ?? ""],
    ["MORr", (set) => leading(set)?.morr?.toFixed(2) ?? ""],
  ];
  const measures = results.some(({ bars }) => bars) ? [...ofPassages, ...ofBars] : ofPassages;
  const verdict = (result: AnyAudit) =>
    [verdictCell(result), neededText(result)].filter(Boolean).join("; needs ");
  const rows = [
    ["Set", ...measures.map(([name]) => name), "Verdict"],
    ...results.map((set) => [set.generated!, ...measures.map(([, of]) => of(set)), verdict(set)]),
    ...(human
      ? [["Human", ...measures.map(([, of], i) => (i < ofPassages.length ? of(human) : "")), ""]]
      : []),
  ];
  const prompt = promptText(first);
  const caveats = results.map((result) => [
    ...auditCaveats(result),
    ...((result as AnySet).musicality?.noise ? [NOISE_WARNING] : []),
  ]);
  const common = caveats[0]!.filter((caveat) => caveats.every((own) => own.includes(caveat)));
  const notes = [
    `Against ${plural(training.works, "training work")}${prompt ? `, after a prompt of ${prompt}` : ""}.`,
    ...(measures.length > ofPassages.length
      ? [
          `Originality is the mean ${results.some(({ anyKey }) => anyKey) ? "in any key" : "in the same key"}, with its 95% interval. Thinner bars score lower, so compare sets with about as many notes a bar.`,
        ]
      : []),
    ...common,
    ...caveats.flatMap((own, i) =>
      own
        .filter((caveat) => !common.includes(caveat))
        .map((caveat) => printable(`${results[i]!.generated}: ${caveat}`)),
    ),
  ];
  return { rows: rows.map((row) => (first.againstPeople ? row : row.slice(0, -1))), notes };
}
