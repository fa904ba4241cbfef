// The recordings on which the search by sound is fitted, and the others on which it is measured.
// Debian's packages are unpacked, with any .pk3 inside, into DATA/games/PACKAGE or REPRISE_GAMES/PACKAGE.
// It needs ffmpeg, and fluidsynth with a General MIDI sound font.
import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { type MidiEvent, parseMidi, writeMidi } from "midi-file";
import { DRUM_CHANNEL } from "../../src/formats/midi/instruments.ts";
import type { Split } from "../accuracy/melodies.ts";
import { KEPT } from "./catalogues.ts";
import { filesIn } from "./data.ts";

export const RATE = 22_050;
const FOLDER = join(KEPT, "sound");
const SOUND_FONT = process.env.REPRISE_SOUND_FONT ?? "/usr/share/sounds/sf2/FluidR3_GM.sf2";

export interface Track {
  readonly name: string;
  /** A `band` is MIDI at 120 beats a minute on one sound font, and `drums` are its drums alone. */
  readonly kind: "record" | "game" | "band" | "drums" | "plain";
  /** Tracks of one family are versions of one piece, and may well share sound. */
  readonly family: string;
  samples(): Int16Array;
  /** Of a band: its notes in another recording. */
  readonly cover?: Pick<Track, "name" | "samples">;
}

export function kept(name: string, make: () => Uint8Array): Buffer {
  const path = join(FOLDER, name);
  if (!existsSync(path)) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(`${path}.${process.pid}`, make());
    renameSync(`${path}.${process.pid}`, path);
  }
  return readFileSync(path);
}

export const ffmpeg = (args: readonly string[], input?: Uint8Array): Buffer =>
  execFileSync("ffmpeg", ["-v", "error", ...args, "-"], { input, maxBuffer: 2 ** 30 });

export const MONO = ["-ac", "1", "-ar", `${RATE}`];

export function keptSamples(name: string, make: () => Uint8Array): Int16Array {
  const { buffer, byteOffset, length } = kept(`${name}.s16`, make);
  return new Int16Array(buffer, byteOffset, length / 2);
}

export const decoded = (input: readonly string[], bytes?: Uint8Array): Buffer =>
  ffmpeg([...input, "-vn", ...MONO, "-f", "s16le"], bytes);

const stemOf = (path: string) => basename(path).replace(/\.\w+$/, "");

const PACKAGES = {
  fit: [
    "asc-music",
    "extremetuxracer-data",
    "fillets-ng-data",
    "frozen-bubble-data",
    "hedgewars-data",
    "nexuiz-music",
    "singularity-music",
    "supertux-data",
    "xmoto-data",
  ],
  measure: [
    "drascula-music",
    "hyperrogue-music",
    "ufoai-music",
    "warzone2100-music",
    "wesnoth-1.16-music",
  ],
};
/** Smaller files are effects and jingles. */
const LEAST_BYTES = 400_000;
/** ffmpeg refuses their headers. */
const UNREADABLE = /hr-savino-(caribbean|ivory|ocean)/;
/** A game's track is cut to this length. */
const MOST_SECONDS = 120;

/** Titles that name a version of another track. */
const VERSION =
  /[-_](old|enhanced|remix|revisited|sd|map)$|_$|(?<=forest|daytime|airship_)\d$|^christmas_/;

function games(data: string, split: Split): Track[] {
  const folder = process.env.REPRISE_GAMES ?? join(data, "games");
  return PACKAGES[split].flatMap((name) =>
    filesIn(join(folder, name), /\.(ogg|opus|mp3)$/)
      .filter((path, i, all) => all.findIndex((other) => stemOf(other) === stemOf(path)) === i)
      .filter((path) => statSync(path).size >= LEAST_BYTES && !UNREADABLE.test(path))
      .map((path) => {
        const [game, stem] = [name.split("-")[0], stemOf(path)];
        const cut = ["-t", `${MOST_SECONDS}`];
        return {
          name: `${game}/${stem}`,
          kind: "game" as const,
          family: `${game}/${stem.replace(VERSION, "").replace(/_$/, "")}`,
          samples: () => keptSamples(`${game}/${stem}`, () => decoded([...cut, "-i", path])),
        };
      }),
  );
}

/** The two sides of a dispute are one family. */
const records = (data: string, split: Split): Track[] =>
  filesIn(join(data, "audio", split === "fit" ? "adc2004" : "disputes/mix"), /\.(opus|mp3)$/).map(
    (path) => ({
      name: `record/${stemOf(path)}`,
      kind: "record",
      family: `record/${stemOf(path).replace(/(?<=\d)[ab]$|(?<=[a-z])\d$/, "")}`,
      samples: () => keptSamples(`record/${stemOf(path)}`, () => decoded(["-i", path])),
    }),
  );

const QUARTERS = { from: 64, to: 160, ofCover: 104 };
const ALL_SOUND_OFF = 120;

/** The same notes on other instruments, so many families of General MIDI further on, without the drums. */
interface Cover {
  readonly families: number;
  readonly semitones: number;
  readonly tempo: number;
}

function inCover(event: MidiEvent, { families, semitones }: Cover): MidiEvent {
  if (event.type === "programChange")
    return { ...event, programNumber: (event.programNumber + 8 * families) % 96 };
  if (event.type !== "noteOn" && event.type !== "noteOff") return event;
  const velocity = event.channel === DRUM_CHANNEL ? 0 : event.velocity;
  return { ...event, velocity, noteNumber: event.noteNumber + semitones };
}

