// Levels on a scale of pitch, eight frames at a time. A point of the transform is 32 bytes: four
// frames as its real parts, and four more as its imaginary parts. Pointers are in bytes.

const POINT: usize = 32;

function everyHop(x: usize, hop: usize): v128 {
  return f32x4(load<f32>(x), load<f32>(x + hop), load<f32>(x + 2 * hop), load<f32>(x + 3 * hop));
}

/**
 * The Fourier transforms of eight frames of `size` samples, `hop` bytes apart. `turns` has the cosine
 * and sine of each of half a circle's steps, and `order` the point that each sample goes to.
 */
export function transform(
  x: usize,
  hop: usize,
  size: i32,
  taper: usize,
  order: usize,
  turns: usize,
  points: usize,
): void {
  for (let i = 0; i < size; i++, x += 4) {
    const weight = v128.load32_splat(taper + 4 * i);
    const to = points + POINT * <usize>load<f32>(order + 4 * i);
    v128.store(to, f32x4.mul(weight, everyHop(x, hop)));
    v128.store(to, f32x4.mul(weight, everyHop(x + 4 * hop, hop)), 16);
  }
  fourier(points, size, turns);
}

/** Transforms `size` points in place. They come in the order of their reversed bits. */
export function fourier(points: usize, size: i32, turns: usize): void {
  const end = points + POINT * size;
  for (let half: usize = POINT, stride = 4 * size; stride >= 8; half <<= 1, stride >>= 1) {
    for (let block = points; block < end; block += 2 * half) {
      for (let a = block, turn = turns; a < block + half; a += POINT, turn += stride) {
        const cos = v128.load32_splat(turn);
        const sin = v128.load32_splat(turn, 4);
        const b = a + half;
        const bRe = v128.load(b);
        const bIm = v128.load(b, 16);
        const re = f32x4.add(f32x4.mul(bRe, cos), f32x4.mul(bIm, sin));
        const im = f32x4.sub(f32x4.mul(bIm, cos), f32x4.mul(bRe, sin));
        const aRe = v128.load(a);
        const aIm = v128.load(a, 16);
        v128.store(a, f32x4.add(aRe, re));
        v128.store(a, f32x4.add(aIm, im), 16);
        v128.store(b, f32x4.sub(aRe, re));
        v128.store(b, f32x4.sub(aIm, im), 16);
      }
    }
  }
}

/** log₂ of re² + im², to 0.005. */
function logPower(re: v128, im: v128): v128 {
  const power = f32x4.add(f32x4.mul(re, re), f32x4.mul(im, im));
  const rough = f32x4.mul(f32x4.convert_i32x4_s(power), f32x4.splat(1.0 / 0x800000));
  const fraction = f32x4.sub(rough, f32x4.floor(rough));
  const bend = f32x4.mul(fraction, f32x4.sub(f32x4.splat(1), fraction));
  return f32x4.add(f32x4.sub(rough, f32x4.splat(127)), f32x4.mul(bend, f32x4.splat(0.3466)));
}

/**
 * For each of `bins`, log₂ of four times the power in each of the eight frames. A bin is a weighted sum
 * of neighbouring points: `bands` has its first point, how many there are, and their weights.
 */
export function gather(points: usize, size: i32, bands: usize, bins: i32, out: usize): void {
  for (let bin = 0; bin < bins; bin++, out += 32) {
    const first = <usize>load<f32>(bands);
    const end = bands + 8 + 4 * <usize>load<f32>(bands, 4);
    let at = points + POINT * first;
    let mirror = points + POINT * (<usize>size - first);
    let re = f32x4.splat(0);
    let im = re;
    let mirrorRe = re;
    let mirrorIm = re;
    for (bands += 8; bands < end; bands += 4, at += POINT, mirror -= POINT) {
      const weight = v128.load32_splat(bands);
      re = f32x4.add(re, f32x4.mul(weight, v128.load(at)));
      im = f32x4.add(im, f32x4.mul(weight, v128.load(at, 16)));
      mirrorRe = f32x4.add(mirrorRe, f32x4.mul(weight, v128.load(mirror)));
      mirrorIm = f32x4.add(mirrorIm, f32x4.mul(weight, v128.load(mirror, 16)));
    }
    v128.store(out, logPower(f32x4.add(re, mirrorRe), f32x4.sub(im, mirrorIm)));
    v128.store(out, logPower(f32x4.add(im, mirrorIm), f32x4.sub(re, mirrorRe)), 16);
  }
}
