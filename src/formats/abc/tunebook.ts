// Cuts a tunebook into tunes and a tune into voices. abcjs lays voices out as printed systems, which
// mixes them up where their line breaks differ, so it is given one voice at a time.

const FIELD = /^[A-Za-z+]:(?![|:])/;
/** The fields that bear on the notes or name them. abcjs would read an unknown one as notes. */
const USED_FIELD = /^[XTMLQKVUIw]:/;
const COMMENT = /^%/;
/** What a file's header passes on to its tunes. */
const INHERITED = /^([LMU]:|%%MIDI)/;
const LAYOUT = /^(%%|I:\s*)(score|staves)\b/;
const VOICE = /^\[?V:\s*([^\s\]]*)/;

interface Tune {
  readonly header: string[];
  readonly body: string[];
}

/**
 * A tune runs from its "X:" to the first empty line after its music. Tunes pasted from the web are
 * often indented, double-spaced, or without an "X:".
 */
function tunesIn(text: string): Tune[] {
  const lines = text.split(/\r*\n|\r/).map((line) => line.trim());
  const opening = lines.some((line) => line.startsWith("X:")) ? /^X:/ : /^[TMLK]:/;
  const inherited: string[] = [];
  const tunes: Tune[] = [];
  let tune: Tune | undefined;
  let inBody = false;
  let doubleSpaced = false;
  for (const [i, line] of lines.entries()) {
    if (line.startsWith("X:") || (!tune && opening.test(line))) {
      tune = { header: [...inherited], body: [] };
      tunes.push(tune);
      inBody = false;
      doubleSpaced = lines[i + 1] === "" && lines[i + 3] === "";
    }
    if (FIELD.test(line) && !USED_FIELD.test(line)) continue;
    if (!tune) {
      if (!tunes.length && INHERITED.test(line)) inherited.push(line);
    } else if (!line) {
      const isSpacing = doubleSpaced && lines[i - 1] && !lines[i + 1]?.startsWith("T:");
      if (!isSpacing && tune.body.some(isMusic)) tune = undefined;
    } else if (inBody) tune.body.push(line);
    else if (!line.startsWith("X:") && !LAYOUT.test(line)) {
      inBody = line.startsWith("K:") || (isMusic(line) && line.includes("|"));
      // Prose in a header would be read as notes.
      if (!isMusic(line)) tune.header.push(line.replace(/^K:\s*HP/, "K:Hp"));
      else if (inBody) tune.body.push(line);
    }
  }
  return tunes;
}

const isMusic = (line: string): boolean => !FIELD.test(line) && !COMMENT.test(line);

/** Before version 2 of the standard, "+CE+" was a chord and a lone "!" a line break. */
const modernised = (line: string): string =>
  line.replace(/"[^"]*"|![^\s|[\]:!]+!|\+[^\s|+]+\+|!/g, (token) => {
    if (token === "!") return " ";
    const isChord = /^\+[_^=A-Ga-g,'\d/-]+\+$/.test(token) && !/^\+(f+|\d)\+$/.test(token);
    return isChord ? `[${token.slice(1, -1)}]` : token;
  });

function voicesOf({ header, body }: Tune): string[] {
  const voices = new Map<string, { header: string[]; body: string[] }>();
  const named = (field: string) => {
    const id = VOICE.exec(field)![1]!;
    if (!voices.has(id)) voices.set(id, { header: [], body: [] });
    return voices.get(id)!;
  };
  const common: string[] = [];
  let defining: string[] | undefined;
  for (const line of header) {
    if (line.startsWith("V:")) defining = named(line).header;
    const isOwn = line.startsWith("V:") || line.startsWith("%%MIDI");
    (isOwn && defining ? defining : common).push(line);
  }

  // Fields before any music or voice hold for every voice.
  const opening: string[] = [];
  let current: string[] | undefined;
  for (const line of body) {
    if (LAYOUT.test(line)) continue;
    for (const stretch of isMusic(line) ? modernised(line).split(/(?=\[V:)/) : [line]) {
      if (VOICE.test(stretch)) current = named(stretch).body;
      else if (isMusic(stretch)) current ??= ([...voices.values()][0] ?? named("V:1")).body;
      (current ?? opening).push(stretch);
    }
  }
  if (!voices.size) named("V:1");
  const key = common.at(-1)?.startsWith("K:") ? common.pop()! : "K:C";
  return [...voices.values()].map((voice) =>
    ["X:1", ...common, ...voice.header, key, ...opening, ...voice.body, ""].join("\n"),
  );
}

/** For each tune, each of its voices as a tune of its own. */
export function* tunebook(text: string): Generator<string[]> {
  for (const tune of tunesIn(text)) yield voicesOf(tune);
}
