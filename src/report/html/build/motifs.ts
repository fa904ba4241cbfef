// The report of `motifs`.

import type { Motifs, MotifsOptions } from "../../../commands/motifs.ts";
import { melodyText } from "../../motifs.ts";
import { plural } from "../../text.ts";
import type { MotifsReport } from "../model.ts";
import { packClip, packSpan, packTune } from "../pack.ts";
import { provenanceOf, type ReportOptions } from "./provenance.ts";
import { withPart, worksOf } from "./works.ts";

/** The structure of each song. It takes the arguments that `motifs` was given. */
export async function motifsReport(
  results: readonly Motifs[],
  sources: readonly string[],
  options: MotifsOptions & ReportOptions = {},
): Promise<MotifsReport> {
  const workOf = await worksOf(
    sources,
    results.map(({ work }) => work),
    options,
  );
  const songs = results.map((result) => {
    const { bars, repeats, clusters, phrases } = result;
    const work = withPart(workOf(result.work), options.part);
    return {
      tune: packTune(work),
      melody: melodyText(result),
      bars,
      repeats,
      phrases: phrases.map((phrase) => ({
        ...phrase,
        occurrences: phrase.occurrences.map((span) => packSpan(work.song, span)),
      })),
      clusters: clusters.map((cluster) => ({
        bars: cluster.bars,
        clip: packClip(work, cluster.bars[0]!, cluster.bars[0]!),
      })),
    };
  });
  const name = songs.length > 1 ? plural(songs.length, "song") : songs[0]!.tune.name;
  const phrases = songs.reduce((sum, song) => sum + song.phrases.length, 0);
  return {
    kind: "motifs",
    title: `Motifs of ${name}`,
    finding: `${phrases ? plural(phrases, "phrase comes", "phrases come") : "No phrase comes"} back in ${songs.length > 1 ? name : `“${name}”`}.`,
    notices: options.notices ?? [],
    songs,
    provenance: await provenanceOf({ Part: options.part }, { Songs: sources }, options),
  };
}
