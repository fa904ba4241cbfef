import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type AuditOptions, audit } from "../../src/api/audit.ts";
import type { SetFigures } from "../../src/commands/audit/result.ts";
import { writeMidi } from "../../src/formats/midi/write.ts";
import type { Piece } from "../../src/music/piece.ts";
import type { Figures } from "../../src/originality/figures.ts";
import { roundedNotes } from "../../src/originality/tokenised.ts";
import { loadSong, pop909 } from "../support/data.ts";
import { inScratch } from "../support/process.ts";
import type { Row, Section } from "../support/section.ts";

const brief = (name: string, figures?: Figures) =>
  figures
    ? `${name} ${figures.mean.toFixed(3)}, ${figures.lowest10.toFixed(3)}, ${figures.morr?.toFixed(2)}`
    : [];
const shown = ({ bars, sameKey, anyKey }: Partial<SetFigures>) =>
  [`${bars} bars`, brief("same key", sameKey), brief("any key", anyKey)].flat().join("; ");

/** Writes changed copies of songs, with or without their beat annotations, and returns the folder. */
async function copies(
  paths: string[],
  folder: string,
  annotated: boolean,
  change: (piece: Piece) => Piece,
): Promise<string[]> {
  for (const path of paths) {
    const own = join(folder, basename(path, ".mid"));
    mkdirSync(own, { recursive: true });
    writeFileSync(join(own, "copy.mid"), writeMidi(change((await loadSong(path)).piece)));
    if (annotated)
      writeFileSync(join(own, "beat_midi.txt"), readFileSync(join(dirname(path), "beat_midi.txt")));
  }
  return [folder];
}

const section: Section = (data) =>
  inScratch(async (scratch) => {
    const { train, heldOut } = pop909(data);
    const some = train.filter((_, i) => i % 7 === 0);
    const rows: Row[] = [];
    const add = async (work: string, generated: string[], options: Partial<AuditOptions> = {}) => {
      const result = await audit(generated, { train, ...options });
      rows.push({
        work: `${work}: mean, lowest tenth, MORr`,
        measured: shown(result),
        baseline: result.human && `human: ${shown(result.human)}`,
      });
    };
    const higher = (piece: Piece): Piece => ({
      ...piece,
      parts: piece.parts.map((part) => ({
        ...part,
        notes: { ...part.notes, pitch: part.notes.pitch.map((pitch) => pitch + 2) },
      })),
    });

    await add("POP909's held-out songs", heldOut);
    await add("The same by Algorithm 2, K = 10", heldOut, { keys: "same", candidates: 10 });
    await add(
      `${some.length} training songs, two semitones up`,
      await copies(some, join(scratch, "up"), true, higher),
    );
    for (const steps of [4, 8]) {
      const tokenised = (piece: Piece): Piece => ({
        ...piece,
        meters: [],
        parts: piece.parts.map((part) => ({ ...part, notes: roundedNotes(part.notes, steps) })),
      });
      const folder = await copies(some, join(scratch, `${steps}`), false, tokenised);
      await add(`The same songs rounded to ${steps} steps a beat, without meters`, folder, {
        keys: "same",
      });
    }
    await add("225 model outputs, after 4 bars of prompt", [join(data, "generated/generated")], {
      promptBars: 4,
      human: heldOut,
    });
    return rows;
  });
export default section;
