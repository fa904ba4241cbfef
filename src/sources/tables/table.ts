// What the readers of tables give, and what they are asked for.
import type { Content } from "../containers/content.ts";
import type { Cells } from "./cells.ts";

export interface Row {
  /** From 1. */
  readonly number: number;
  readonly cells: Cells;
  /** Why it could not be parsed. */
  readonly fault?: string;
  /** A part of a JSON document that is a row only if it has the music column. */
  readonly isIncidental?: boolean;
}

/** What a reader may leave out. It wants less once the music column is known. */
export interface Needs {
  readonly name: string;
  column(name: string): boolean;
  rows(first: number, last: number): boolean;
}

export type Table = (content: Content, needs: Needs) => AsyncIterable<Row>;

export interface Request {
  readonly name: string;
  /** The user's choice, which holds for the tables that have such a column. */
  readonly columns?: readonly string[];
  readonly rows?: readonly number[];
  /** It is a fault if the table holds no music. */
  readonly isExpected: boolean;
}
