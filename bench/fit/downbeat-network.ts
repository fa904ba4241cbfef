/**
 * Trains the two networks that score each eighth note as a downbeat, on the training songs of POP909
 * and the lead sheets: tsx bench/fit/downbeat-network.ts DATA_FOLDER
 */
import { writeFileSync } from "node:fs";
import { countUpTo } from "../../src/base/arithmetic.ts";
import { randomIndex, seededRandom, shuffled } from "../../src/base/random.ts";
import { FEATURES, frameAt, framesOf } from "../../src/music/barlines/frames.ts";
import { pickNotes } from "../../src/music/notes.ts";
import { roundedNotes } from "../../src/originality/tokenised.ts";
import {
  annotated,
  asWritten,
  type Barred,
  isOffByABeat,
  leadSheets,
  retimed,
} from "../support/barred.ts";
import { pop909 } from "../support/data.ts";
import { Trainer } from "./trainer.ts";

const EPOCHS = 40;
const RATE = 0.005;
const INPUT_NOISE = 0.15;
const EXCERPT_FRAMES = 256;
const random = seededRandom(4);

const withParts = (song: Barred, parts: Barred["piece"]["parts"]): Barred => ({
  ...song,
  piece: { ...song.piece, parts: parts.filter(({ notes }) => notes.length) },
});

/** Three-four time, by cutting the last beat from each bar of four. */
function waltzed(song: Barred): Barred {
  const cuts = song.downbeats.filter((time, i, all) => Math.abs(time - all[i - 1]! - 4) < 0.1);
  const cutsBefore = (time: number) => countUpTo(cuts, time + 0.1);
  const isCut = (time: number) => cutsBefore(time + 1) > cutsBefore(time);
  const parts = song.piece.parts.map(({ notes, ...part }) => ({
    ...part,
    notes: pickNotes(
      notes,
      [...notes.onset.keys()].filter((i) => !isCut(notes.onset[i]!)),
    ),
  }));
  return retimed(withParts(song, parts), (time) =>
    isCut(time) ? cuts[cutsBefore(time)]! - cutsBefore(time) - 1 : time - cutsBefore(time),
  );
}

/** Without the pedal: lengths as a score or a sequencer would have them. */
function clipped(song: Barred): Barred {
  const most = 0.5 + randomIndex(random, 4) / 2;
  const parts = song.piece.parts.map(({ notes, ...part }) => ({
    ...part,
    notes: { ...notes, duration: notes.duration.map((length) => Math.min(length, most)) },
  }));
  return withParts(song, parts);
}

function variedSong(source: Barred): Barred {
  let song = source;
  const { parts } = song.piece;
  const layers = random();
  if (layers < 0.12) song = withParts(song, parts.slice(0, 1));
  else if (layers < 0.2) song = withParts(song, parts.slice(-1));
  if (random() < 0.15) song = waltzed(song);
  if (random() < 0.15) song = clipped(song);
  if (random() > 0.2) return song;
  return withParts(
    song,
    song.piece.parts.map((part) => ({ ...part, notes: roundedNotes(part.notes, 4) })),
  );
}

function exampleOf({ piece, downbeats }: Barred): { inputs: Float32Array; labels: Uint8Array } {
  const start = (downbeats[downbeats.length >> 1]! % 0.5) - 0.5;
  const { count, features } = framesOf(piece.parts, start);
  const labels = new Uint8Array(count);
  for (const time of downbeats) labels[frameAt(time - start)] = 1;
  const from = Math.max(Math.min(randomIndex(random, count) - 128, count - EXCERPT_FRAMES), 0);
  const inputs = features.subarray(from * FEATURES, (from + EXCERPT_FRAMES) * FEATURES);
  for (let i = 0; i < inputs.length; i++) inputs[i]! += INPUT_NOISE * (random() - 0.5);
  return { inputs, labels: labels.subarray(from, from + EXCERPT_FRAMES) };
}

const data = process.argv[2]!;
const songs = (await annotated(pop909(data).train)).filter((song) => !isOffByABeat(song));
const sheets = await asWritten(leadSheets(data).train);
const [local, sequence] = [new Trainer(FEATURES, 0, random), new Trainer(FEATURES, 2, random)];
for (let epoch = 0; epoch < EPOCHS; epoch++) {
  const draws = shuffled(
    [
      ...songs.map((song) => () => variedSong(song)),
      ...sheets.map((sheet) => () => sheet),
      // At double speed, a waltz and a foxtrot move as a jig and a march do.
      ...sheets
        .map((sheet) => () => retimed(sheet, (time) => time / 2))
        .filter(() => random() < 0.7),
    ],
    random,
  );
  let [loss, rows] = [0, 0];
  draws.forEach((draw, i) => {
    const { inputs, labels } = exampleOf(draw());
    local.learn(inputs, labels);
    loss += sequence.learn(inputs, labels);
    rows += labels.length;
    if (i % 4 < 3) return;
    for (const each of [local, sequence])
      each.update(RATE * (1 - (epoch + i / draws.length) / EPOCHS));
  });
  console.log(`Epoch ${epoch + 1} of ${EPOCHS}: loss ${(loss / rows).toFixed(4)}`);
}
writeFileSync(
  new URL("../../src/music/barlines/network.table.json", import.meta.url),
  `${JSON.stringify({ local: local.stored(), sequence: sequence.stored() })}\n`,
);
