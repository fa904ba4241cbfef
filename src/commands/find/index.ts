import type { Accounted } from "../../base/account.ts";
import { InputError } from "../../base/errors.ts";
import { lacksPlayedPitches } from "../../catalogue/record.ts";
import { selectionIn } from "../../match/query.ts";
import type { Note } from "../../music/notes.ts";
import { type Figure, intervalFinder } from "../../search/figure.ts";
import { songNumbers } from "../../search/versions/index.ts";
import { visitWorks } from "../../search/visit.ts";
import { Account } from "../../sources/account.ts";
import { isPath, type Pattern, type PatternOptions, readingsOf, readPattern } from "./pattern.ts";
import { type FigureHit, findInWork, type WorkSearched } from "./task.ts";

export interface FindOptions extends PatternOptions {
  /** The SOURCEs to search. */
  readonly in: readonly string[];
  /** Search only works that are dated before this year. */
  readonly before?: number;
}

export interface Found extends Accounted {
  /** As it was given, and as it was read. */
  readonly pattern: string;
  readonly notes?: Note[];
  /** How typed notes were read. */
  readonly readAs?: "abc" | "names";
  /** Plain letters are read as ABC, unless only the names are found. These are their pitches as names, each nearest to the one before, if that differs. */
  readonly asNames?: number[];
  readonly chords?: string[];
  readonly rhythm: boolean;
  /** How many works were searched, and how many different songs are among the hits. */
  readonly searched: number;
  readonly songs: number;
  /** The works that were read whole and have no tune, which are not among those searched. */
  readonly tuneless: number;
  /** Every work that has the figure: the earliest first, and the undated last. */
  readonly hits: FigureHit[];
}

function figureOf(pattern: Pattern, rhythm: boolean): Figure {
  if ("chords" in pattern) return pattern;
  const { notes } = pattern;
  return {
    pitches: notes.map((note) => note[2]),
    onsets: rhythm ? notes.map(([onset]) => onset) : undefined,
  };
}

const LATEST = 1e5;
const byYear = (a: WorkSearched, b: WorkSearched) =>
  (a.year ?? LATEST) - (b.year ?? LATEST) || (a.hit!.work < b.hit!.work ? -1 : 1);

/** Lists every work that has a figure, in any key. */
export async function find(given: string, asked: FindOptions): Promise<Found> {
  const account = new Account(asked);
  const { options } = account;
  const { rhythm = false, before } = options;
  if (rhythm && options.chords)
    throw new InputError("--rhythm is for notes, and does not go with --chords");
  const readings = readingsOf(await readPattern(given, account.side("query")));
  const figures = readings.map((reading) => figureOf(reading, rhythm));
  // A record holds each line's pitches as bytes in a row, as they are written and as they are played.
  const finders = figures.flatMap((each) =>
    "pitches" in each ? intervalFinder(each.pitches) : [],
  );
  const mayPass = (record: Uint8Array) =>
    finders.some((next) => next(record) >= 0) || lacksPlayedPitches(record);
  const { results, turnedAway, undated } = await visitWorks(
    options.in,
    { task: findInWork, setup: figures, mayPass: finders.length ? mayPass : undefined, before },
    { ...account.side("source"), chordsAlone: options.chords },
  );
  const searched = turnedAway + results.filter(({ isSearchable }) => isSearchable).length;
  const unsearchable = turnedAway + results.length - searched;
  if (undated && !searched && !unsearchable)
    throw new InputError(
      `no work is dated before ${before}, and ${undated} have no year; index --metadata gives them one`,
    );
  if (undated) options.onNotice?.(`Works without a year were not searched: ${undated}.`);
  const unwritten = results.flatMap(({ unwritten }) => unwritten ?? []);
  for (const work of unwritten)
    account.add("source", { work, reason: "it is a recording, and find needs written notes" });
  const tuneless = results.filter(({ isTuneless }) => isTuneless).length;
  const chordless = unsearchable - unwritten.length - tuneless;
  if (chordless)
    options.onNotice?.(
      `Works with neither chord symbols nor an accompaniment were not searched: ${chordless}.`,
    );
  const reading = Math.max(
    readings.findIndex((_, i) => results.some(({ figure }) => figure === i)),
    0,
  );
  const holders = results.filter(({ figure }) => figure === reading).sort(byYear);
  const songs = songNumbers(holders.map(({ sketch }) => sketch!));
  const hits = holders.map(({ hit }, i) => ({ ...hit!, song: songs[i]! + 1 }));
  const [file, typed] = isPath(given, options) ? [given] : [undefined, given];
  const accounted = await account.close(
    { pattern: typed, ...selectionIn(options), rhythm, chords: options.chords, before },
    { pattern: file, in: options.in },
  );
  return {
    pattern: given,
    ...readings[reading],
    rhythm,
    searched,
    tuneless: tuneless + account.tuneless("source"),
    songs: new Set(songs).size,
    hits,
    ...accounted,
  };
}
