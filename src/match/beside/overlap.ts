import type { WorkSpan } from "../explain/passage.ts";

export type Times = Pick<WorkSpan, "from" | "to">;

/** The time that two spans share. */
export const overlapOf = (a: Times, b: Times): number =>
  Math.max(Math.min(a.to, b.to) - Math.max(a.from, b.from), 0);

export const hasMostOf = (span: Times, part: Times): boolean =>
  overlapOf(span, part) > (part.to - part.from) / 2;
