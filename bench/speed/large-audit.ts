// An audit against very many synthetic arrangements. WORKS narrows the set.
import { mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Audit } from "../../src/commands/audit/result.ts";
import { writeMidi } from "../../src/formats/midi/write.ts";
import { notesWhere } from "../../src/music/notes.ts";
import { count } from "../../src/report/text.ts";
import { command, KEPT } from "../support/catalogues.ts";
import { inScratch } from "../support/process.ts";
import type { Row, Section } from "../support/section.ts";
import {
  arrangementOf,
  composerFrom,
  originalOf,
  syntheticArchives,
} from "../support/synthetic.ts";

const SIZES = (process.env.WORKS ?? "20000,200000").split(",").map(Number);
const PIECES = 1000;
/** Every so many pieces, one is sixteen bars of a training work. */
const COPY_EVERY = 10;

const section: Section = (data) =>
  inScratch(async (scratch) => {
    const composer = await composerFrom(data);
    const rows: Row[] = [];
    for (const works of SIZES) {
      const archives = await syntheticArchives(data, KEPT, works, "arranged");
      const folder = join(scratch, `${works}`);
      mkdirSync(folder);
      for (let i = 0; i < PIECES; i++) {
        const song = i % COPY_EVERY ? 1e7 + i : (i * works) / PIECES;
        const piece = arrangementOf(composer.song(song));
        const parts = piece.parts.map((part) => ({
          ...part,
          notes: notesWhere(part.notes, (onset) => onset < 64),
        }));
        writeFileSync(join(folder, `${song}.mid`), writeMidi({ ...piece, parts }));
      }
      const { result, seconds, residentBytes } = command<Audit>([
        "audit",
        folder,
        ...archives.flatMap((path) => ["--train", path]),
      ]);
      const songOf = (id: string) => originalOf(Number.parseInt(basename(id), 10));
      const honest = result.copiedPieces.filter(
        ({ work }) => Number.parseInt(basename(work), 10) >= 1e7,
      );
      const named = result.copiedPieces.filter(
        ({ work, source }) => songOf(work) === songOf(source),
      );
      rows.push({
        work: `${count(PIECES)} pieces against ${count(works)} synthetic arrangements (${count(result.training.bars)} bars)`,
        measured: `${seconds.toFixed(0)} s, ${(residentBytes / 1e9).toFixed(2)} GB; ${named.length} of ${PIECES / COPY_EVERY} copies named, ${honest.length} honest pieces accused`,
      });
      console.error(rows.at(-1));
    }
    return rows;
  });
export default section;
