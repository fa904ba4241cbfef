// Music that a caller holds in memory. It gets a name, and is then read as what a pipe gave would be.

import { InputError } from "../base/errors.ts";
import { splitId } from "../base/work-id.ts";
import type { AuditOptions as OfPaths } from "../commands/audit/options.ts";
import { naming } from "../files/disk-errors.ts";
import { writeMidi } from "../formats/midi/write.ts";
import { checkNotes, type Note, notesFrom } from "../music/notes.ts";
import { plainPiece } from "../music/piece.ts";

/** A file's bytes, the notes of one part, or those of several. */
export type InMemory = { readonly name?: string } & (
  | { readonly bytes: Uint8Array }
  | ({ readonly quartersPerBar?: number } & (
      | { readonly notes: readonly Note[] }
      | { readonly parts: readonly { readonly notes: readonly Note[]; readonly drums?: boolean }[] }
    ))
);

export interface AuditOptions extends Omit<OfPaths, "train" | "human"> {
  /** What the model was trained on. */
  readonly train: readonly (string | InMemory)[];
  /** Human music that it was not trained on, as the yardstick. */
  readonly human?: readonly (string | InMemory)[];
}

function bytesOf(music: InMemory): Uint8Array {
  if ("bytes" in music && music.bytes instanceof Uint8Array) return music.bytes;
  const parts =
    "notes" in music ? [{ notes: music.notes, drums: false }] : "parts" in music && music.parts;
  if (!Array.isArray(parts))
    throw new InputError("it needs `bytes` in a Uint8Array, `notes` or `parts`");
  const made = parts.map(({ notes, drums = false }) => {
    checkNotes(notes);
    return { name: "", notes: notesFrom(notes), drums };
  });
  return writeMidi(plainPiece(made, "quartersPerBar" in music ? music.quartersPerBar : undefined));
}

/** An audit's arguments with names in place of music. What is not as it should be is left for `check`. */
export function named<Options extends AuditOptions>(
  generated: readonly (string | InMemory)[],
  options: Options,
) {
  const given = { generated, train: options?.train, human: options?.human };
  const all: unknown[] = Object.values(given).flat();
  const isMusic = (each: unknown): each is InMemory => typeof each === "object" && each !== null;
  const taken = new Set(all.filter((each) => !isMusic(each)));
  const pipes = options?.pipes instanceof Map ? options.pipes : new Map<string, Uint8Array>();
  const nameOf = (music: InMemory, fallback: string) => {
    const { name = fallback } = music;
    if (typeof name !== "string" || /^@|^-?$/.test(name) || splitId(name).number)
      throw new InputError(`${fallback}: a name is text that neither begins with @ nor ends in #N`);
    if (taken.has(name)) throw new InputError(`${name}: two pieces have this name`);
    taken.add(name);
    pipes.set(
      name,
      naming(name, () => bytesOf(music)),
    );
    return name;
  };
  const paths = (role: keyof typeof given) =>
    (Array.isArray(given[role])
      ? given[role].map((each, i) => (isMusic(each) ? nameOf(each, `${role} ${i + 1}`) : each))
      : given[role]) as string[];
  const own = paths("generated");
  return [own, { ...options, pipes, train: paths("train"), human: paths("human") }] as const;
}
