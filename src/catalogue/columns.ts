// Columns of numbers as bytes, without loss. Times are nearly always whole ticks, so they are kept
// as the differences between ticks, in a byte or two each.

/** The finest tick, as a part of a quarter. */
const FINEST = 2 ** 20;
/** Ticks stay below this, so that their codes are 32-bit integers. */
const MOST_TICKS = 2 ** 28;
/** A column with this many values on no common tick is not worth more trials. */
const MOST_MISFITS = 8;
/** The code that says eight bytes of a double follow. */
const VERBATIM = 1;

/** A new column is compared with this many earlier ones of its size. */
const REMEMBERED = 8;

const fits = (value: number, parts: number) => Math.round(value * parts) / parts === value;

/** The least whole number that makes `value` whole, by its continued fraction. */
function denominatorOf(value: number): number {
  let [before, parts, rest] = [0, 1, value];
  while (parts <= FINEST && !fits(value, parts)) {
    rest = 1 / (rest - Math.floor(rest));
    [before, parts] = [parts, Math.floor(rest) * parts + before];
  }
  return parts;
}

const gcd = (a: number, b: number): number => (b ? gcd(b, a % b) : a);

function tickOf(values: Float64Array): number {
  let parts = 1;
  for (let i = 0, misfits = 0; i < values.length && misfits < MOST_MISFITS; i++) {
    if (fits(values[i]!, parts)) continue;
    const own = denominatorOf(values[i]!);
    const common = own <= FINEST ? (parts / gcd(parts, own)) * own : Infinity;
    if (common <= FINEST) parts = common;
    else misfits++;
  }
  return parts;
}

const double = new Float64Array(1);
const doubleBytes = new Uint8Array(double.buffer);

/** Appends columns to one buffer. Each method gives its column's offset; equal columns share one. */
export class ColumnWriter {
  #bytes = Buffer.allocUnsafe(4096);
  #end = 0;
  /** The offsets of the latest columns of each size. */
  readonly #offsets = new Map<number, number[]>();

  get written(): Uint8Array {
    return this.#bytes.subarray(0, this.#end);
  }

  bytes(values: Uint8Array): number {
    const start = this.#reserve(values.length);
    this.#bytes.set(values, start);
    this.#end += values.length;
    return this.#close(start);
  }

  times(given: ArrayLike<number>): number {
    const values = given instanceof Float64Array ? given : Float64Array.from(given);
    const start = this.#reserve(9 * values.length + 5);
    const parts = tickOf(values);
    this.#varint(parts);
    for (let i = 0, before = 0; i < values.length; i++) {
      const ticks = Math.round(values[i]! * parts);
      if (ticks / parts === values[i] && Math.abs(ticks) < MOST_TICKS) {
        const step = ticks - before;
        this.#varint(((step << 1) ^ (step >> 31)) << 1);
        before = ticks;
        continue;
      }
      this.#varint(VERBATIM);
      double[0] = values[i]!;
      for (let k = 0; k < 8; k++) this.#bytes[this.#end++] = doubleBytes[k]!;
    }
    return this.#close(start);
  }

  #varint(value: number): void {
    for (; value > 127; value >>>= 7) this.#bytes[this.#end++] = value | 128;
    this.#bytes[this.#end++] = value;
  }

  #reserve(size: number): number {
    if (this.#end + size > this.#bytes.length) {
      this.#bytes = Buffer.concat([this.written], 2 * (this.#end + size));
    }
    return this.#end;
  }

  #close(start: number): number {
    const size = this.#end - start;
    const bytes = this.#bytes;
    const alike = this.#offsets.get(size) ?? [];
    const earlier = alike.find((at) => !bytes.compare(bytes, at, at + size, start, this.#end));
    if (earlier !== undefined) {
      this.#end = start;
      return earlier;
    }
    this.#offsets.set(size, [start, ...alike.slice(0, REMEMBERED)]);
    return start;
  }
}

/** Fills `into` from a column that `times` wrote. */
export function readTimes(bytes: Uint8Array, offset: number, into: Float64Array): Float64Array {
  let parts = 1;
  for (let i = -1, ticks = 0; i < into.length; i++) {
    let code = 0;
    for (let shift = 0, byte = 128; byte > 127; shift += 7) {
      byte = bytes[offset++]!;
      code |= (byte & 127) << shift;
    }
    if (i < 0) parts = code;
    else if (code === VERBATIM) {
      for (let k = 0; k < 8; k++) doubleBytes[k] = bytes[offset++]!;
      into[i] = double[0]!;
    } else {
      ticks += (code >>> 2) ^ -((code >>> 1) & 1);
      into[i] = ticks / parts;
    }
  }
  return into;
}
