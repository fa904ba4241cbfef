import type { Grid } from "../grid.ts";
import type { Lines } from "../line.ts";
import { type Part, type Piece, pitchedParts, secondsPerQuarter } from "../piece.ts";
import { isSecond, lyricFit, namedAsMelody } from "./labels.ts";
import { hasNoSteps, isDroneOrPad, otherLines } from "./others.ts";
import { contenders, followTune } from "./part-switching.ts";
import { type RankedPart, rankTopLines, tuneWithin, withSeparated } from "./rank.ts";
import { HOW_TAKEN, reasonFor } from "./reason.ts";
import { partLabel, selectPart } from "./select.ts";
import { isShortExcerpt, withOtherVoices } from "./short-excerpt.ts";
import { lineOf } from "./stitch.ts";
import { topLine, type Voice } from "./voice.ts";

/** Below these log odds, no voice looks like a tune. */
const TUNEFUL = -0.7;
/** What a name adds to a voice's log odds, and less if it plays in under this share of the bars. */
const NAME_BONUS = 14;
const NAMED_STUB = 0.25;
/** Lyrics that pair off with a voice better than chance add this much at a perfect fit. */
const LYRIC_BONUS = 12;
const CHANCE_LYRIC_FIT = 0.5;
/** The top line of a tune with a second voice here and there has more than this share of its notes. */
const MOSTLY_TOP = 0.6;

/** Finds the melody and the other salient lines. */
export function findLines(piece: Piece, grid: Grid): Lines {
  const pitched = pitchedParts(piece);
  if (!pitched.length) return { lines: [], reason: "no part is pitched", tuneful: false };
  const lone = pitched.length === 1 ? topLine(pitched[0]!.notes) : undefined;
  if (lone?.kind === "whole") {
    return {
      lines: [{ notes: lone.notes, role: "melody", parts: [piece.parts.indexOf(pitched[0]!)] }],
      reason: "it is the only pitched part, and plays one note at a time",
      tuneful: lone.notes.pitch.some((pitch) => pitch !== lone.notes.pitch[0]),
    };
  }

  const tops = rankTopLines(piece, grid);
  const told = readLabels(tops, piece);
  const marked = told.named || told.sung ? told.leader : undefined;
  const found =
    marked && !holdsAccompaniment(marked, piece.parts[marked.part]!)
      ? tops
      : withSeparated(piece, tops, marked);
  const isExcerpt = isShortExcerpt(piece);
  const { ranked, spare, context } =
    isExcerpt && !marked ? withOtherVoices(piece, found, tops) : found;
  const leader = ranked.find(({ part }) => part === marked?.part) ?? ranked[0]!;
  const rest = ranked.filter(
    (voice) => voice.part !== leader.part && (!told.named || told.names[voice.part]),
  );
  const spans = followTune(contenders([leader, ...rest]), piece, context, told);
  const melody = lineOf(spans, "melody");
  const tuneful =
    marked !== undefined ||
    ((isExcerpt ? !isDroneOrPad(leader, context) : leader.score > TUNEFUL) && !hasNoSteps(leader));
  return {
    lines: [melody, ...otherLines(melody, spare ? [...ranked, spare] : ranked, context)],
    reason: reasonFor({ piece, leader, parts: melody.parts, told, tuneful, context }),
    tuneful,
  };
}

/** The one line of the part that `selector` names: its number from 1, or its name in any case. */
export function linesOfPart(piece: Piece, _grid: Grid, selector: string): Lines {
  const index = selectPart(piece, selector);
  const part = piece.parts[index]!;
  const top = topLine(part.notes);
  const inner =
    holdsAccompaniment(top, part) && tuneWithin(part.notes, top, secondsPerQuarter(piece));
  const voice = inner || top;
  return {
    lines: [{ notes: voice.notes, role: "melody", parts: [index] }],
    reason: `${partLabel(piece, index)} was asked for${HOW_TAKEN[voice.kind]}`,
    tuneful: true,
  };
}

/** A part that is known to have the tune keeps its top line, unless it is plainly a whole texture. */
const holdsAccompaniment = (top: Voice, part: Part): boolean =>
  top.layered && top.notes.length < MOSTLY_TOP * part.notes.length;

/** The voice that leads once names and lyrics have had their say, and what they say of it. */
function readLabels({ ranked, context }: RankedPart, piece: Piece) {
  const names = namedAsMelody(piece);
  const weighed = ranked.map((voice) => {
    const fit = lyricFit(voice.notes, piece.syllables);
    const ofLyrics = (LYRIC_BONUS * Math.max(fit - CHANCE_LYRIC_FIT, 0)) / (1 - CHANCE_LYRIC_FIT);
    const heard = voice.survey.activeBars / (context.lastBar - context.firstBar + 1);
    const trust = isSecond(piece.parts[voice.part]!) ? 0.2 : Math.min(heard / NAMED_STUB, 1);
    const ofName = names[voice.part] ? NAME_BONUS * trust : 0;
    return { voice, fit, odds: voice.score + ofLyrics + ofName };
  });
  const { voice: leader, fit } = weighed.reduce((best, each) =>
    each.odds > best.odds ? each : best,
  );
  return { leader, names, named: names[leader.part]!, sung: fit > CHANCE_LYRIC_FIT + 0.1 };
}
