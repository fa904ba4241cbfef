import { readPieces } from "../../src/formats/index.ts";
import { noteRows } from "../../src/music/notes.ts";

export const bytesOf = (content) =>
  typeof content === "string" ? new TextEncoder().encode(content) : Uint8Array.from(content);
export const read = async (content) => (await readPieces(bytesOf(content)))[0];

const tidy = (time) => Math.round(time * 1e6) / 1e6;
export const tidyRows = (rows) =>
  rows.map(([t, d, p]) => [tidy(t), tidy(d), p]).sort((a, b) => a[0] - b[0] || a[2] - b[2]);
export const notesOf = (piece, part = 0) => tidyRows(noteRows(piece.parts[part].notes));

const ascii = (text) => [...text].map((letter) => letter.charCodeAt(0));
export const chunk = (type, body, length = body.length) => [
  ...ascii(type),
  0,
  0,
  length >> 8,
  length & 255,
  ...body,
];
export const END = [0, 0xff, 0x2f, 0];
export const header = (tracks = 1, format = 1, division = [0, 96]) =>
  chunk("MThd", [0, format, 0, tracks, ...division]);
export const midi = (...tracks) => [
  ...header(tracks.length),
  ...tracks.flatMap((events) => chunk("MTrk", [...events, ...END])),
];
export const meta = (type, text) => [0, 0xff, type, text.length, ...ascii(text)];

export const note = (step, octave, duration, extra = "", before = "") =>
  `<note>${before}<pitch><step>${step[0]}</step>${step[1] ? "<alter>1</alter>" : ""}<octave>${octave}</octave></pitch>${duration ? `<duration>${duration}</duration>` : ""}${extra}</note>`;
export const attributes = (extra = "") =>
  `<attributes><divisions>6</divisions><time><beats>2</beats><beat-type>4</beat-type></time>${extra}</attributes>`;
export const PART_LIST =
  '<work><work-title>Für Élise &amp; co</work-title></work><part-list><score-part id="P1"><part-name>Flute</part-name></score-part></part-list>';
export const musicXml = (...measures) =>
  `<?xml version="1.0" encoding="UTF-8"?>\n<score-partwise version="4.0">${PART_LIST}\n<part id="P1">${measures.map((each, i) => `<measure number="${i}">${each}</measure>`).join("\n")}</part></score-partwise>\n`;
