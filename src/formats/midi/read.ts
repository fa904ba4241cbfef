/**
 * Standard MIDI files, read as leniently as a player reads them, straight into typed arrays.
 * chunks.ts finds the tracks, track.ts decodes their events, and this file makes the parts.
 */

import { countUpTo } from "../../base/arithmetic.ts";
import { InputError } from "../../base/errors.ts";
import { allocateNotes, type Notes, type Quarters } from "../../music/notes.ts";
import { DEFAULT_QUARTERS_PER_MINUTE, type Part, type Piece } from "../../music/piece.ts";
import { findTag, hasTag } from "../bytes.ts";
import { checkLimit, LIMITS } from "../limits.ts";
import { distinctTimes, inTimeOrder, textsOf } from "../timeline.ts";
import { HEADER_BYTES, HEADER_TAG, readChunks } from "./chunks.ts";
import { asHeard } from "./heard.ts";
import { DRUM_CHANNEL } from "./instruments.ts";
import { NoteTable } from "./notes.ts";
import { Sequence } from "./sequence.ts";
import { decodeTexts, type Texts } from "./texts.ts";
import { isSectionName, versesOf } from "./words.ts";

type Clock = (tick: number) => Quarters;

/** Shared by all files, since allocating it takes longer than reading a small one. */
let spare: NoteTable | undefined;

/** Files that were joined end to end are a piece each. */
export async function* readMidi(bytes: Uint8Array): AsyncGenerator<Piece> {
  for (let rest = bytes; ; ) {
    const [piece, end] = await readFirst(rest);
    yield piece;
    const next = findTag(rest, HEADER_TAG, end);
    if (next < 0 || !hasTag(rest, next + HEADER_BYTES, "MTrk")) return;
    rest = rest.subarray(next);
  }
}

async function readFirst(bytes: Uint8Array): Promise<[piece: Piece, end: number]> {
  const table = spare ?? new NoteTable();
  spare = undefined;
  table.length = 0;
  const sequence = new Sequence(table);
  const { format, division, end } = readChunks(bytes, sequence);
  const clock = clockOf(division, sequence);
  // In place. A stray event may come days after the last note.
  const inQuarters = <T extends { time: number }>(changes: T[]): T[] => {
    const ordered = inTimeOrder(changes);
    for (const change of ordered) change.time = clock(change.time);
    return ordered.filter(({ time }) => time <= LIMITS.quarters);
  };

  const { words, markers } = sequence;
  const texts = await decodeTexts(
    sequence,
    words.map(({ data }) => data),
  );
  const parts: Part[] = [];
  sequence.tracks.forEach((_, track) => {
    parts.push(...asHeard(partsOf(sequence, track, clock, texts), sequence, clock));
    checkLimit("parts", parts.length);
  });
  // The first track's name is the title, unless that track is one instrument among several.
  const firstIsPart = format === 1 && sequence.tracks.length > 1 && parts[0]?.track === 0;
  const verses = versesOf(
    words.map(({ time, track }, i) => ({ time: clock(time), track, text: texts.words[i]! })),
  );
  const sections = markers
    .map(({ time, data }) => ({ time, name: texts.nameOf(data) }))
    .filter(({ name }) => isSectionName(name));
  const piece: Piece = {
    format: "midi",
    title:
      texts.nameOf(sequence.karaokeTitle) ||
      (firstIsPart ? "" : texts.nameOf(sequence.tracks[0]!.name)),
    parts,
    meters: inQuarters(sequence.meters),
    tempos: inQuarters(sequence.tempos),
    syllables: distinctTimes(verses.flat().map(({ time }) => time)),
    ...textsOf(verses, inQuarters(sequence.chords), inQuarters(sections)),
    repairs: [...sequence.repairs],
    ...(sequence.partial && { partial: sequence.partial }),
  };
  spare = table;
  return [piece, end];
}

