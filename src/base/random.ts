/** A seeded source of numbers in [0, 1). */
export type Random = () => number;

/** A Weyl sequence through an integer hash: the same numbers on every platform. */
export function seededRandom(seed: number): Random {
  let state = seed | 0;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    return (scramble(state) >>> 0) / 2 ** 32;
  };
}

/** MurmurHash3's 32-bit finaliser. */
export function scramble(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

/** A whole number from 0 to `count` − 1. */
export const randomIndex = (random: Random, count: number): number => Math.floor(random() * count);

export const pick = <T>(items: readonly T[], random: Random): T =>
  items[randomIndex(random, items.length)]!;

export function shuffled<T>(items: readonly T[], random: Random): T[] {
  const result = [...items];
  for (let i = result.length - 1; i > 0; i--) {
    const j = randomIndex(random, i + 1);
    [result[i], result[j]] = [result[j]!, result[i]!];
  }
  return result;
}
