// A melody against the frames of a recording. Pointers and strides are in bytes.

/**
 * Aligns a melody, as a row of `gains` for each of its steps, with the frames, in 16 keys at once
 * and at slopes from ½ to 2. Scores saturate, and −128 is zero. `columns` has room for two columns
 * of `frames` vectors. `bests` gets each step's best score in each key.
 */
export function sweep(
  gains: usize,
  frames: i32,
  rows: usize,
  steps: i32,
  slopeCost: i32,
  columns: usize,
  bests: usize,
): i32 {
  const zero = i8x16.splat(-128);
  const cost = i8x16.splat(<i8>slopeCost);
  const bytes: usize = 16 * frames;
  memory.fill(columns, 128, 2 * bytes);
  let last = columns;
  let older = columns + bytes;
  let overall = zero;
  for (let step = 0; step < steps; step++) {
    const row = gains + bytes * load<u8>(rows + step);
    let diagonal = zero;
    let slanted = zero;
    let best = zero;
    for (let at: usize = 0; at < bytes; at += 16) {
      const gain = v128.load(row + at);
      const score = i8x16.add_sat_s(i8x16.max_s(diagonal, i8x16.sub_sat_s(slanted, cost)), gain);
      slanted = i8x16.max_s(i8x16.add_sat_s(diagonal, gain), v128.load(older + at));
      diagonal = v128.load(last + at);
      v128.store(older + at, score);
      best = i8x16.max_s(best, score);
    }
    v128.store(bests + 16 * step, best);
    overall = i8x16.max_s(overall, best);
    const written = older;
    older = last;
    last = written;
  }
  v128.store(columns, overall);
  let most = -128;
  for (let key: usize = 0; key < 16; key++) most = max(most, <i32>load<i8>(columns + key));
  return most + 128;
}

/** What `configure` sets. */
let frameBytes: usize = 0;
let tempos = 0;
let tempoStride: usize = 0;
let keyStride: usize = 0;
let lengthStride: usize = 0;
let tempoCost: f32 = 0;
let entryCosts: usize = 0;
let starts: usize = 0;

/**
 * A layer holds a score for each key, tempo and frame, with a border of keys and tempos that never
 * score. `scratch` has a row of frames, after enough that never score for the longest note.
 */
export function configure(
  frames: i32,
  tempoCount: i32,
  bytesPerTempo: usize,
  tempoChange: f32,
  costs: usize,
  scratch: usize,
): void {
  frameBytes = 4 * frames;
  tempos = tempoCount;
  tempoStride = frameBytes;
  keyStride = frameBytes * (tempoCount + 2);
  lengthStride = bytesPerTempo;
  tempoCost = tempoChange;
  entryCosts = costs;
  starts = scratch;
}

function endingAfter(start: usize, cost: v128): v128 {
  return f32x4.sub(v128.load(start), cost);
}

/**
 * Takes one note in one key, from the layer `before` to the layer `after`: the best score of a path
 * on which it ends at each frame. `sums` are the running sums of its pitch's gains, and `onsets`
 * what it earns for beginning at a frame. `lengths` has, for each tempo, a weight, five lengths in
 * bytes, and their costs. `flatten` and `sharpen` are what it costs to come from the next key. Gives the best score.
 */
export function advance(
  before: usize,
  after: usize,
  sums: usize,
  onsets: usize,
  lengths: usize,
  weight: f32,
  bonus: f32,
  entry: f32,
  flatten: f32,
  sharpen: f32,
): f32 {
  const toTempo = f32x4.splat(tempoCost);
  const toFlat = f32x4.splat(flatten);
  const toSharp = f32x4.splat(sharpen);
  const onsetWeight = f32x4.splat(weight);
  const bytes = frameBytes;
  const scratch = starts;
  let best = f32x4.splat(-Infinity);
  for (let tempo = 0; tempo < tempos; tempo++, lengths += lengthStride) {
    const gainWeight = f32x4.splat(weight * load<f32>(lengths));
    const fresh = f32x4.splat(entry - load<f32>(entryCosts + 4 * tempo));
    const slower = before + tempoStride;
    const faster = before - tempoStride;
    const higher = before + keyStride;
    const lower = before - keyStride;
    for (let at: usize = 0; at < bytes; at += 16) {
      const byTempo = f32x4.sub(
        f32x4.pmax(v128.load(slower + at), v128.load(faster + at)),
        toTempo,
      );
      const byKey = f32x4.pmax(
        f32x4.sub(v128.load(higher + at), toFlat),
        f32x4.sub(v128.load(lower + at), toSharp),
      );
      const score = f32x4.pmax(
        f32x4.pmax(v128.load(before + at), fresh),
        f32x4.pmax(byTempo, byKey),
      );
      const own = f32x4.sub(
        f32x4.mul(v128.load(onsets + at), onsetWeight),
        f32x4.mul(v128.load(sums + at), gainWeight),
      );
      v128.store(scratch + at, f32x4.add(score, own));
    }
    const from0 = scratch - load<u32>(lengths, 4);
    const from1 = scratch - load<u32>(lengths, 8);
    const from2 = scratch - load<u32>(lengths, 12);
    const from3 = scratch - load<u32>(lengths, 16);
    const from4 = scratch - load<u32>(lengths, 20);
    const cost0 = f32x4.splat(load<f32>(lengths, 24) - bonus);
    const cost1 = f32x4.splat(load<f32>(lengths, 28) - bonus);
    const cost2 = f32x4.splat(load<f32>(lengths, 32) - bonus);
    const cost3 = f32x4.splat(load<f32>(lengths, 36) - bonus);
    const cost4 = f32x4.splat(load<f32>(lengths, 40) - bonus);
    for (let at: usize = 0; at < bytes; at += 16) {
      const short = f32x4.pmax(endingAfter(from0 + at, cost0), endingAfter(from1 + at, cost1));
      const long = f32x4.pmax(endingAfter(from3 + at, cost3), endingAfter(from4 + at, cost4));
      const begun = f32x4.pmax(f32x4.pmax(short, long), endingAfter(from2 + at, cost2));
      const score = f32x4.add(begun, f32x4.mul(v128.load(sums + at), gainWeight));
      v128.store(after + at, score);
      best = f32x4.pmax(best, score);
    }
    before += tempoStride;
    after += tempoStride;
  }
  return max(
    max(f32x4.extract_lane(best, 0), f32x4.extract_lane(best, 1)),
    max(f32x4.extract_lane(best, 2), f32x4.extract_lane(best, 3)),
  );
}
