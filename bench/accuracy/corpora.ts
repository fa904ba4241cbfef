// Three kinds of training set, each with songs of its kind that are no versions of any in it.
import { join } from "node:path";
import { seededRandom, shuffled } from "../../src/base/random.ts";
import { dedupe } from "../../src/commands/dedupe/index.ts";
import { loadWorks, type Work } from "../../src/sources/works.ts";

const FOLDERS = {
  POP909: ["pop909"],
  "Band MIDI": ["cocopops/midi", "rwc"],
  "Folk ABC": ["nottingham/ABC_cleaned"],
};
export const CORPORA = Object.keys(FOLDERS) as (keyof typeof FOLDERS)[];

const TRAINING_SONGS = 300;

export async function dividedCorpus(
  data: string,
  name: keyof typeof FOLDERS,
): Promise<Record<"train" | "unseen", Work[]>> {
  const sources = FOLDERS[name].map((folder) => join(data, folder));
  const versions = new Set(
    (await dedupe(sources, { threads: 1 })).groups.flatMap((group) => group.slice(1)),
  );
  const works = (await loadWorks(sources)).filter(({ id }) => !versions.has(id));
  const drawn = shuffled(works, seededRandom(41));
  return { train: drawn.slice(0, TRAINING_SONGS), unseen: drawn.slice(TRAINING_SONGS) };
}
