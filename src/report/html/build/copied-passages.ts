// Each copied passage beside its source, to be seen and heard.
import { InputError } from "../../../base/errors.ts";
import { groupBy } from "../../../base/group.ts";
import { type CopiedPassage, kindOf, verdictOnCopy } from "../../../commands/audit/passages.ts";
import { afterPrompt } from "../../../commands/audit/prompt.ts";
import type { AnyAudit } from "../../../commands/audit/result.ts";
import type { Passage } from "../../../match/explain/passage.ts";
import { methodsOf } from "../../../match/methods.ts";
import { ratePair } from "../../../match/verdict.ts";
import { barAt, musicalTime } from "../../../music/grid.ts";
import { layerAt, partsIn, sequenceOf } from "../../../music/layers.ts";
import type { Notes } from "../../../music/notes.ts";
import { pitchedParts } from "../../../music/piece.ts";
import { isRecording, type Song, withoutLines } from "../../../music/song.ts";
import type { Work } from "../../../sources/load.ts";
import type { ShownCopied } from "../model.ts";
import { packClip, packHit, packTune } from "../pack.ts";
import { addRecordings, type ShownPair } from "./recordings.ts";

/** So many bars of a passage can be seen and heard. */
const BARS_SHOWN = 16;

/** Some parts of a work, and the onsets of their notes that agree. */
type Agreeing = { readonly parts: readonly { notes: Notes }[]; readonly onsets: number[] };

function agreeingIn(song: Song, passage: Passage | undefined, side: "query" | "source"): Agreeing {
  const parts = song.piece.parts.filter(({ drums }) => drums === !pitchedParts(song.piece).length);
  if (!passage) return { parts, onsets: [...new Set(sequenceOf(parts).time)] };
  const { line } = passage[side];
  const own = song.melody.lines[line];
  return {
    parts: own ? [own] : partsIn(song, layerAt(song, line)),
    onsets: passage.pairs.map((pair) => pair[side][0]),
  };
}

/** Without a passage, the two are identical. */
function clipsOf(query: Work, source: Work, passage?: Passage) {
  const sides = [
    agreeingIn(query.song, passage, "query"),
    agreeingIn(source.song, passage, "source"),
  ];
  const ourBars = sides[0]!.onsets.map((onset) => barAt(query.song.grid, onset));
  const pairs = ourBars.findLastIndex((bar) => bar < ourBars[0]! + BARS_SHOWN) + 1;
  const [a, b] = [query, source].map((work, side) => {
    const { grid } = work.song;
    const onsets = sides[side]!.onsets.slice(0, pairs);
    const bars = onsets.map((onset) => barAt(grid, onset));
    return {
      clip: packClip(work, Math.min(...bars), Math.max(...bars), sides[side]!.parts),
      times: onsets.map((onset) => Math.round(100 * musicalTime(grid, onset)) / 100),
    };
  });
  return { ours: a!.clip, theirs: b!.clip, together: [a!.times, b!.times] as const };
}

const distance = ({ place, sourcePlace }: CopiedPassage, { query, source }: Passage) =>
  Math.abs(place.from - query.from) + Math.abs(sourcePlace.from - source.from);

/** A result holds no notes, so each pair is aligned again. */
export async function shownPassages(
  result: AnyAudit,
  pieceOf: (id: string) => Work,
  sourceOf: (id: string) => Work,
): Promise<ShownCopied[]> {
  const shown = new Map<CopiedPassage, ShownCopied>();
  const heard: ShownPair[] = [];
  const all = result.copiedPieces.flatMap(({ passages }) => passages);
  for (const copies of groupBy(all, ({ work, source }) => `${work}\n${source}`).values()) {
    const both = [pieceOf(copies[0]!.work), sourceOf(copies[0]!.source)];
    const hears = both.some(({ song }) => isRecording(song));
    const asSearched = (song: Song) => (result.melodicMatches || hears ? song : withoutLines(song));
    const [query, source] = both.map((work) => ({ ...work, song: asSearched(work.song) })) as [
      Work,
      Work,
    ];
    const rest = afterPrompt(query.song, result);
    const methods = methodsOf().filter((method) => result.melodicMatches || method !== "melody");
    const ratings = await ratePair(methods, rest, source.song);
    const verdict = await verdictOnCopy(rest, source.song, ratings);
    for (const copy of copies) {
      const [passage] = verdict.passages
        .filter((each) => kindOf(each) === copy.kind)
        .sort((a, b) => distance(copy, a) - distance(copy, b));
      if (!(passage || copy.identical))
        throw new InputError(`${copy.work} or ${copy.source} has changed since the audit`);
      if (hears) {
        const passages = passage ? [passage] : [];
        const places = passages.map((each) => each.query);
        const tune = packTune(query, places);
        const { level, expect } = copy;
        const hit = packHit(query, source, { ...verdict, level, expect, passages });
        heard.push({ query, source, tune, hit });
        shown.set(copy, { ...copy, ours: tune, hit });
      } else {
        const clips = clipsOf(query, source, copy.identical ? undefined : passage);
        shown.set(copy, { ...copy, ...clips });
      }
    }
  }
  await addRecordings(heard);
  return all.map((copy) => shown.get(copy)!);
}
