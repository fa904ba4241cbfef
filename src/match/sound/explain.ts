// What two recordings share, as users see it: passages, their repeats, and the change of pitch and speed.
import {
  type Explanation,
  inSeconds,
  type Passage,
  type Place,
  type WorkSpan,
  withPairsChance,
} from "../explain/passage.ts";
import { SAME_SHARE, STRONG } from "../score/significance.ts";
import {
  agreeingIn,
  changeOf,
  keptIn,
  mapped,
  type Overlay,
  overlaysOf,
  reversed,
} from "./overlay.ts";
import { statementsOf } from "./repeats.ts";
import { chanceOf, type SoundScore } from "./score.ts";
import type { Sound } from "./sound.ts";

type Seconds = Pick<WorkSpan, "from" | "to">;

const MOST = { overlays: 300, statements: 1000 };
/** A passage beside the best is shown where unrelated pairs have its like less often than this. */
const SHOWN = STRONG / 30;

const inOther = (overlay: Overlay): WorkSpan =>
  inSeconds(Math.max(mapped(overlay, overlay.from), 0), mapped(overlay, overlay.to));

function placeOf(one: Sound, other: Sound, overlay: Overlay): Place {
  const [own, ...repeats] = statementsOf(one, other, overlay, MOST.statements).map(inOther);
  repeats.sort((a, b) => a.from - b.from);
  return { ...own!, line: 0, role: "melody", part: "1", repeats, recurring: repeats.length > 0 };
}

const rounded = (value: number, places: number) => Number(value.toFixed(places)) + 0;

function passageOf(query: Sound, source: Sound, overlay: Overlay, chance: number): Passage {
  const change = changeOf(overlay);
  const semitones = change === "none" || change === "tempo" ? 0 : overlay.semitones;
  // The pitch of a short passage is known better than its length.
  const tempos = {
    none: 1,
    pitch: 1,
    speed: 2 ** (semitones / 12),
    tempo: 1 / overlay.stretch,
    apart: 1 / overlay.stretch,
  };
  return {
    kind: "sound",
    query: placeOf(source, query, overlay),
    source: placeOf(query, source, reversed(overlay)),
    semitones: rounded(semitones, 2),
    stretch: 1,
    tempo: rounded(tempos[change], 3),
    peaks: agreeingIn(source, query, overlay).length,
    notes: 0,
    equalPitches: 0,
    equalRhythms: 0,
    exactRun: 0,
    wholeTune: false,
    chance,
    ignored: false,
    pairs: [],
  };
}

/** The share of a recording's peaks in some seconds, or in all of it, that lie in these spans. */
function shareOf(
  sound: Sound,
  spans: readonly Seconds[],
  within: Seconds = { from: 0, to: Infinity },
): number {
  const covered = new Uint8Array(sound.kept.times.length);
  for (const { from, to } of spans) covered.fill(1, ...keptIn(sound, from, to));
  const part = covered.subarray(...keptIn(sound, within.from, within.to));
  return part.reduce((sum, is) => sum + is, 0) / (part.length || 1);
}

/** How much of each recording the passages make up without their repeats, which a loop would pass for. */
export const coverOf = (query: Sound, source: Sound, passages: readonly Passage[]): number[] => [
  shareOf(
    query,
    passages.map((passage) => passage.query),
  ),
  shareOf(
    source,
    passages.map((passage) => passage.source),
  ),
];

export function explainSound(
  query: Sound,
  source: Sound,
  { best, chance }: SoundScore,
): Explanation {
  const passages: Passage[] = [];
  const places = (side: "query" | "source") => passages.map((passage) => passage[side]);
  const statements = (side: "query" | "source") =>
    places(side).flatMap((place) => [place, ...place.repeats]);
  const others = best && chance <= SHOWN ? overlaysOf(query, source, MOST.overlays) : [];
  for (const overlay of [...(best ? [best] : []), ...others].sort((a, b) => b.gain - a.gain)) {
    // Music repeats itself, so a true passage brings many lesser ones that say nothing new.
    const alike = passages.filter(
      ({ semitones }) => Math.abs(semitones - overlay.semitones) < 0.25,
    );
    const isOld = (sound: Sound, spans: Seconds[], span: Seconds) =>
      shareOf(sound, spans, span) > 0.5;
    if (
      isOld(
        query,
        alike.flatMap(({ query }) => [query, ...query.repeats]),
        inOther(overlay),
      )
    )
      continue;
    if (
      isOld(query, statements("query"), inOther(overlay)) &&
      isOld(source, statements("source"), overlay)
    )
      continue;
    const itsChance = chanceOf(query, source, overlay);
    if (overlay === best || itsChance <= SHOWN)
      passages.push(passageOf(query, source, overlay, itsChance));
  }
  return {
    passages: withPairsChance(passages, chance),
    same: Math.min(...coverOf(query, source, passages)) >= SAME_SHARE,
  };
}
