/**
 * Trains the two networks that tell a tune from its accompaniment in one part, on POP909's training
 * songs: tsx bench/fit/melody-network.ts DATA_FOLDER
 */
import { writeFileSync } from "node:fs";
import { randomIndex, seededRandom, shuffled } from "../../src/base/random.ts";
import { DRAFT_INPUTS, describeDraft } from "../../src/music/melody/draft.ts";
import { type Described, describeNotes, TEXTURE_INPUTS } from "../../src/music/melody/texture.ts";
import { loadNetwork, WINDOW } from "../../src/music/network.ts";
import { type Note, type Notes, notesFrom } from "../../src/music/notes.ts";
import { secondsPerQuarter } from "../../src/music/piece.ts";
import { pop909 } from "../support/data.ts";
import { loadPiece } from "../support/melody.ts";
import * as piano from "./piano-styles.ts";
import { Trainer } from "./trainer.ts";

const BLOCKS = 3;
const EPOCHS = 50;
const RATE = 0.004;
const INPUT_NOISE = 0.15;
const random = seededRandom(3);

interface Example {
  readonly notes: Notes;
  readonly seconds: number;
  readonly inTune: Uint8Array;
}

/** The layers as one part, moved by up to `semitones` either way. */
function exampleOf({ tune, backing }: piano.Layers, seconds: number, semitones: number): Example {
  const rows = [...tune, ...backing].sort((a, b) => a[0] - b[0] || a[2] - b[2]);
  // A note that doubles the tune in unison is as good as the tune's own.
  const keyOf = ([onset, , pitch]: Note) => Math.round(onset * 24) * 128 + pitch;
  const ofTune = new Set(tune.map(keyOf));
  const notes = notesFrom(rows);
  const shift = randomIndex(random, 2 * semitones + 1) - semitones;
  for (let i = 0; i < notes.length; i++) notes.pitch[i]! += shift;
  return { notes, seconds, inTune: Uint8Array.from(rows, (row) => +ofTune.has(keyOf(row))) };
}

/** POP909's tunes are loud, short and often under the piano; other files differ in all three. */
function restyled(layers: piano.Layers): piano.Layers {
  let result = piano.revoiced(layers, random);
  if (random() < 0.7) result = piano.engraved(result);
  if (random() < 0.85) result = piano.tuneOnTop(result, random() < 0.4 ? 12 : 0);
  if (random() < 0.35) result = piano.harmonised(result, random);
  if (random() < 0.2)
    result = { ...result, backing: result.backing.filter((note) => note[2] > 56) };
  return result;
}

/** The tune as a score has it, at its own or half its speed, over a stock left hand. */
function withStockBacking(layers: piano.Layers): piano.Layers {
  const stretch = random() < 0.5 ? 2 : 1;
  const tune = piano
    .engraved(layers)
    .tune.slice(0, 200)
    .map(([onset, duration, pitch]): Note => [onset * stretch, duration * stretch, pitch]);
  const result = piano.revoiced(piano.accompanied(tune, random), random);
  return random() < 0.3 ? piano.harmonised(result, random) : result;
}

interface Source {
  readonly layers: piano.Layers;
  readonly withoutBridge: piano.Layers;
  readonly seconds: number;
}

const data = process.argv[2]!;
const songs: Source[] = [];
for (const path of pop909(data).train) {
  const piece = await loadPiece(path);
  songs.push({
    layers: piano.pop909Layers(piece),
    withoutBridge: piano.pop909Layers(piece, /PIANO/),
    seconds: secondsPerQuarter(piece),
  });
}

/** Each call draws new keys, tempos and styles, so that no song is learnt by heart. */
function drawExamples(): Example[] {
  const examples = songs.flatMap(({ layers, withoutBridge, seconds }) => {
    const varied = piano.replayed(layers, random);
    const played = random() < 0.8 ? varied : piano.flattened(varied);
    const drawn = [exampleOf(played, seconds * (0.8 + 0.4 * random()), 4)];
    const style = random();
    if (style < 0.5) {
      const other = style < 0.35 ? restyled(withoutBridge) : withStockBacking(layers);
      drawn.push(exampleOf(other, seconds * (0.4 + 0.7 * random()), 7));
    }
    return drawn;
  });
  return shuffled(examples, random);
}

function train(trainer: Trainer, epochs: number, describe: (example: Example) => Described) {
  const { width } = trainer.network;
  for (let epoch = 0; epoch < epochs; epoch++) {
    const examples = drawExamples();
    let loss = 0;
    let rows = 0;
    examples.forEach((example, i) => {
      const { note, inputs } = describe(example);
      for (let k = 0; k < inputs.length; k++) inputs[k]! += INPUT_NOISE * (random() - 0.5);
      const from = randomIndex(random, Math.max(note.length - WINDOW, 0) + 1);
      const labels = Uint8Array.from(note.subarray(from, from + WINDOW), (n) => example.inTune[n]!);
      loss += trainer.learn(inputs.subarray(from * width, (from + labels.length) * width), labels);
      rows += labels.length;
      if (i % 2) trainer.update(RATE * (1 - (epoch + i / examples.length) / epochs));
    });
    console.log(
      `Epoch ${epoch + 1} of ${epochs}: loss ${(loss / rows).toFixed(4)} on ${rows} notes`,
    );
  }
  return trainer.stored();
}

const first = train(new Trainer(TEXTURE_INPUTS, 0, random), 6, ({ notes, seconds }) =>
  describeNotes(notes, seconds),
);
const drafter = loadNetwork(TEXTURE_INPUTS, first);
const second = train(new Trainer(DRAFT_INPUTS, BLOCKS, random), EPOCHS, ({ notes, seconds }) => {
  const texture = describeNotes(notes, seconds);
  return describeDraft(notes, seconds, texture, drafter.odds(texture.inputs));
});
writeFileSync(
  new URL("../../src/music/melody/network.table.json", import.meta.url),
  `${JSON.stringify({ first, second })}\n`,
);
