import { existsSync, realpathSync, statSync } from "node:fs";
import { InputError } from "../../base/errors.ts";
import type { RunOptions } from "../../base/run.ts";
import { namesIn } from "../../files/output-names.ts";
import { writeWhole } from "../../files/write.ts";
import { checkFree, checkWritable } from "../../sources/outputs.ts";
import { streamWorks } from "../../sources/works.ts";
import type { Inspected, Inspection } from "./describe.ts";
import { inspectWork } from "./describe.ts";

export interface InspectOptions extends RunOptions {
  /** Takes this part as the melody: its number from 1, or its name in any letter case. */
  readonly part?: string;
  /** Where to write the melody as MIDI: a file for one work, or a folder for any number. */
  readonly melodyOut?: string;
  /** A folder for the melody's 8-bar windows, as the PNG images that MPD-S compares. */
  readonly images?: string;
  /** Lets a melody replace another file, though never one that is being read. */
  readonly overwrite?: boolean;
}

/** Hands on what is understood of each work, in order. */
export async function inspectEach(
  sources: readonly string[],
  take: (inspection: Inspection) => void,
  options: InspectOptions = {},
): Promise<void> {
  const { part, melodyOut, images, overwrite } = options;
  if (overwrite && melodyOut === undefined)
    throw new InputError("--overwrite goes with --melody-out");
  const withMidi = melodyOut !== undefined;
  const toFolder = withMidi && isFolder(melodyOut);
  if (withMidi && !toFolder) checkWritable(melodyOut);
  const melodies: Melody[] = [];
  const writeImages = images === undefined ? undefined : await imageWriter(images);
  const handOn = ({ inspection, file, midi, tune }: Inspected) => {
    if (tune) writeImages?.(inspection.work, tune);
    if (midi && !toFolder && melodies.length) {
      throw new InputError(
        `${melodyOut}: one file cannot hold the melodies of several works; name a folder, ending in /`,
      );
    }
    if (midi) melodies.push({ work: inspection.work, file, midi });
    take(inspection);
  };
  await streamWorks(
    sources,
    inspectWork,
    { part, withMidi, withTune: Boolean(writeImages) },
    handOn,
    { ...options, recordings: true, drumsAlone: !!part },
  );
  if (writeImages) options.onNotice?.(`Wrote the images to ${images}`);
  if (!withMidi) return;
  if (!melodies.length) throw new InputError(`no tune was heard, so ${melodyOut} was not written`);
  writeMelodies(melodies, toFolder ? pathsIn(melodyOut, melodies) : [melodyOut], overwrite);
  options.onNotice?.(`Wrote the ${melodies.length > 1 ? "melodies" : "melody"} to ${melodyOut}`);
}

interface Melody {
  readonly work: string;
  readonly file: string;
  readonly midi: Uint8Array;
}

const isFolder = (path: string): boolean =>
  /[\\/]$/.test(path) || (existsSync(path) && statSync(path).isDirectory());

function pathsIn(folder: string, melodies: readonly Melody[]): string[] {
  const nameFor = namesIn(folder);
  return melodies.map(({ work }) => `${nameFor(work, "melody")}.mid`);
}

/** Writes a work's windows as `song.bars.1-8.png`, `song.bars.5-12.png` and so on. */
async function imageWriter(folder: string) {
  const { windowPictures } = await import("../../neural/siamese/pictures.ts");
  const nameFor = namesIn(folder);
  return (work: string, { notes, grid }: NonNullable<Inspected["tune"]>) => {
    const name = nameFor(work, "bars");
    for (const { fromBar, toBar, png } of windowPictures(notes, grid)) {
      writeWhole(`${name}.${fromBar}-${toBar}.png`, png);
    }
  };
}

function writeMelodies(
  melodies: readonly Melody[],
  paths: readonly string[],
  overwrite?: boolean,
): void {
  const inputs = new Set(melodies.map(({ file }) => file));
  const clash = paths.find((path) => existsSync(path) && inputs.has(realpathSync.native(path)));
  if (clash) throw new InputError(`${clash}: the melody would replace a file that is being read`);
  for (const [i, { midi }] of melodies.entries()) checkFree(paths[i]!, midi, overwrite);
  for (const [i, { midi }] of melodies.entries()) writeWhole(paths[i]!, midi);
}
