import { existsSync, mkdirSync, realpathSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { naming } from "../catalogue/disk.ts";
import type { Inspected, Inspection } from "../catalogue/inspection.ts";
import type { RunOptions } from "../catalogue/run.ts";
import { streamWorks } from "../catalogue/works.ts";
import { writeWhole } from "../catalogue/write.ts";
import { InputError } from "../music/errors.ts";

export type { Inspection } from "../catalogue/inspection.ts";

export interface InspectOptions extends RunOptions {
  /** Takes this part as the melody: its number from 1, or its name in any letter case. */
  readonly part?: string;
  /** Where to write the melody as MIDI: a file for one work, or a folder for any number. */
  readonly melodyOut?: string;
}

/**
 * What is understood of each work: its parts, its bars and its melody.
 *
 * @example
 * const [song] = await inspect(["song.mid"]);
 * console.log(song.reason, song.melody.length);
 */
export async function inspect(
  sources: readonly string[],
  options: InspectOptions = {},
): Promise<Inspection[]> {
  const inspections: Inspection[] = [];
  await inspectEach(sources, (inspection) => inspections.push(inspection), options);
  return inspections;
}

/** Like `inspect`, but hands on each work's result, in order, instead of keeping them all. */
export async function inspectEach(
  sources: readonly string[],
  take: (inspection: Inspection) => void,
  { part, melodyOut, ...options }: InspectOptions = {},
): Promise<void> {
  const withMidi = melodyOut !== undefined;
  const toFolder = withMidi && isFolder(melodyOut);
  const melodies: Melody[] = [];
  const handOn = ({ inspection, file, midi }: Inspected) => {
    if (midi && !toFolder && melodies.length) {
      throw new InputError(
        `${melodyOut}: one file cannot hold the melodies of several works; name a folder, ending in /`,
      );
    }
    if (midi) melodies.push({ work: inspection.work, file, midi });
    take(inspection);
  };
  await streamWorks(sources, "inspect", { part, withMidi }, handOn, options);
  if (!withMidi) return;
  writeMelodies(melodies, toFolder ? pathsIn(melodyOut, melodies) : [melodyOut]);
  options.onNotice?.(`Wrote the ${melodies.length > 1 ? "melodies" : "melody"} to ${melodyOut}`);
}

interface Melody {
  readonly work: string;
  readonly file: string;
  readonly midi: Uint8Array;
}

const isFolder = (path: string): boolean =>
  /[\\/]$/.test(path) || (existsSync(path) && statSync(path).isDirectory());

/** `tunes.abc#3` becomes `tunes-3.melody.mid`. Names that would collide, in any case, are numbered. */
function pathsIn(folder: string, melodies: readonly Melody[]): string[] {
  naming(`cannot write ${folder}`, () => mkdirSync(folder, { recursive: true }));
  const uses = new Map<string, number>();
  return melodies.map(({ work }) => {
    const stem = basename(work).replace(/(?:\.\w+)?(?:#(\d+))?$/, (_, n) => (n ? `-${n}` : ""));
    const use = (uses.get(stem.toLowerCase()) ?? 0) + 1;
    uses.set(stem.toLowerCase(), use);
    return join(folder, `${stem}.melody${use > 1 ? use : ""}.mid`);
  });
}

function writeMelodies(melodies: readonly Melody[], paths: readonly string[]): void {
  const inputs = new Set(melodies.map(({ file }) => file));
  const clash = paths.find((path) => existsSync(path) && inputs.has(realpathSync.native(path)));
  if (clash) throw new InputError(`${clash}: the melody would replace a file that is being read`);
  for (const [i, { midi }] of melodies.entries()) writeWhole(paths[i]!, midi);
}
