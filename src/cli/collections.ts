/** Public collections, for someone who has no music to search yet. docs/datasets.md has the same. */
export const COLLECTIONS = [
  {
    url: "http://hog.ee.columbia.edu/craffel/lmd/clean_midi.tar.gz",
    about: "Lakh's clean set: about 17,000 songs as MIDI, 234 MB; CC BY 4.0",
  },
  {
    url: "https://github.com/music-x-lab/POP909-Dataset/raw/master/POP909.zip",
    about: "POP909: 909 Chinese pop songs as MIDI, about 22 MB; MIT",
  },
  {
    url: "https://github.com/OpenScore/Lieder/archive/HEAD.zip",
    about: "OpenScore Lieder: over 1,300 songs of the 19th century as scores; CC0",
  },
  {
    url: "https://github.com/00sapo/OpenEWLD/archive/HEAD.zip",
    about: "OpenEWLD: about 500 public-domain lead sheets; MIT",
  },
];

export const NOWHERE_TO_SEARCH = [
  "error: required option '--in <source>' not specified: a folder, an archive or a catalogue to search.",
  "If you have none, make a catalogue of a public collection, and give --in songs.reprise:",
  "  reprise index URL --to songs.reprise",
  ...COLLECTIONS.map(({ url, about }) => `${about}. ${url}`),
].join("\n");
