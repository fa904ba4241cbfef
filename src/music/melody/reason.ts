import type { Piece } from "../piece.ts";
import type { Candidate } from "./candidate.ts";
import type { Context } from "./context.ts";
import type { Told } from "./part-switching.ts";
import { partLabel } from "./select.ts";

interface Finding {
  readonly piece: Piece;
  readonly context: Context;
  readonly leader: Candidate;
  /** Every part that the melody passes through. */
  readonly parts: readonly number[];
  readonly told: Told;
  readonly tuneful: boolean;
}

export const HOW_TAKEN = {
  whole: "",
  top: "; its top line is taken",
  inner: "; the voice under its top line is taken",
  separated: "; its tune is told apart from its accompaniment",
};

/** Why a melody was chosen, as a clause for a person. */
export function reasonFor(finding: Finding): string {
  const { piece, leader, parts } = finding;
  const others = parts.filter((part) => part !== leader.part).map((part) => partLabel(piece, part));
  const passing = others.length ? `; the tune also passes to ${others.join(" and ")}` : "";
  return `${partLabel(piece, leader.part)} ${grounds(finding)}${HOW_TAKEN[leader.kind]}${passing}`;
}

function grounds({ leader, told, tuneful, context }: Finding): string {
  if (told.named) return `is named as the melody${told.sung ? ", and fits the lyrics" : ""}`;
  if (told.sung) return "fits the lyrics";
  if (context.voices === 1) return "is the only pitched part";
  if (!tuneful) return "comes closest to a tune";
  const signs = signsOfTune(leader, context);
  return `is most like a tune${signs.length ? ` (${signs.join(", ")})` : ""}`;
}

function signsOfTune({ kind, survey }: Candidate, context: Context): string[] {
  const signs: [boolean, string][] = [
    [kind === "whole", "one note at a time"],
    [survey.stepShare > 0.35, "often by step"],
    [survey.breaths > survey.activeBars / 8, "in phrases with rests"],
    [survey.meanVelocity > context.velocity + 5, "louder than the rest"],
  ];
  return signs.filter(([shown]) => shown).map(([, sign]) => sign);
}
