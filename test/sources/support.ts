import { packTar } from "modern-tar";
import { writeMidi } from "../../src/formats/midi/write.ts";
import { loadWorks } from "../../src/sources/works.ts";
import { piece } from "../support/tunes.ts";

// Made-up tunes by number, as tables/write.py has them too.
const degreesOf = (n) =>
  Array.from({ length: 12 }, (_, i) => (i * i + n * (i + 1) + Math.floor(n / 7) * (i % 3)) % 7);
const lettersOf = (n) => degreesOf(n).map((degree) => "CDEFGAB"[degree]);

export const pitchesOf = (n) => degreesOf(n).map((degree) => [60, 62, 64, 65, 67, 69, 71][degree]);
export const abcOf = (n) => `X:1\nL:1/4\nK:C\n${lettersOf(n).join("")}|]\n`;
export const midiOf = (n) =>
  writeMidi(
    piece({
      Tune: lettersOf(n)
        .map((letter) => `${letter}4:1`)
        .join(" "),
    }),
  );

export const tarOf = (files) =>
  packTar(
    (Array.isArray(files) ? files : Object.entries(files)).map(([name, content]) => {
      const body = typeof content === "string" ? Buffer.from(content) : content;
      return { header: { name, size: body.length }, body };
    }),
  );

/** Reads SOURCEs in a folder. Ids and reasons come without the folder. */
export const readerIn =
  (folder) =>
  async (sources, options = {}) => {
    const short = (id) => id.slice(folder.length + 1);
    const skipped = [];
    const works = await loadWorks(
      [sources].flat().map((source) => `${folder}/${source}`),
      { ...options, onSkip: ({ work, reason }) => skipped.push(`${short(work)}: ${reason}`) },
    );
    return {
      skipped,
      ids: works.map(({ id }) => short(id)),
      pitches: works.map(({ song }) => [...song.piece.parts[0].notes.pitch]),
      pieces: works.map(({ song }) => song.piece),
      downbeats: works.map(({ song }) => [...song.grid.downbeats]),
    };
  };
