// The nearest training bar by Jaccard similarity, exactly. A segment keeps one bitmap of its bars
// for each (onset, pitch), with the bars in order of size. A query's bitmaps are added, 128 bars at
// a time, in bit-sliced counters that start so far below 32 that only a bar which could equal the
// best so far overflows. Those few are then counted one by one.
// Each bitmap begins with a summary, in which a vector is the union of four. Where none of its
// counters overflows, none of theirs would, and that spares most of them.

// A query's result, in bytes: J is SHARED ÷ UNION.
const SHARED = 0;
const UNION = 4;
const BAR = 8;
const SHIFT = 12;
const TIES = 16;
const MOTIF_TIES = 20;
const RESULT = 24;

// A bar's record in its segment.
const SIZE = 0;
const ID = 4;
const COUNT = 8;
const MOTIF_COUNT = 12;
const STAMP = 16;
const RECORD = 20;

/** Vectors to one of a summary. With 8, too many overflow. */
const UNITED = 4;

/** Marks the bars already counted as ties, since one bar can tie at two shifts. */
let stamp = 0;

/** Notes below this, in a bar's first 64 twelfths, have entries of their own; the rest are hashed. */
const DIRECT = 8192;

/** Whether bars that only equal the best so far are passed over. */
let strict = false;

/** The address of a note's (note + 1, bitmap) entry in a segment's table, or of the empty one for it. */
export function entry(table: usize, bits: i32, note: i32): usize {
  if (note < DIRECT) return table + (note << 3);
  let slot = (<u32>note * 0x9e3779b1) >>> (32 - bits);
  while (true) {
    const key = load<i32>(table + ((DIRECT + slot) << 3));
    if (key === 0 || key === note + 1) break;
    slot = (slot + 1) & ((1 << bits) - 1);
  }
  return table + ((DIRECT + slot) << 3);
}

function consider(record: usize, shared: i32, notes: i32, shift: i32, result: usize): void {
  const union = notes + load<i32>(record, SIZE) - shared;
  const lead = <i64>shared * load<i32>(result, UNION) - <i64>load<i32>(result, SHARED) * union;
  if (lead < 0 || (strict && lead === 0)) return;
  if (lead > 0) {
    stamp++;
    store<i64>(result, 0, TIES);
  } else if (load<i32>(record, STAMP) === stamp) return;
  store<i32>(record, stamp, STAMP);
  const id = load<i32>(record, ID);
  const distance = abs(shift) - abs(load<i32>(result, SHIFT));
  if (
    load<i32>(result, TIES) === 0 ||
    distance < 0 ||
    (distance === 0 && id < load<i32>(result, BAR))
  ) {
    store<i32>(result, shared, SHARED);
    store<i32>(result, union, UNION);
    store<i32>(result, id, BAR);
    store<i32>(result, shift, SHIFT);
  }
  store<i32>(result, load<i32>(result, TIES) + load<i32>(record, COUNT), TIES);
  store<i32>(result, load<i32>(result, MOTIF_TIES) + load<i32>(record, MOTIF_COUNT), MOTIF_TIES);
}

/** The fewest shared notes with which a bar of at least `size` notes equals the best so far. */
function needed(result: usize, notes: i32, size: i32): i32 {
  const shared = <f64>load<i32>(result, SHARED);
  const exactly = (shared * (notes + size)) / (shared + load<i32>(result, UNION));
  return strict ? <i32>exactly + 1 : max(1, <i32>ceil(exactly));
}

function majority(a: v128, b: v128, c: v128): v128 {
  return v128.or(v128.and(a, b), v128.and(v128.xor(a, b), c));
}

function parity(a: v128, b: v128, c: v128): v128 {
  return v128.xor(v128.xor(a, b), c);
}

