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
import { layerAt, partsIn } from "../../../music/layers.ts";
import { isRecording, type Song, withoutLines } from "../../../music/song.ts";
import type { Work } from "../../../sources/load.ts";
import type { ShownCopied } from "../model.ts";
import { packClip, packHit, packTune } from "../pack.ts";
import { addRecordings, type ShownPair } from "./recordings.ts";

/** So many bars of a passage can be seen and heard. */
const BARS_SHOWN = 16;

/** All the notes of the lines or layers that agree, and the onsets of those that do. */
function clipsOf(passage: Passage, works: Record<"query" | "source", Work>) {
  const pairs = passage.pairs.filter(({ bar }) => bar! < passage.query.fromBar! + BARS_SHOWN);
  const [a, b] = (["query", "source"] as const).map((side) => {
    const { song } = works[side];
    const { line } = passage[side];
    const own = song.melody.lines[line];
    const onsets = pairs.map((pair) => pair[side][0]);
    const bars = onsets.map((onset) => barAt(song.grid, onset));
    const parts = own ? [own] : partsIn(song, layerAt(song, line));
    return {
      clip: packClip(works[side], Math.min(...bars), Math.max(...bars), parts),
      times: onsets.map((onset) => Math.round(100 * musicalTime(song.grid, onset)) / 100),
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
      if (!passage)
        throw new InputError(`${copy.work} or ${copy.source} has changed since the audit`);
      if (hears) {
        const tune = packTune(query, [passage.query]);
        const { level, expect } = copy;
        const hit = packHit(query, source, { ...verdict, level, expect, passages: [passage] });
        heard.push({ query, source, tune, hit });
        shown.set(copy, { ...copy, ours: tune, hit });
      } else shown.set(copy, { ...copy, ...clipsOf(passage, { query, source }) });
    }
  }
  await addRecordings(heard);
  return all.map((copy) => shown.get(copy)!);
}
