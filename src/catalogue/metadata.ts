// What is known of a work: what its file says, overlaid by what sheets have said.
import type { Piece } from "../music/piece.ts";
import type { Metadata } from "./collection.ts";

/** By `title`, `artist`, `year` or another column's name. "" says nothing, and null clears. */
export type Values = Readonly<Record<string, string | number | null>>;

/** What one metadata sheet says of a work. */
export interface Statement {
  /** The sheet's file name. */
  readonly sheet: string;
  /** When it first said this, in milliseconds since 1970. */
  readonly time: number;
  readonly values: Values;
}

export interface Description {
  /** What the work's file says. */
  readonly own?: Metadata;
  /** One for each sheet, the latest last. */
  readonly statements?: readonly Statement[];
}

/** What passes for a MIDI file's title is often a track's name, unless more is known of it. */
export function ownMetadata({ format, title, artist, year, isrc }: Piece): Metadata | undefined {
  const named = (format !== "midi" || artist || year) && title.trim();
  if (!(named || artist || year || isrc)) return undefined;
  return {
    ...(named && { title: named }),
    ...(artist && { artist }),
    ...(year && { year }),
    ...(isrc && { other: { isrc } }),
  };
}

export function metadataOf({ own, statements }: Description): Metadata | undefined {
  if (!statements?.length) return own;
  const said = statements.flatMap(({ values }) =>
    Object.entries(values).filter(([, value]) => value !== ""),
  );
  const { other: ownOther, ...ownMain } = own ?? {};
  const latest = [...new Map([...Object.entries({ ...ownMain, ...ownOther }), ...said])].filter(
    ([, value]) => value,
  );
  if (!latest.length) return undefined;
  const isMain = ([name]: [string, unknown]) => ["title", "artist", "year"].includes(name);
  const other = latest.filter((entry) => !isMain(entry));
  return {
    ...Object.fromEntries(latest.filter(isMain)),
    ...(other.length > 0 && { other: Object.fromEntries(other) as Record<string, string> }),
  };
}

/** The statements of both. Of two from one sheet, the later has the last word, or else the second. */
export function combined(
  first: readonly Statement[] = [],
  second: readonly Statement[] = [],
): Statement[] | undefined {
  const bySheet = new Map<string, Statement>();
  for (const each of [...first, ...second].sort((a, b) => a.time - b.time)) {
    const values = { ...bySheet.get(each.sheet)?.values, ...each.values };
    bySheet.delete(each.sheet);
    bySheet.set(each.sheet, { ...each, values });
  }
  return bySheet.size ? [...bySheet.values()] : undefined;
}

/**
 * What was said of a work, among the descriptions of its file's works by the ends of their ids. The
 * file may have gained or lost tunes since, and then a tune is known by its own title.
 */
export function descriptionOf<Known extends Description>(
  end: string,
  own: Metadata | undefined,
  known: Readonly<Record<string, Known | undefined>> = {},
): Known | undefined {
  const inPlace = known[end];
  if (inPlace && (!end || !inPlace.own || inPlace.own.title === own?.title)) return inPlace;
  return Object.values(known).find((each) => own?.title && each?.own?.title === own.title);
}
