/** Weighs a MIDI file's own bars against those that its notes suggest. */
import { type Grid, writtenGrid } from "../grid.ts";
import type { Quarters } from "../notes.ts";
import { barLength, type Part, type Piece } from "../piece.ts";
import { accentsOf, followsClick, type Phase, phaseOf } from "./accents.ts";
import { chainOf } from "./chain.ts";
import { FRAME, frameAt, framesOf } from "./frames.ts";
import { likeliestBar } from "./meter.ts";
import { downbeatOdds } from "./odds.ts";
import { hintsAtOtherBar, plainlyBarred } from "./plain.ts";
import { fileTime, inBeats, trackPulse } from "./pulse.ts";
import { declaredMeter, NO_TRUST, stands, type Trust, trustIn } from "./trust.ts";

/** Beats this near the file's are its own, played early or late. */
const NEAR: Quarters = 0.13;
/** With this share of the best eighths' weight on the file's own, the music is only syncopated. */
const SYNCOPATED = 0.6;
/** In frames. */
const [COMMON_BAR, LONGEST_BAR] = [8, 32];

export function inferredGrid(piece: Piece): Grid {
  const accents = accentsOf(piece);
  if (!followsClick(accents)) return performedGrid(piece);
  const meter = declaredMeter(piece);
  const bar = meter ? barLength(meter) / FRAME : COMMON_BAR;
  const trust = trustIn(piece);
  const written = writtenGrid(piece);
  // A bar such as 3/16 takes the music's eighths off the file's.
  if (meter && piece.meters.some((each) => barLength(each) % FRAME)) return written;
  const offset = offsetOf(phaseOf(accents), trust);
  // In a file that is not even on the beat, 2/4 says no more than 1/4 does.
  const onlyCountsBeats = meter ? offset && 2 * bar === COMMON_BAR : piece.meters.length;
  if (onlyCountsBeats) return barred(piece.parts, offset, COMMON_BAR);
  if (Math.abs(offset) > NEAR) return barred(piece.parts, offset, bar);

  const own: Grid = offset
    ? { downbeats: written.downbeats.map((time) => time + offset), origin: "notes" }
    : written;
  // Whoever wrote a pickup or a change of meter has placed the bars.
  const isPlaced = written.downbeats.some((time, i) => time !== i * bar * FRAME);
  if (isPlaced || bar > LONGEST_BAR) return own;
  const isTrusted = trust !== NO_TRUST;
  const lengthStands = trust.meter === Infinity || (isTrusted && !hintsAtOtherBar(accents, bar));
  if (lengthStands && plainlyBarred(accents, bar)) return own;

  const start = offset - FRAME;
  const frames = framesOf(piece.parts, start);
  const odds = downbeatOdds(frames);
  const found = lengthStands ? bar : likeliestBar(frames, odds, bar, trust.meter, isTrusted);
  const ownFrames = Array.from(own.downbeats, (time) => frameAt(time - start));
  return found === bar && stands(ownFrames, odds, bar, trust) ? own : gridFrom(odds, found, start);
}

function offsetOf({ offset, written }: Phase, { slack }: Trust): Quarters {
  const size = Math.abs(offset);
  return size < slack || (size > NEAR / 2 && written > SYNCOPATED) ? 0 : offset;
}

/** The bars by the notes alone, whose eighths lie `offset` from the file's. */
function barred(parts: readonly Part[], offset: Quarters, expected: number): Grid {
  const frames = framesOf(parts, offset - FRAME);
  const odds = downbeatOdds(frames);
  return gridFrom(odds, likeliestBar(frames, odds, expected, NO_TRUST.meter), offset - FRAME);
}

function gridFrom(odds: Float32Array, bar: number, start: Quarters): Grid {
  const times = chainOf(odds, bar).downbeats.map((frame) => start + frame * FRAME);
  const inFile = times.filter((time) => time > -NEAR);
  return { downbeats: Float64Array.from(inFile.length ? inFile : [0]), origin: "notes" };
}

/** The bars of the music as it would be written, put back into the file's time. */
function performedGrid(piece: Piece): Grid {
  const pulse = trackPulse(piece);
  const parts = piece.parts.map((part) => ({ ...part, notes: inBeats(part.notes, pulse) }));
  const { downbeats } = barred(parts, 0, COMMON_BAR);
  return { downbeats: downbeats.map((beat) => fileTime(pulse, beat)), origin: "notes", pulse };
}
