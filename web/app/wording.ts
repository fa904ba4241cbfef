// The library's messages name commands and flags, which are of no use in a page.
const REWRITES: readonly (readonly [RegExp, string])[] = [
  [/pick one with --column$/, "name one as “Music column”, under “More options”"],
  [/; index --metadata gives them one$/, "; drop a sheet of files and years with them"],
  [/; index --list marks them|; or name the column to --join by/, ""],
  [/name no work in the catalogue/, "name none of the songs"],
  [/^--prompt-bars needs/, "A prompt in bars needs"],
  [/^choose either --prompt-bars or --prompt-seconds/, "Give the prompt in bars or in seconds"],
  [/ with --barlines \w+,/, " with other barlines,"],
  [/To bring it up to date, run: reprise index .*/, "Indexing it again brings it up to date."],
  [/this command needs written bars; .*/, "this task needs written bars"],
  [/ Give a large collection to serve with --in.*/, ""],
  [/; allow more, as with NODE_OPTIONS.*/, ""],
];

export const inPageWords = (text: string): string =>
  REWRITES.reduce((sofar, [from, to]) => sofar.replace(from, to), text);
