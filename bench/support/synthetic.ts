// Synthetic songs with the statistics of real ones. Bars of rhythm follow one another as they do in
// POP909's melodies, and so do pitches in the key; four-bar phrases are set in the form of a song.
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { pick, type Random, randomIndex, scramble, seededRandom } from "../../src/base/random.ts";
import { writeMidi } from "../../src/formats/midi/write.ts";
import { quantise, TICKS } from "../../src/match/prepare/quantise.ts";
import { type Note, notesFrom } from "../../src/music/notes.ts";
import type { Piece } from "../../src/music/piece.ts";
import { loadSong, pop909 } from "./data.ts";

const FORMS = [
  "AABBCCDCAABBCCDC",
  "ABABCDCDEABCDCD",
  "AABACDCE",
  "ABABCCDEABCCDE",
  "ABACDDEFDDEF",
  "AABA",
];
const PHRASE_BARS = 4;
const MAJOR = 0xab5;

/** What has followed each context. A context that was seen too seldom gives way to a shorter one. */
class Chain {
  readonly #followers = new Map<number, number[]>();

  learn(contexts: number[], value: number): void {
    for (const context of contexts) {
      if (!this.#followers.get(context)?.push(value)) this.#followers.set(context, [value]);
    }
  }

  draw(contexts: number[], random: Random): number {
    const known = contexts.map((context) => this.#followers.get(context) ?? []);
    const values = known.find(({ length }) => length >= 30) ?? known.at(-1)!;
    return values[randomIndex(random, values.length)]!;
  }
}

const pitchContexts = ([a = 0, b = 0, c = 0]: number[]) => [
  1e6 * (a + 1) + 1e3 * b + c,
  1e3 * b + c,
  c,
  -1,
];

export interface Composer {
  /** The song of this number: always the same notes. */
  song(number: number): Note[];
}

export async function composerFrom(data: string): Promise<Composer> {
  const [rhythms, pitches] = [new Chain(), new Chain()];
  for (const path of pop909(data).train) {
    const { melody, grid } = await loadSong(path);
    const { pitch, place, time } = quantise(melody.lines[0]!.notes, grid);
    const inKey = (tonic: number) =>
      pitch.filter((each) => (MAJOR >> ((each + 12 - tonic) % 12)) & 1).length;
    const tonic = [...Array(12).keys()].reduce((best, each) =>
      inKey(each) > inKey(best) ? each : best,
    );
    const mean = pitch.reduce((sum, each) => sum + each) / pitch.length;
    const inC = pitch.map((each) => each - tonic - 12 * Math.round((mean - tonic - 66) / 12));
    for (let i = 3; i < inC.length; i++) pitches.learn(pitchContexts(inC.slice(i - 3, i)), inC[i]!);
    // A bar's rhythm is a bit for each sixteenth.
    const bars = new Map<number, number>();
    for (const [i, ticks] of place.entries()) {
      const start = time[i]! - ticks;
      bars.set(
        start,
        (bars.get(start) ?? 0) | (1 << Math.min(Math.round((4 * ticks) / TICKS), 15)),
      );
    }
    [...bars.values()].forEach((bar, i, all) => {
      rhythms.learn([all[i - 1] ?? 0, -1], bar);
    });
  }
  return {
    song(number) {
      const random = seededRandom(scramble(number + 1));
      const key = randomIndex(random, 12) - 5;
      const phrases = new Map<string, Note[]>();
      let [bar, recent] = [0, [0, 0, 0]];
      const compose = () => {
        const notes: Note[] = [];
        for (let b = 0; b < PHRASE_BARS; b++) {
          bar = rhythms.draw([bar, -1], random);
          for (let step = 0; step < 16; step++) {
            if (!((bar >> step) & 1)) continue;
            recent = [recent[1]!, recent[2]!, pitches.draw(pitchContexts(recent), random)];
            notes.push([4 * b + step / 4, 0.25, recent[2]! + key]);
          }
        }
        return notes;
      };
      const onsets = [...FORMS[randomIndex(random, FORMS.length)]!].flatMap((name, p) => {
        const phrase = phrases.get(name) ?? phrases.set(name, compose()).get(name)!;
        return phrase.map(([onset, , pitch]) => [onset + 4 * PHRASE_BARS * p, pitch] as const);
      });
      return onsets.map(([onset, pitch], i) => [
        onset,
        Math.min((onsets[i + 1]?.[0] ?? Infinity) - onset, 2),
        pitch,
      ]);
    },
  };
}

export const pieceOf = (notes: readonly Note[]): Piece => ({
  format: "midi",
  title: "",
  parts: [{ name: "Melody", notes: notesFrom(notes), drums: false }],
  meters: [{ time: 0, beats: 4, unit: 4 }],
  tempos: [],
  syllables: [],
  repairs: [],
});

/** A tune with piano, bass and drums. Their figures are drawn for the song, and their chords follow the tune. */
export function arrangementOf(tune: readonly Note[]): Piece {
  const random = seededRandom(tune.reduce((hash, note) => scramble(hash + note[2]), 0));
  const figure = (notes: number, pitches: number[]) =>
    Array.from(
      { length: notes },
      () => [randomIndex(random, 8) / 2, pick(pitches, random)] as const,
    );
  const figures = {
    Piano: figure(8, [48, 55, 60, 62, 64, 67]),
    Bass: figure(3, [24, 24, 31, 36]),
    Drums: figure(7, [36, 38, 42, 42]),
  };
  const roots = new Map(tune.map(([onset, , pitch]) => [Math.floor(onset / 4), pitch % 12]));
  const backing = Object.entries(figures).map(([name, own]) => {
    const drums = name === "Drums";
    const rows = [...roots].flatMap(([bar, root]) =>
      own.map(([onset, pitch]): Note => [4 * bar + onset, 0.5, pitch + (drums ? 0 : root)]),
    );
    return { name, drums, notes: notesFrom(rows) };
  });
  const piece = pieceOf(tune);
  return { ...piece, parts: [...piece.parts, ...backing] };
}

/** Every so many works, one is a planted version of an earlier one. */
const VERSION_EVERY = 50;

/** The number of the song that a work is a version of, which is nearly always its own. */
export const originalOf = (work: number): number =>
  work % VERSION_EVERY === VERSION_EVERY - 1 ? 2 * ((scramble(work) >>> 0) % (work >> 1)) : work;

/** In another key, perhaps at half speed or cut short, with a twentieth of the notes changed or gone. */
function versionOf(notes: Note[], random: Random): Note[] {
  const [shift, stretch] = [randomIndex(random, 11) - 5, random() < 0.25 ? 2 : 1];
  return notes
    .slice(0, random() < 0.25 ? Math.ceil(0.85 * notes.length) : undefined)
    .filter(() => random() > 0.025)
    .map(([onset, duration, pitch]) => [
      onset * stretch,
      duration * stretch,
      pitch + shift + (random() < 0.025 ? 2 : 0),
    ]);
}

const ARCHIVE_WORKS = 10_000;

/** Zip archives of works 0 onwards, each named by its number. Those already in `folder` are kept. */
export async function syntheticArchives(
  data: string,
  folder: string,
  works: number,
  form: "synthetic" | "arranged" = "synthetic",
): Promise<string[]> {
  mkdirSync(folder, { recursive: true });
  let composer: Composer | undefined;
  const paths: string[] = [];
  for (let first = 0; first < works; first += ARCHIVE_WORKS) {
    const path = join(folder, `${form}-${String(first).padStart(7, "0")}.zip`);
    paths.push(path);
    if (existsSync(path)) continue;
    composer ??= await composerFrom(data);
    const files: Record<string, Uint8Array> = {};
    for (let work = first; work < first + ARCHIVE_WORKS; work++) {
      const notes = composer.song(originalOf(work));
      const played = originalOf(work) === work ? notes : versionOf(notes, seededRandom(work));
      files[`${work}.mid`] = writeMidi(
        form === "arranged" ? arrangementOf(played) : pieceOf(played),
      );
    }
    writeFileSync(`${path}.part`, zipSync(files, { level: 0 }));
    renameSync(`${path}.part`, path);
  }
  return paths;
}
