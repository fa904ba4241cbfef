const MOST_KNOWN = 20_000;
/** A longer text is seldom met twice, and as a slice of its file's text would keep all that alive. */
const LONGEST_KNOWN = 12;

/** A whole collection is spelt with a few thousand tokens, so each is worked out once. */
export function memoised<T>(work: (token: string) => T): (token: string) => T {
  const known = new Map<string, T>();
  return (token) => {
    let result = known.get(token);
    if (result !== undefined) return result;
    result = work(token);
    if (known.size === MOST_KNOWN) known.clear();
    if (token.length <= LONGEST_KNOWN) known.set(token, result);
    return result;
  };
}
