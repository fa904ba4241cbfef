// Songs laid over one another: each layer is moved into the query's key and onto its time line.

import { countUpTo, median } from "../../src/base/arithmetic.ts";
import { estimateKey, KEY_CONTEXT, type Key } from "../../src/music/key.ts";
import { PAIR, type ShownPassage, type ShownQuery, TICKS } from "../../src/report/html/model.ts";
import {
  type Bar,
  barNumberAt,
  barsOf,
  extent,
  type Note,
  startsIn,
  sums,
  type Tune,
  unpack,
} from "./tune.ts";

/**
 * A varied note is `retimed` if only its rhythm differs, and `repitched` if its pitch does. A note
 * `outside` shares a bar with the passage, but lies before or after it.
 */
export type Kind = "equal" | "retimed" | "repitched" | "unmatched" | "outside";

export interface Mark extends Note {
  /** The note as its own song has it. */
  readonly own: Note;
  readonly kind: Kind;
  readonly telling?: boolean;
  readonly ignored?: boolean;
  /** What is sung to it. It ends with a hyphen where its word goes on. */
  readonly syllable?: string;
  /** The query's note that it is aligned with. */
  readonly partner?: Note;
}

export interface Layer {
  readonly tune: Tune;
  /** What was added to its pitches, and what its note values were multiplied by. */
  readonly semitones: number;
  readonly stretch: number;
  readonly bars: readonly (Bar & { readonly own: Bar })[];
  readonly marks: readonly Mark[];
  /** Draw no lines from its notes to the query's. */
  readonly unlinked?: boolean;
}

/** A line's bars as they stand, every note marked alike. */
export function plainLayer(tune: Tune, bars: readonly Bar[], line = 0): Layer {
  return {
    tune,
    semitones: 0,
    stretch: 1,
    bars: bars.map((bar) => ({ ...bar, own: bar })),
    marks: tune.lines[line]!.filter((note) => startsIn(note, extent(bars))).map((note) => ({
      ...note,
      own: note,
      kind: "equal",
    })),
  };
}

/** In ticks: karaoke files put a syllable a little off its note. */
const SYLLABLE_REACH = TICKS / 8;

const syllableAt = ({ syllables }: Tune, time: number) =>
  syllables?.find(([tick]) => Math.abs(tick - TICKS * time) <= SYLLABLE_REACH)?.[1];

/** One side's notes, marked by what the passage says of them. */
function marked(tune: Tune, passage: ShownPassage, side: "query" | "source"): Mark[] {
  const places = sums(passage.pairs[side]);
  const traitsAt = new Map(places.map((place, k) => [place, passage.pairs.traits[k]!]));

  return tune.lines[passage[side].line]!.map((note, i) => {
    const traits = traitsAt.get(i);
    const syllable = passage[side].line ? undefined : syllableAt(tune, note.time);
    const mark = { ...note, own: note, ignored: passage.ignored, syllable };
    if (traits === undefined) {
      return { ...mark, kind: i > places[0]! && i < places.at(-1)! ? "unmatched" : "outside" };
    }
    const telling = Boolean(traits & PAIR.telling) && side === "query" && !passage.ignored;
    if (!(traits & PAIR.equalPitch)) return { ...mark, kind: "repitched" };
    return { ...mark, kind: traits & PAIR.equalRhythm ? "equal" : "retimed", telling };
  });
}

const isIgnored = ({ ignored }: ShownQuery, line: number, note: Note) =>
  ignored.some((span) => span.line === line && startsIn(note, span));

export function queryLayer(query: ShownQuery, passage: ShownPassage, bars: readonly Bar[]): Layer {
  const tune = unpack(query.tune);
  const marks = marked(tune, passage, "query")
    .filter((mark) => startsIn(mark, extent(bars)))
    .map((mark) =>
      isIgnored(query, passage.query.line, mark)
        ? { ...mark, ignored: true, telling: false }
        : mark,
    );
  return { ...plainLayer(tune, bars), marks };
}

/** A pair's neighbours on each side that vote on how far the two songs have drifted apart. */
const VOTERS = 4;

