// How many of the works searched have the chords that a page shows.
import type { RunOptions } from "../../../base/run.ts";
import { changesIn } from "../../../music/harmony/chords.ts";
import type { ChordSymbol } from "../../../music/piece.ts";
import { chordsInWork } from "../../../search/figure.ts";
import { visitWorks } from "../../../search/visit.ts";
import type { Holders } from "../model.ts";

/** A longer progression is counted by how it begins. */
const CHORDS = { least: 3, most: 8 };
/** Estimating a work's chords takes about a millisecond, so a large collection is sampled. */
const SAMPLE = 2000;

interface Wanting {
  readonly query: { readonly chords: readonly ChordSymbol[] };
  holders?: Holders;
}

/** Gives each its `holders`. */
export async function countHolders(
  wanted: readonly Wanting[],
  { in: sources, before }: { readonly in: readonly string[]; readonly before?: number },
  given: RunOptions,
): Promise<void> {
  const asked = wanted
    .map((shown) => ({
      shown,
      chords: changesIn(shown.query.chords)
        .slice(0, CHORDS.most)
        .map(({ symbol }) => symbol),
    }))
    .filter(({ chords }) => chords.length >= CHORDS.least);
  if (!asked.length) return;
  // The run has already said what there was to say of the files.
  const options = { ...given, onSkip: undefined, onNotice: undefined, chordsAlone: true };
  const visit = {
    task: chordsInWork,
    setup: asked.map(({ chords }) => chords),
    sample: SAMPLE,
    before,
  };
  const { results, isSample } = await visitWorks(sources, visit, options);
  const withChords = results.flatMap(({ held }) => (held ? [held] : []));
  for (const [i, { shown, chords }] of asked.entries()) {
    const songs = withChords.filter((held) => held[i]).length;
    if (withChords.length) shown.holders = { chords, songs, of: withChords.length, isSample };
  }
}
