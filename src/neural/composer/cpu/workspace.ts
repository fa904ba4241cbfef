// The SIMD kernel, its memory, and matrices within that memory.
import { kernelFactory, reserve } from "../../../base/wasm.ts";
import bytes from "../../transformer.wasm.ts";

/** kernels/neural/transformer.ts describes each. */
type Kernel = Record<
  | "multiply"
  | "normalise"
  | "normaliseBack"
  | "gate"
  | "accumulate"
  | "dropOut"
  | "softmax"
  | "softmaxBack",
  (...values: number[]) => void
>;

const instantiate = kernelFactory<Kernel>(bytes);

/** The kernel reads a few rows past a matrix, and so much is kept valid after the last. */
const OVERREAD_BYTES = 1 << 20;
const CACHE_LINE = 64;

/** The kernel's products take columns in eights. */
export const inEights = (count: number): number => (count + 7) & ~7;

/** A view of floats. `at` and the strides are in bytes. */
export class Matrix {
  readonly at: number;
  readonly rows: number;
  readonly columns: number;
  readonly rowStride: number;
  readonly columnStride: number;

  constructor(
    at: number,
    rows: number,
    columns: number,
    rowStride = 4 * columns,
    columnStride = 4,
  ) {
    this.at = at;
    this.rows = rows;
    this.columns = columns;
    this.rowStride = rowStride;
    this.columnStride = columnStride;
  }

  get size(): number {
    return this.rows * this.columns;
  }

  get transposed(): Matrix {
    return new Matrix(this.at, this.columns, this.rows, this.columnStride, this.rowStride);
  }

  rowAt(row: number): number {
    return this.at + row * this.rowStride;
  }

  part(row: number, rows: number, column = 0, columns = this.columns): Matrix {
    const at = this.rowAt(row) + column * this.columnStride;
    return new Matrix(at, rows, columns, this.rowStride, this.columnStride);
  }
}

/** Memory is taken from a stack: note `top`, and set it again to free all that came after. */
export class Workspace {
  readonly kernel = instantiate();
  top = CACHE_LINE;
  #floats = new Float32Array(0);

  /** Its values are whatever was there before. */
  matrix(rows: number, columns: number): Matrix {
    const matrix = new Matrix(this.top, rows, columns);
    this.top += Math.ceil((4 * matrix.size) / CACHE_LINE) * CACHE_LINE;
    this.#reach(this.top);
    return matrix;
  }

  zeros(rows: number, columns: number): Matrix {
    const matrix = this.matrix(rows, columns);
    this.values(matrix).fill(0);
    return matrix;
  }

  /** The numbers of a matrix without gaps. They last until more memory is taken. */
  values({ at, size }: Matrix): Float32Array<ArrayBuffer> {
    return this.#floats.subarray(at / 4, at / 4 + size);
  }

  copy(to: Matrix, from: Matrix): void {
    for (let row = 0; row < from.rows; row++) {
      const start = from.rowAt(row) / 4;
      this.#floats.copyWithin(to.rowAt(row) / 4, start, start + from.columns);
    }
  }

  /** c = a × b */
  set(c: Matrix, a: Matrix, b: Matrix): Matrix {
    return this.#multiply(c, a, b, 0);
  }

  /** c += a × b */
  add(c: Matrix, a: Matrix, b: Matrix): Matrix {
    return this.#multiply(c, a, b, 1);
  }

  product(a: Matrix, b: Matrix): Matrix {
    return this.set(this.matrix(a.rows, b.columns), a, b);
  }

  #multiply(c: Matrix, a: Matrix, b: Matrix, add: number): Matrix {
    this.#reach(this.top + 4 * a.columns * (c.columns + 4));
    // biome-ignore format: one line for each matrix
    this.kernel.multiply(
      c.at, c.rowStride,
      a.at, a.rowStride, a.columnStride,
      b.at, b.rowStride, b.columnStride,
      c.rows, a.columns, c.columns, add, this.top,
    );
    return c;
  }

  #reach(end: number): void {
    if (end + OVERREAD_BYTES <= this.#floats.byteLength) return;
    reserve(this.kernel.memory, end + 4 * OVERREAD_BYTES);
    this.#floats = new Float32Array(this.kernel.memory.buffer);
  }
}