/** Which of 128 bars are in at least `need` bitmaps, or 32. They lie `at` bytes into each. */
function reaching(rows: usize, end: usize, at: i32, need: i32): v128 {
  // Memory begins with each count from 0 to 31 as planes of bits.
  const start = max(32 - need, 0) * 80;
  let ones = v128.load(start, 0);
  let twos = v128.load(start, 16);
  let fours = v128.load(start, 32);
  let eights = v128.load(start, 48);
  let sixteens = v128.load(start, 64);
  let over = i32x4.splat(0);
  for (let row = rows; row < end; row += 16) {
    const a = v128.load(load<u32>(row, 0) + at);
    const b = v128.load(load<u32>(row, 4) + at);
    const c = v128.load(load<u32>(row, 8) + at);
    const d = v128.load(load<u32>(row, 12) + at);
    const left = majority(a, b, ones);
    ones = parity(a, b, ones);
    const right = majority(c, d, ones);
    ones = parity(c, d, ones);
    const four = majority(left, right, twos);
    twos = parity(left, right, twos);
    const eight = v128.and(four, fours);
    fours = v128.xor(four, fours);
    const sixteen = v128.and(eight, eights);
    eights = v128.xor(eight, eights);
    over = v128.or(over, v128.and(sixteen, sixteens));
    sixteens = v128.xor(sixteen, sixteens);
  }
  return over;
}

/**
 * `rows` lists `present` bitmaps, then empty ones up to a multiple of four.
 * `spans` holds the least and the greatest size in each vector of bars.
 */
function scan(
  rows: usize,
  present: i32,
  records: usize,
  spans: usize,
  bars: i32,
  notes: i32,
  shift: i32,
  result: usize,
): void {
  const end = rows + (present << 2);
  const vectors = (bars + 127) >> 7;
  const summary = (vectors + UNITED - 1) / UNITED;
  let size = -1;
  let need = 0;
  for (let vector = 0; vector < vectors; vector++) {
    const span = spans + (vector << 3);
    if (load<i32>(span) !== size) {
      size = load<i32>(span);
      need = needed(result, notes, size);
      if (need > present) return;
    }
    if (vector % UNITED === 0) {
      const greatest = load<i32>(spans + (min(vector + UNITED, vectors) << 3) - 4);
      if (need > greatest || !v128.any_true(reaching(rows, end, (vector / UNITED) << 4, need))) {
        vector += UNITED - 1;
        continue;
      }
    }
    const at = (summary + vector) << 4;
    const over = reaching(rows, end, at, need);
    if (!v128.any_true(over)) continue;
    for (let half = 0; half < 2; half++) {
      let bits = half ? i64x2.extract_lane(over, 1) : i64x2.extract_lane(over, 0);
      for (; bits !== 0; bits &= bits - 1) {
        const bar = (half << 6) + <i32>ctz(bits);
        let shared = 0;
        for (let row = rows; row < end; row += 4) {
          shared += (load<u8>(load<u32>(row) + at + (bar >> 3)) >> (<u8>bar & 7)) & 1;
        }
        consider(records + ((vector << 7) + bar) * RECORD, shared, notes, shift, result);
        size = -1;
      }
    }
  }
}

/**
 * Improves the results of `count` queries with one segment, at shifts up to ±`reach`. Query q has
 * the notes from `starts[q]` to `starts[q + 1]`. `empty` is a bitmap of zeros.
 */
export function search(
  table: usize,
  bits: i32,
  records: usize,
  spans: usize,
  bars: i32,
  empty: usize,
  starts: usize,
  notes: usize,
  count: i32,
  reach: i32,
  withTies: bool,
  rows: usize,
  results: usize,
): void {
  strict = !withTies;
  for (let q = 0; q < count; q++) {
    const from = load<i32>(starts + (q << 2));
    const to = load<i32>(starts + (q << 2), 4);
    const result = results + q * RESULT;
    const least = needed(result, to - from, load<i32>(records, SIZE));
    if (least > min(to - from, load<i32>(records + (bars - 1) * RECORD, SIZE))) continue;
    stamp++;
    for (let step = 0; step <= 2 * reach; step++) {
      const shift = step & 1 ? (step + 1) >> 1 : -(step >> 1);
      let present = 0;
      for (let n = from; n < to; n++) {
        const note = load<i32>(notes + (n << 2)) - shift;
        if (<u32>((load<i32>(notes + (n << 2)) & 127) - shift) > 127) continue;
        const bitmap = load<u32>(note < DIRECT ? table + (note << 3) : entry(table, bits, note), 4);
        // Written either way, since a branch here would be a coin toss.
        store<u32>(rows + (present << 2), bitmap);
        present += <i32>(bitmap !== 0);
      }
      v128.store(rows + (present << 2), i32x4.splat(<i32>empty));
      scan(rows, present, records, spans, bars, to - from, shift, result);
    }
  }
}
