// What the guard stops of its own training set, as tokenisers cut it, and what of unseen music.

import { groupBy } from "../../src/base/group.ts";
import { seededRandom, shuffled } from "../../src/base/random.ts";
import { Guard, guardWork } from "../../src/guard/index.ts";
import { musicalTime } from "../../src/music/grid.ts";
import { type Note, noteRows } from "../../src/music/notes.ts";
import { type Part, pitchedParts } from "../../src/music/piece.ts";
import type { Song } from "../../src/music/song.ts";
import { LEAST_NOTES } from "../../src/originality/copies.ts";
import { percent } from "../support/figures.ts";
import type { Row, Section } from "../support/section.ts";
import { CORPORA, dividedCorpus } from "./corpora.ts";
import { guardedGenerators } from "./guarded-generators.ts";
import { TEXTURES } from "./outputs.ts";

/** Known songs, and as many unseen ones: for the first tokeniser and the textures, and for the other tokenisers. Folk tunes are short, so they are four times as many. */
const SONGS = { usual: 25, others: 8 };

interface Tokeniser {
  /** 0 rounds nothing. */
  readonly steps: number;
  readonly quarters?: number;
  readonly fromBeats?: boolean;
  readonly round?: (value: number) => number;
}

const toEven = (value: number) =>
  value % 1 === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);

const TOKENISERS: Record<string, Tokeniser> = {
  "4 steps a beat, from tick 0": { steps: 4 },
  "the same, halves rounded to even": { steps: 4, round: toEven },
  "4 steps, in bars of three beats": { steps: 4, quarters: 3 },
  "4 steps, from the song's own beats": { steps: 4, fromBeats: true },
  "6 steps": { steps: 6 },
  "8 steps": { steps: 8 },
  "12 steps": { steps: 12 },
  "32 steps": { steps: 32 },
  "not rounded": { steps: 0 },
};

export function barsOf({ grid }: Song, parts: readonly Part[], tokeniser: Tokeniser): Note[][] {
  const { steps, quarters = 4, fromBeats, round = Math.round } = tokeniser;
  const counted = (time: number) =>
    fromBeats ? musicalTime(grid, time) - musicalTime(grid, grid.downbeats[0]!) : time;
  const notes = parts
    .flatMap(({ notes }) => noteRows(notes))
    .map(([onset, length, pitch]): Note => {
      return [steps ? round(counted(onset) * steps) / steps : onset, length, pitch];
    });
  return [...groupBy(notes, ([onset]) => Math.floor(onset / quarters))]
    .map(([bar, own]) => own.map(([onset, ...rest]): Note => [onset - bar * quarters, ...rest]))
    .filter(({ length }) => length >= LEAST_NOTES);
}

const section: Section = async (data) => {
  const rows: Row[] = [];
  for (const corpus of CORPORA) {
    const { train, unseen } = await dividedCorpus(data, corpus);
    const guard = new Guard(train.map(guardWork()));
    const stopped = (
      piecesOf: (song: Song) => Note[][],
      check: (notes: Note[]) => unknown,
      songs = SONGS.usual,
    ) => {
      const some = (works: typeof train) =>
        shuffled(works, seededRandom(3)).slice(0, corpus === "Folk ABC" ? 4 * songs : songs);
      const [own, others] = [train, unseen].map((works) =>
        some(works).flatMap(({ song }) => piecesOf(song)),
      );
      const known = percent(own!.map((notes) => !!check(notes)));
      const start = process.cpuUsage().user;
      const honest = percent(others!.map((notes) => !!check(notes)));
      const each = (process.cpuUsage().user - start) / 1000 / others!.length;
      return {
        measured: `${known} of ${own!.length}`,
        baseline: `unseen: ${honest}, ${each.toFixed(2)} ms each`,
      };
    };
    for (const [i, [name, tokeniser]] of Object.entries(TOKENISERS).entries()) {
      rows.push({
        work: `${corpus}: bars stopped, ${name}`,
        ...stopped(
          (song) => barsOf(song, pitchedParts(song.piece), tokeniser),
          (bar) => guard.checkBar(bar),
          i ? SONGS.others : SONGS.usual,
        ),
      });
    }
    for (const texture of ["melody", "accompaniment", "bass"] as const) {
      const bars = (song: Song) => barsOf(song, TEXTURES[texture](song), { steps: 4 });
      const phrases = (song: Song) =>
        barsOf(song, TEXTURES[texture](song), { steps: 4, quarters: 32 }).filter(
          ({ length }) => length >= 24,
        );
      if (!train.some(({ song }) => phrases(song).length)) continue;
      rows.push(
        {
          work: `${corpus}: bars of the ${texture} stopped`,
          ...stopped(bars, (bar) => guard.checkBar(bar)),
        },
        {
          work: `${corpus}: eight bars of the ${texture} stopped`,
          ...stopped(phrases, (phrase) => guard.checkPhrase(phrase)),
        },
      );
    }
    if (corpus !== "Band MIDI")
      rows.push(...(await guardedGenerators(corpus, { train, unseen }, guard)));
  }
  return rows;
};
export default section;
