// One comparison, of songs that are already read. `compare` and the browser's entry both end here.
import type { Unchecked } from "../base/account.ts";
import { InputError } from "../base/errors.ts";
import type { BarRange } from "../music/excerpt.ts";
import type { TimeRange } from "../music/seconds.ts";
import { isRecording, type Song } from "../music/song.ts";
import { identityInAnyKey } from "./beside/identity.ts";
import { type SharedProgression, sharedProgressions } from "./beside/progressions.ts";
import { discount, type Ignored } from "./ignore.ts";
import {
  checkAccepted,
  compares,
  describeMethods,
  hasTune,
  isBySoundAlone,
  kindOfWork,
  type MethodId,
  mediumOf,
  whyUncompared,
} from "./methods.ts";
import {
  isNarrowed,
  type NamedSong,
  type Notices,
  type Selection,
  select,
  selectionIn,
} from "./query.ts";
import { ratePair, type Verdict, verdictOn } from "./verdict.ts";

export interface PairSelection extends Selection {
  /** Only these bars of the source. With `bars` too, the best alignment is given even at `chance`. */
  readonly sourceBars?: BarRange;
  /** Only these seconds of the source, in place of bars. */
  readonly sourceTime?: TimeRange;
  /** Only this part of the source. */
  readonly sourcePart?: string;
}

export interface Comparison extends Omit<Verdict, "level"> {
  /** Null where no method could compare the two. `unchecked` then says why. */
  readonly level: Verdict["level"] | null;
  readonly unchecked: Unchecked[];
  readonly query: string;
  readonly source: string;
  /** What was compared of each work, where that was not all of it. */
  readonly selected?: { readonly query: Selection; readonly source: Selection };
  /** No melody was compared: one of two recordings has no tune, or the method is `sound`. */
  readonly bySoundAlone?: true;
  readonly method: string;
  /** The music that `expect` rests on. */
  readonly background: string;
  readonly ignored: Ignored[];
  /** Those of the two works in which no part looks like a tune. */
  readonly tuneless: string[];
  /** Percent melodic identity of all that was compared: for two chosen ranges, or two short melodies. */
  readonly identity?: number;
  /** The longest runs of chords that both have: where both files write chords out, or one has nothing else. */
  readonly progressions?: SharedProgression[];
  /** One of them is a chord chart with no notes, so no melody was compared. */
  readonly chordsAlone?: true;
}

/** Whole songs have too many ways of being laid end to end for one identity to mean much. */
const IDENTITY_NOTES = { whole: 150, chosen: 2000 };

function identityOf(songs: readonly Song[], most: number): number | undefined {
  const [ours, theirs] = songs.map(
    ({ melody }) => melody.lines.find(({ notes }) => notes.length)?.notes.pitch,
  );
  const fits = ours && theirs && Math.max(ours.length, theirs.length) <= most;
  return fits && !songs.some(isRecording) ? identityInAnyKey(ours, theirs) : undefined;
}

const isChart = ({ melody, piece }: Song) => !melody.lines.length && !!piece.chords;

/** Drums are compared only with drums. */
const isDrumsAgainstNone = (songs: readonly Song[]) =>
  songs.some((song) => mediumOf(song) === "unpitched") &&
  songs.some(({ piece }) => !piece.parts.some(({ drums }) => drums));

/** The fault is with a chord chart, or else with a work that has no tune. */
function uncompared(pair: readonly NamedSong[]): Unchecked {
  const lack = ({ song }: NamedSong) => +isChart(song) + +!hasTune(kindOfWork(song));
  const at = +(lack(pair[1]!) > lack(pair[0]!));
  const { id, song } = pair[at]!;
  const reason = `${whyUncompared(song)}, so no melody could be compared`;
  return { work: id, side: at ? "source" : "query", reason };
}

export async function comparePair(
  methods: readonly MethodId[],
  ours: NamedSong,
  theirs: NamedSong,
  free: readonly NamedSong[],
  options: PairSelection & Notices,
): Promise<Comparison> {
  const song = select(ours, options, options);
  const selected = {
    query: selectionIn(options),
    source: { bars: options.sourceBars, time: options.sourceTime, part: options.sourcePart },
  };
  const source = select(theirs, selected.source, options);
  const songs = [song, source];
  const hasChart = songs.some(isChart);
  if (hasChart && songs.some(isRecording))
    throw new InputError(
      "a chord chart cannot be compared with a recording, whose chords are not heard",
    );
  for (const each of hasChart ? [] : songs) await checkAccepted(methods, each);
  const { query, ignored } = (await discount([song], hasChart ? [] : free))[0]!;
  const always = Object.values(selected).every(({ bars, time }) => bars ?? time);
  const ratings = hasChart ? [] : await ratePair(methods, query, source);
  const verdict = await verdictOn(query, source, ratings, always);
  const isCompared =
    verdict.identical ||
    (!hasChart &&
      !isDrumsAgainstNone(songs) &&
      compares(methods, kindOfWork(song), kindOfWork(source)));
  const identity = identityOf(songs, IDENTITY_NOTES[always ? "chosen" : "whole"]);
  return {
    query: ours.id,
    source: theirs.id,
    ...verdict,
    level: isCompared ? verdict.level : null,
    unchecked: isCompared ? [] : [uncompared([ours, theirs])],
    ...(isBySoundAlone(methods, kindOfWork(song), kindOfWork(source)) && { bySoundAlone: true }),
    ...(identity !== undefined && { identity }),
    ...((hasChart || songs.every(({ piece }) => piece.chords)) && {
      progressions: sharedProgressions(song, source),
    }),
    ...(hasChart && { chordsAlone: true }),
    ...((isNarrowed(selected.query) || isNarrowed(selected.source)) && { selected }),
    ...(await describeMethods(methods, mediumOf(song), mediumOf(source))),
    ignored,
    tuneless: [
      ...(song.melody.tuneful ? [] : [ours.id]),
      ...(source.melody.tuneful ? [] : [theirs.id]),
    ],
  };
}
