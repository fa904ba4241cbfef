import { TERM } from "./evidence.ts";
import { KINDS } from "./vocabulary.ts";
import fitted from "./weights.table.json" with { type: "json" };

const OF_PAIR = [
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
  passage: [...Object.keys(TERM), ...OF_PAIR, "pairsLacking", "furtherPassages"],
  version: [
    ...Object.keys(TERM),
    ...OF_PAIR,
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
  ceiling: ["base", "equal", "off"],
};

/** A table's weights in the order of the features. One that the table lacks is not taken for 0. */
export function weightsFrom(
  hypothesis: keyof typeof FEATURES,
  table: Record<string, number>,
): Float64Array {
  const names = FEATURES[hypothesis];
  const unmatched = [...names, ...Object.keys(table)].filter(
    (name) => !(Number.isFinite(table[name]) && names.includes(name)),
  );
  if (unmatched.length) {
    throw new Error(`the ${hypothesis} weights do not fit the features: ${unmatched.join(", ")}`);
  }
  return Float64Array.from(names, (name) => table[name]!);
}

export const weights = {
  passage: weightsFrom("passage", fitted.passage),
  version: weightsFrom("version", fitted.version),
  ceiling: weightsFrom("ceiling", fitted.ceiling),
};
