import type { Found } from "../commands/find/index.ts";
import { pitchNames } from "./pitches.ts";

/** What was made of typed notes, if any were typed. */
export function readingOf({ notes, readAs, asNames, hits }: Found): string[] {
  if (!readAs) return [];
  const other =
    asNames &&
    (hits.length
      ? ` If you meant ${pitchNames(asNames)}, type that.`
      : ` None has ${pitchNames(asNames)} either.`);
  return [
    `Read as ${readAs === "abc" ? "ABC" : "note names"}: ${pitchNames(notes!.map((note) => note[2]))}.${other ?? ""}`,
  ];
}
