/** Control characters, line separators, and the marks that reverse the direction of what follows. */
const UNSAFE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

/** Users' text as one line that cannot steer a terminal. The escapes are JSON's. */
export const printable = (text: string): string =>
  text.replace(UNSAFE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** A whole number with its thousands marked. `toLocaleString` would take 10 ms to start. */
export const count = (value: number): string => String(value).replace(/\B(?=(\d{3})+$)/g, ",");

/** "1 work", "1,200 works". */
export const plural = (value: number, noun: string, nouns = `${noun}s`): string =>
  `${count(value)} ${value === 1 ? noun : nouns}`;

const MOST_NAMED = 3;

/** "a, b, c and 12 more". */
export function someOf(names: readonly string[]): string {
  const more = names.length - MOST_NAMED;
  return `${names.slice(0, MOST_NAMED).join(", ")}${more > 0 ? ` and ${count(more)} more` : ""}`;
}