function clockOf(division: number, sequence: Sequence): Clock {
  const isSmpte = division >= 0x8000;
  if ((isSmpte ? division & 255 : division) === 0) {
    throw new InputError("it is a damaged MIDI file: its header gives no unit of time");
  }
  if (!isSmpte) return (tick) => tick / division;

  sequence.repairs.add("its times are in SMPTE frames; they were turned into beats by its tempo");
  const frames = 256 - (division >> 8);
  const ticksPerMinute = (frames === 29 ? 30_000 / 1001 : frames) * (division & 255) * 60;
  const tempos = inTimeOrder([
    { time: 0, quartersPerMinute: DEFAULT_QUARTERS_PER_MINUTE },
    ...sequence.tempos,
  ]);
  const ticks = tempos.map((tempo) => tempo.time);
  const starts = [0];
  const since = (i: number, tick: number): Quarters =>
    starts[i]! + ((tick - ticks[i]!) * tempos[i]!.quartersPerMinute) / ticksPerMinute;
  for (let i = 1; i < ticks.length; i++) starts.push(since(i - 1, ticks[i]!));
  return (tick) => since(countUpTo(ticks, tick) - 1, tick);
}

/** One part for each channel of a track, or two where a channel plays both pitches and drums. */
function partsOf(sequence: Sequence, track: number, clock: Clock, texts: Texts): Part[] {
  const { name, instrument, port, firstNote, endNote, bends } = sequence.tracks[track]!;
  if (firstNote === endNote) return [];
  const { instruments, tuning } = sequence;
  const { start, end, key, velocity } = sequence.notes;

  // A slot is channel × 2, plus 1 for drums. The pitch is all that later steps need of the key.
  let changeable = 0;
  for (let channel = 0; channel < 16; channel++) {
    if (instruments.mayChangeKind(port * 16 + channel)) changeable |= 1 << channel;
  }
  const counts: number[] = new Array(32).fill(0);
  for (let note = firstNote; note < endNote; note++) {
    const channel = key[note]! >> 7;
    const drums =
      (changeable >> channel) & 1
        ? instruments.isDrums(port * 16 + channel, start[note]!)
        : channel === DRUM_CHANNEL;
    const slot = channel * 2 + (drums ? 1 : 0);
    key[note] = (slot << 7) | (key[note]! & 127);
    counts[slot]!++;
  }

  const columns: (Notes | undefined)[] = counts.map((n) => (n ? allocateNotes(n) : undefined));
  const isRetuned = tuning.isChanged;
  const middleTicks: number[] = [];
  counts.fill(0);
  for (let note = firstNote; note < endNote; note++) {
    const slot = key[note]! >> 7;
    const notes = columns[slot]!;
    const row = counts[slot]!++;
    const onset = clock(start[note]!);
    notes.onset[row] = onset;
    notes.duration[row] = Math.min(clock(end[note]!) - onset, LIMITS.quarters);
    notes.pitch[row] = key[note]! & 127;
    if (isRetuned && slot % 2 === 0) {
      const pitch = tuning.pitchOf(key[note]! & 127, port * 16 + (slot >> 1), start[note]!);
      notes.pitch[row] = Math.min(Math.max(pitch, 0), 127);
    }
    notes.velocity[row] = velocity[note]!;
    if (row === notes.length >> 1) middleTicks[slot] = start[note]!;
  }

  return columns.flatMap((notes, slot) => {
    if (!notes) return [];
    const channel = slot >> 1;
    const program = instruments.programs.at(port * 16 + channel, middleTicks[slot]!);
    const volume = instruments.volumes.at(port * 16 + channel, middleTicks[slot]!);
    return {
      name: texts.nameOf(name) || texts.nameOf(instrument),
      notes,
      drums: slot % 2 === 1,
      program,
      volume,
      bends: (bends[channel]?.length ?? 0) / 2,
      track,
      channel,
    };
  });
}
