import type { ShownHit, ShownPassage, ShownQuery } from "../../src/report/html/model.ts";

/** What a search for the query found. */
export interface Others {
  readonly hits: readonly ShownHit[];
}

export interface PassageProps {
  readonly query: ShownQuery;
  readonly hit: ShownHit;
  readonly passage: ShownPassage;
  readonly others?: Others;
  /** Lay out all of a long passage, as for printing. */
  readonly whole: boolean;
}