/** Some bars of a MIDI file at 120 beats a minute, so that all such tracks share kit, sounds and beat. */
function synthesised(path: string, drumsAlone: boolean, cover?: Cover): Buffer {
  const { header, tracks } = parseMidi(readFileSync(path));
  const [from, to] = [
    QUARTERS.from * header.ticksPerBeat!,
    (cover ? QUARTERS.ofCover : QUARTERS.to) * header.ticksPerBeat!,
  ];
  const cut = tracks.map((events) => {
    const left: MidiEvent[] = [];
    let [tick, last] = [0, from];
    for (const event of events) {
      tick += event.deltaTime;
      if (tick > to || "meta" in event) continue;
      if (
        event.type === "noteOn" &&
        (tick < from || (drumsAlone && event.channel !== DRUM_CHANNEL))
      )
        continue;
      left.push({
        ...(cover ? inCover(event, cover) : event),
        deltaTime: Math.max(tick - last, 0),
      });
      last = Math.max(tick, last);
    }
    // fluidsynth plays on for as long as a note sounds.
    for (let channel = 0; channel < 16; channel++) {
      const deltaTime = channel ? 0 : to + 1 - last;
      left.push({
        deltaTime,
        type: "controller",
        channel,
        controllerType: ALL_SOUND_OFF,
        value: 0,
      });
    }
    return [...left, { deltaTime: 0, meta: true, type: "endOfTrack" } as const];
  });
  const [midi, wav] = ["mid", "wav"].map((kind) => join(FOLDER, `${process.pid}.${kind}`)) as [
    string,
    string,
  ];
  writeFileSync(
    midi,
    Uint8Array.from(
      writeMidi({
        header: { ...header, ticksPerBeat: Math.round(header.ticksPerBeat! * (cover?.tempo ?? 1)) },
        tracks: cut,
      }),
    ),
  );
  const flags = ["-ni", "-q", "-r", `${RATE}`, "-g", "0.4", "-C0", "-o", "synth.polyphony=64"];
  execFileSync(
    "fluidsynth",
    [...flags, "-o", "synth.dynamic-sample-loading=1", "-F", wav, SOUND_FONT, midi],
    { stdio: "ignore" },
  );
  const bytes = decoded(["-t", `${(QUARTERS.to - QUARTERS.from) / 2}`, "-i", wav]);
  for (const file of [midi, wav]) rmSync(file);
  return bytes;
}

function isWellFormed(path: string): boolean {
  try {
    return Boolean(parseMidi(readFileSync(path)));
  } catch {
    return false;
  }
}

/** Every second one keeps the key and the tempo. */
function coverOf(path: string, i: number): Pick<Track, "name" | "samples"> {
  const moved =
    i % 3 ? { semitones: (i % 7) - 3, tempo: 0.9 + (i % 5) / 20 } : { semitones: 0, tempo: 1 };
  const name = `cover/${stemOf(path)}`;
  const cover = { families: 1 + (i % 4), ...moved };
  return { name, samples: () => keptSamples(name, () => synthesised(path, false, cover)) };
}

function bands(data: string, split: Split): Track[] {
  const files = filesIn(join(data, split === "fit" ? "cocopops/midi" : "rwc"), /\.mid$/);
  return files
    .filter((_, i) => split === "measure" || i % 6 === 0)
    .flatMap((path, i) => {
      if (!isWellFormed(path)) return [];
      const kind = i % 3 === 2 ? "drums" : "band";
      const name = `${kind}/${stemOf(path)}`;
      return {
        name,
        kind,
        family: name,
        samples: () => keptSamples(name, () => synthesised(path, kind === "drums")),
        ...(kind === "band" && { cover: coverOf(path, i) }),
      };
    });
}

/** Sounds that many recordings have and nobody owns, in several takes. Few peaks of them agree by chance, so the fit needs more. */
function plain(split: Split): Track[] {
  return (split === "fit" ? [1, 2, 5, 6, 7] : [3, 4]).flatMap((seed) => {
    const [hiss, mains] = ["0.002*(random(0)-0.5)", split === "fit" ? 50 : 60];
    const series = (hertz: number) =>
      [1, 2, 3, 4, 5, 6, 7, 9].map((n) => `0.1/${n}*sin(2*PI*${n * hertz}*(t+${seed}))`).join("+");
    const wave = (formula: string) =>
      `aevalsrc='if(eq(n,0),st(0,${7919 * (1000 * seed + formula.length)}));${formula}':s=${RATE}`;
    const sounds = {
      silence: wave("0"),
      hiss: wave(hiss),
      hum: wave(`${series(mains)}+${hiss}`),
      tone: wave(`0.3*sin(2*PI*${split === "fit" ? 440 : 1000}*(t+${seed / 7}))`),
      drone: wave(`${series(2 * mains + 10)}+${series(3 * mains + 15)}`),
      beeps: wave(`0.3*sin(2*PI*880*t)*lt(mod(t+${seed / 7},1),0.2)+${hiss}`),
      pips: wave(`0.25*sin(2*PI*1000*(t+${seed / 7}))*lt(mod(t+${seed / 7},0.8),0.15)+3*${hiss}`),
      clicks: wave(`0.5*exp(-300*mod(t+${seed / 7},0.5))*sin(2*PI*1500*t)+${hiss}`),
      pink: `anoisesrc=color=pink:seed=${seed}:a=0.3:r=${RATE}`,
    };
    return Object.entries(sounds).map(([sound, source]) => {
      const name = `plain/${sound}-${seed}`;
      const samples = () =>
        keptSamples(name, () => decoded(["-f", "lavfi", "-t", "30", "-i", source]));
      return { name, kind: "plain" as const, family: name, samples };
    });
  });
}

export const tracksOf = (data: string, split: Split): Track[] => [
  ...records(data, split),
  ...games(data, split),
  ...bands(data, split),
  ...plain(split),
];
