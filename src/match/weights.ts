import { TERM } from "./evidence.ts";
import { KINDS } from "./vocabulary.ts";
import fitted from "./weights.table.json" with { type: "json" };

const SETTING = [
  "base",
  "smaller",
  "larger",
  "speedDoubled",
  "speedOther",
  "smallerSurprise",
  "largerSurprise",
];

/** What each hypothesis is judged on, in the order of its features. */
export const FEATURES = {
  passage: [...Object.keys(TERM), ...SETTING, "furtherPassages"],
  version: [
    ...Object.keys(TERM),
    ...SETTING,
    ...["smallerShare", "largerShare", "startsApart", "endsApart", "drift", "outline"],
    ...[
      "keyAgreement",
      "lastNoteEqual",
      "centresApart",
      "spreadsApart",
      "lengthsApart",
      "longestRun",
    ],
    ...["bestPassage", "inStep", "outlineInStep", "equalInStep"],
    ...KINDS.map((kind) => `${kind}Cosine`),
    ...KINDS.map((kind) => `${kind}BySize`),
  ],
};

const inOrder = (names: string[], values: Record<string, number>): Float64Array =>
  Float64Array.from(names, (name) => values[name] ?? 0);

export const weights = {
  passage: inOrder(FEATURES.passage, fitted.passage),
  version: inOrder(FEATURES.version, fitted.version),
};
