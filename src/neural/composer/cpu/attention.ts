// Causal relative attention, a block of queries at a time, so that the masked half is never computed.
//
// A query's score for a key adds its product with the key of their distance. Those products, for a
// block, are one more matrix product; each row of it must land one column further right than the row
// above. Writing it through a view whose rows are one float longer does that without a copy.
import { inEights, Matrix, type Workspace } from "./workspace.ts";

/** The matrices are [tokens, width], but `relative`, which is [context, width], furthest first. */
export interface Operands {
  /** Of the last tokens only, when the earlier ones have been read before. */
  readonly queries: Matrix;
  readonly keys: Matrix;
  readonly values: Matrix;
  readonly relative: Matrix;
}

const BLOCK = 48;

/** One head's view of `rows` queries from `row` on, and of all that they can see. */
function blockOf(all: Operands, head: number, heads: number, row: number) {
  const size = all.queries.columns / heads;
  const rows = Math.min(BLOCK, all.queries.rows - row);
  const seen = all.keys.rows - all.queries.rows + row + rows;
  const own = (matrix: Matrix, from: number, count: number) =>
    matrix.part(from, count, head * size, size);
  return {
    seen,
    scale: size ** -0.5,
    ownRows: (matrix: Matrix) => own(matrix, row, rows),
    queries: own(all.queries, row, rows),
    keys: own(all.keys, 0, seen),
    values: own(all.values, 0, seen),
    relative: own(all.relative, all.relative.rows - seen, seen),
  };
}

/** Scores by key, with a margin on the left for distances that reach before the first token. */
const scoresIn = (room: Matrix, seen: number): Matrix =>
  room.part(0, room.rows, inEights(room.rows), inEights(seen));

const roomFor = (space: Workspace, rows: number, seen: number): Matrix =>
  space.matrix(rows, inEights(rows) + inEights(seen));

const byDistance = ({ at, rows, columns, rowStride }: Matrix): Matrix =>
  new Matrix(at - 4 * (rows - 1), rows, columns, rowStride + 4);

/** Writes the mixed values to `out`, and gives each block's shares of attention. */
export function attend(space: Workspace, out: Matrix, all: Operands, heads: number): Matrix[] {
  const kept: Matrix[] = [];
  for (let head = 0; head < heads; head++) {
    for (let row = 0; row < out.rows; row += BLOCK) {
      const { queries, keys, values, relative, seen, scale, ownRows } = blockOf(
        all,
        head,
        heads,
        row,
      );
      const { rows } = queries;
      const shares = scoresIn(roomFor(space, rows, seen), seen);
      space.set(shares, queries, keys.transposed);
      space.add(byDistance(shares), queries, relative.transposed);
      for (let i = 0; i < rows; i++) {
        space.kernel.softmax(shares.rowAt(i), seen - rows + i + 1, shares.columns, scale);
      }
      kept.push(shares.part(0, rows, 0, seen));
      space.set(ownRows(out), kept.at(-1)!, values);
    }
  }
  return kept;
}

/** Adds the gradient of each operand to `gradients`. `kept` is what `attend` gave. */
export function attendBack(
  space: Workspace,
  dOut: Matrix,
  all: Operands,
  kept: readonly Matrix[],
  gradients: Operands,
  heads: number,
): void {
  const { top } = space;
  for (let head = 0, next = 0; head < heads; head++) {
    for (let row = 0; row < dOut.rows; row += BLOCK) {
      const { queries, keys, values, relative, seen, scale, ownRows } = blockOf(
        all,
        head,
        heads,
        row,
      );
      const d = blockOf(gradients, head, heads, row);
      const shares = kept[next++]!;
      const room = roomFor(space, shares.rows, seen);
      const padded = scoresIn(room, seen);
      space.add(d.values, shares.transposed, ownRows(dOut));
      space.set(padded, ownRows(dOut), values.transposed);
      const floats = space.values(room);
      for (let i = 0; i < room.rows; i++) {
        const start = i * room.columns;
        const first = start + room.columns - padded.columns;
        // The columns past the last key come from whatever lies after the values.
        floats.fill(0, start, first).fill(0, first + seen, start + room.columns);
        space.kernel.softmaxBack(padded.rowAt(i), shares.rowAt(i), padded.columns, scale);
      }
      const dScores = padded.part(0, room.rows, 0, seen);
      space.add(d.queries, dScores, keys);
      space.add(d.queries, byDistance(dScores), relative);
      space.add(d.keys, dScores.transposed, queries);
      space.add(d.relative, byDistance(dScores).transposed, queries);
      space.top = top;
    }
  }
}