/**
 * The source's time as the query's. It takes up lasting drift, such as an added beat or another
 * meter, but leaves a syncopation where it is, so that rhythms never look more alike than they are.
 */
export function timeMap(
  ours: readonly number[],
  theirs: readonly number[],
  stretch: number,
): (time: number) => number {
  const offsets = theirs.map((time, k) => ours[k]! - time * stretch);
  const from: number[] = [];
  const to: number[] = [];
  for (const [k, time] of theirs.entries()) {
    const first = Math.max(Math.min(k - VOTERS, offsets.length - 2 * VOTERS - 1), 0);
    const target = time * stretch + median(offsets.slice(first, first + 2 * VOTERS + 1))!;
    if (k && (time <= from.at(-1)! || target <= to.at(-1)!)) continue;
    from.push(time);
    to.push(target);
  }
  return (time) => {
    const next = countUpTo(from, time);
    const k = Math.max(next - 1, 0);
    const between = next > 0 && next < from.length;
    const pace = between ? (to[next]! - to[k]!) / (from[next]! - from[k]!) : stretch;
    return to[k]! + (time - from[k]!) * pace;
  };
}

/** A source's times as the query's, along one passage. */
export function sourceTimes(
  query: ShownQuery,
  source: Tune,
  passage: ShownPassage,
): (time: number) => number {
  const [ours, theirs] = (["query", "source"] as const).map((side) => {
    const line = (side === "query" ? unpack(query.tune) : source).lines[passage[side].line]!;
    return sums(passage.pairs[side]).map((i) => line[i]!.time);
  });
  return timeMap(ours!, theirs!, passage.stretch);
}

/** What a source has against some bars of the query. */
export function sourceLayer(
  query: ShownQuery,
  tune: Tune,
  passage: ShownPassage,
  queryBars: readonly Bar[],
): Layer {
  const { semitones, stretch } = passage;
  const queryLine = unpack(query.tune).lines[passage.query.line]!;
  const ours = sums(passage.pairs.query).map((i) => queryLine[i]!);
  const places = sums(passage.pairs.source);
  const partners = new Map(places.map((place, k) => [place, ours[k]!]));
  const all = marked(tune, passage, "source");
  const moved = sourceTimes(query, tune, passage);
  const marks = all
    .map((mark, i): Mark => {
      const [time, partner] = [moved(mark.time), partners.get(i)];
      return {
        ...mark,
        time,
        length: Math.min(mark.length * stretch, moved(mark.time + mark.length) - time),
        pitch: mark.pitch + semitones,
        partner,
        ignored: mark.ignored || (partner && isIgnored(query, passage.query.line, partner)),
      };
    })
    .filter((mark) => startsIn(mark.partner ?? mark, extent(queryBars)));
  const inside = marks.filter(({ kind }) => kind !== "outside");
  const [first, last] = [inside[0], inside.at(-1)].map(
    (mark) => mark && barNumberAt(tune, mark.own.time),
  );
  const own = inside.length ? barsOf(tune, first, last) : [];
  return {
    tune,
    semitones,
    stretch,
    bars: own.map((bar) => ({ ...bar, from: moved(bar.from), to: moved(bar.to), own: bar })),
    marks: own.length ? marks.filter((mark) => startsIn(mark.own, extent(own))) : [],
  };
}

export function keyAround({ tune, bars, marks }: Layer, line = 0): Key {
  const { from, to } = extent(bars);
  const around = { from: from - KEY_CONTEXT, to: to + KEY_CONTEXT };
  return estimateKey([...tune.lines[line]!.filter((note) => startsIn(note, around)), ...marks]);
}

/** Runs of bars of about equal size, none longer than `most`. */
export function runsOf<T>(bars: readonly T[], most: number): T[][] {
  const size = Math.ceil(bars.length / Math.ceil(bars.length / most));
  return Array.from({ length: Math.ceil(bars.length / size) }, (_, i) =>
    bars.slice(i * size, (i + 1) * size),
  );
}
