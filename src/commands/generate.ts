// `generate`: new pieces as MIDI files.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../base/errors.ts";
import { scramble } from "../base/random.ts";
import type { RunOptions } from "../base/run.ts";
import { naming } from "../files/disk-errors.ts";
import { makeFolder, writeWhole } from "../files/write.ts";
import { writeMidi } from "../formats/midi/write.ts";
import { type GuardOptions, readGuarded, strictnessOf } from "../guard/index.ts";
import { arrange, barCount } from "../neural/composer/arrangement.ts";
import { type Composition, composeAll } from "../neural/composer/compose.ts";
import { stemOf } from "../neural/composer/corpus.ts";
import { readComposer } from "../neural/composer/model.ts";
import type { Bar, Sampling } from "../neural/composer/sampling.ts";
import { inCommonTime, pieceOf } from "../neural/composer/score.ts";
import { STEPS_PER_BAR } from "../neural/composer/tokens.ts";
import { loadWorks, type Work } from "../sources/works.ts";

export interface GenerateOptions extends RunOptions, GuardOptions, Partial<Sampling> {
  /** The folder for the MIDI files. No file in it is ever replaced. */
  readonly out: string;
  /** Default: the small model that ships in the package. */
  readonly model?: string;
  /** A SOURCE. Each of its works is continued, and opens the files that continue it. */
  readonly prompt?: string;
  /** Keeps only so many bars of the prompt, and its pickup. */
  readonly promptBars?: number;
  /** New bars in each piece. Default 16. */
  readonly bars?: number;
  /** Pieces, for each prompt. Default 1. */
  readonly count?: number;
  readonly seed?: number;
  /** SOURCEs that no new bar or phrase may copy. */
  readonly avoid?: readonly string[];
}

export interface GeneratedPiece {
  readonly file: string;
  readonly prompt?: string;
  /** How many of the file's bars are the prompt. The guard does not check those. */
  readonly promptBars: number;
  /** New bars, and the notes in them. */
  readonly bars: number;
  readonly notes: number;
  /** Draws that the guard turned back. */
  readonly redrawnBars: number;
  readonly redrawnPhrases: number;
  /** The file's bars that are rests, because every draw of them copied. */
  readonly silentBars: number[];
}

export interface Generation extends Sampling {
  readonly model: { readonly preset: string; readonly step: number; readonly sha256: string };
  readonly seed: number;
  readonly guard?: { readonly works: number } & Required<GuardOptions>;
  readonly pieces: GeneratedPiece[];
}

interface Opening {
  readonly id?: string;
  readonly name: string;
  readonly bars: readonly Bar[];
  readonly quartersPerMinute?: number;
}

/** At this, the shipped model plays as many notes a bar as its training songs do. */
const DEFAULT_TEMPERATURE = 0.8;
/** The speed of POP909's median song. */
const QUARTERS_PER_MINUTE = 74;

function check(options: GenerateOptions): void {
  if (options.promptBars && !options.prompt) throw new InputError("--prompt-bars needs a --prompt");
  if (!options.avoid?.length && (options.threshold ?? options.minNotes) !== undefined) {
    throw new InputError("--threshold and --min-notes need something to --avoid");
  }
}

function openingOf({ id, song }: Work, { promptBars, onNotice }: GenerateOptions): Opening {
  const arrangement = arrange(song);
  const { barlines, firstBar } = arrangement;
  const until = Math.min((promptBars ?? Infinity) + 1 - firstBar, barCount(arrangement));
  if (barlines.subarray(0, until + 1).some((step) => step % STEPS_PER_BAR)) {
    onNotice?.(`${id} has bars that are not 4/4. Each is filled out with a rest, or split.`);
  }
  const tempo = song.piece.tempos.findLast(({ time }) => time <= song.grid.downbeats[0]!);
  const bars = inCommonTime(arrangement, until);
  return { id, name: stemOf(id), bars, quartersPerMinute: tempo?.quartersPerMinute };
}

/** Gives each new file the first name that is free: NAME.mid if `plain`, then NAME-1.mid and so on. */
function namer(folder: string, plain: boolean): (name: string) => string {
  const numbers = new Map<string, number>();
  return (name) => {
    for (let number = numbers.get(name) ?? (plain ? 0 : 1); ; number++) {
      const path = join(folder, number ? `${name}-${number}.mid` : `${name}.mid`);
      numbers.set(name, number + 1);
      if (!existsSync(path)) return path;
    }
  };
}

export async function generate(options: GenerateOptions): Promise<Generation> {
  check(options);
  const { out, bars = 16, count = 1, seed = 1, temperature = DEFAULT_TEMPERATURE, topK } = options;
  const strictness = strictnessOf(options);
  const model = readComposer(options.model);
  const openings: Opening[] = options.prompt
    ? (await loadWorks([options.prompt], options)).map((work) => openingOf(work, options))
    : [{ name: "piece", bars: [] }];
  const works = options.avoid?.length ? await readGuarded(options.avoid, options) : undefined;
  naming(`cannot write in ${out}`, () => makeFolder(out));

  const pathFor = namer(out, options.prompt !== undefined && count === 1);
  const openingAt = (i: number) => openings[Math.floor(i / count)]!;
  const requests = Array.from({ length: openings.length * count }, (_, i) => ({
    prompt: openingAt(i).bars.slice(-model.settings.bars),
    bars,
    seed: scramble(scramble(seed) + i),
  }));
  const pieces: GeneratedPiece[] = [];
  function write({ bars: added, ...redrawn }: Composition, i: number): void {
    const { id, name, bars: prompt, quartersPerMinute = QUARTERS_PER_MINUTE } = openingAt(i);
    const file = pathFor(name);
    writeWhole(file, writeMidi(pieceOf([...prompt, ...added], "", quartersPerMinute)));
    const silentBars = added.flatMap((bar, at) => (bar.length ? [] : [prompt.length + at + 1]));
    if (silentBars.length) {
      options.onNotice?.(
        `${file}: every draw copied, so these bars are rests: ${silentBars.join(", ")}`,
      );
    }
    const notes = added.flat().length;
    pieces.push({
      file,
      prompt: id,
      promptBars: prompt.length,
      bars,
      notes,
      ...redrawn,
      silentBars,
    });
  }
  const sampling = { temperature, topK };
  const avoid = works && { works, ...strictness };
  await composeAll({ model, sampling, avoid }, requests, write, options);
  return {
    model: { preset: model.settings.preset, step: model.step, sha256: model.sha256 },
    ...sampling,
    seed,
    guard: works && { works: works.length, ...strictness },
    pieces,
  };
}
