import { type Measure, type MeasureAttributes, type NoteEntry, parse } from "musicxml-io/browser";
import { InputError } from "../music/errors.ts";
import type { Quarters } from "../music/notes.ts";
import type { Piece } from "../music/piece.ts";
import { Score, SEMITONES, type Staff } from "./score.ts";

/** General MIDI's snare drum stands for every unpitched note. */
const UNPITCHED = 38;

/** One part's notes, bar by bar. */
class PartReader {
  readonly #score: Score;
  readonly #pitched: Staff;
  #unpitched: Staff | undefined;
  #divisions = 1;
  #transposition = 0;

  constructor(score: Score, staff: Staff) {
    this.#score = score;
    this.#pitched = staff;
  }

  /** Returns the bar's length. */
  read({ attributes, entries }: Measure, start: Quarters): Quarters {
    let now = start;
    let chordAt = start;
    let end = start;
    if (attributes) this.#set(attributes, start);
    for (const entry of entries) {
      const length = "duration" in entry ? Math.max(entry.duration || 0, 0) / this.#divisions : 0;
      if (entry.type === "attributes") this.#set(entry.attributes, now);
      else if (entry.type === "backup") now = Math.max(start, now - length);
      else if (entry.type === "forward") now += length;
      else if (entry.type === "sound") this.#score.addTempo(now, entry.tempo ?? 0);
      else if (entry.type === "direction") this.#score.addTempo(now, entry.sound?.tempo ?? 0);
      else if (entry.type === "note" && !entry.grace) {
        if (!entry.chord) [chordAt, now] = [now, now + length];
        if (!entry.rest && !entry.cue) this.#sound(entry, chordAt, length);
      }
      end = Math.max(end, now);
    }
    return end - start;
  }

  #set({ divisions, time, transpose, clef }: MeasureAttributes, now: Quarters): void {
    if (divisions && divisions > 0) this.#divisions = divisions;
    if (transpose)
      this.#transposition = (transpose.chromatic || 0) + 12 * (transpose.octaveChange ?? 0);
    if (now === 0 && clef?.length)
      this.#pitched.drums ||= clef.every(({ sign }) => sign === "percussion");
    if (!time || time.senzaMisura) return;
    // "3+2/8" and "3/8 + 2/4" are sums.
    const units = time.beatTypeList ?? [time.beatType];
    const beats = time.beatsStrList ?? time.beatsList?.map(String) ?? [time.beats];
    const unit = Math.max(...units);
    const total = beats.reduce(
      (sum, each, i) =>
        sum + (each.split("+").reduce((a, b) => a + Number(b), 0) * unit) / (units[i] ?? unit),
      0,
    );
    this.#score.addMeter(now, total, unit);
  }

  #sound(
    { pitch, tie, ties, notations, lyrics }: NoteEntry,
    onset: Quarters,
    length: Quarters,
  ): void {
    const tiedOn =
      (ties ?? [tie]).some((each) => each && each.type !== "stop") ||
      !!notations?.some(
        (each) => each.type === "tied" && ["start", "continue"].includes(each.tiedType),
      );
    if (lyrics?.some(({ text }) => text)) this.#score.syllables.push(onset);
    if (pitch) {
      const written = 12 * (pitch.octave + 1) + SEMITONES[pitch.step]! + (pitch.alter ?? 0);
      this.#score.addNote(this.#pitched, onset, length, written + this.#transposition, tiedOn);
      return;
    }
    this.#unpitched ??= Object.assign(this.#score.addStaff(this.#pitched.name), { drums: true });
    this.#score.addNote(this.#unpitched, onset, length, UNPITCHED, tiedOn);
  }
}

/** The parser reads parts that hold bars; a timewise score has bars that hold parts. */
function partwise(timewise: string): string {
  const xml = timewise.replace(/<!--.*?(-->|$)/gs, "");
  const [head, ...bars] = xml.split(/<measure(?=[\s>])/);
  const parts = new Map<string, string>();
  for (const bar of bars) {
    const [attributes, ...contents] = bar.split(/<part(?=[\s>])/);
    for (const content of contents) {
      const opening = content.slice(0, content.indexOf(">") + 1);
      const id = /id\s*=\s*["']([^"']*)/.exec(opening)?.[1] ?? "";
      const inside = opening.endsWith("/>")
        ? ""
        : content.slice(opening.length, content.lastIndexOf("</part>"));
      parts.set(id, `${parts.get(id) ?? ""}<measure${attributes}${inside}</measure>`);
    }
  }
  const body = [...parts].map(([id, measures]) => `<part id="${id}">${measures}</part>`).join("");
  return `${head!.replaceAll("score-timewise", "score-partwise")}${body}</score-partwise>`;
}

/** The parser drops without a word whatever follows a bar that is never closed. */
function withBarsClosed(text: string, score: Score): string {
  const closed = text.split(/(?=<measure[\s>])/).map((bar, i) => {
    if (i === 0 || bar.includes("</measure") || /^[^>]*\/>/.test(bar)) return bar;
    score.repairs.add("a bar that is never closed was ended where the next begins");
    return bar.replace(/<\/part\s*>|$/, "</measure>$&");
  });
  return closed.join("");
}

function parsed(text: string, score: Score) {
  if (!/<\/score-(partwise|timewise)\s*>/.test(text)) {
    throw new InputError("it is a MusicXML file that is cut off before its end");
  }
  try {
    return parse(text.includes("<score-timewise") ? partwise(text) : withBarsClosed(text, score));
  } catch (error) {
    throw new InputError(
      `it is a damaged MusicXML file: ${(error as Error).message.split("\n")[0]}`,
    );
  }
}

export function readMusicXml(text: string): Piece {
  const score = new Score();
  const { metadata, partList, parts } = parsed(text, score);
  score.title = metadata.workTitle || metadata.movementTitle || "";
  const readers = parts.map(({ id }) => {
    const info = partList
      .filter((entry) => entry.type === "score-part")
      .find((entry) => entry.id === id);
    const staff = score.addStaff(info?.name);
    const { program } = info?.midiInstruments?.[0] ?? {};
    if (program) staff.program = program - 1;
    return new PartReader(score, staff);
  });
  // A bar is as long as its fullest part, so that a part that stops short stays in step.
  const bars = Math.max(0, ...parts.map(({ measures }) => measures.length));
  for (let bar = 0, start = 0; bar < bars; bar++) {
    const lengths = parts.map(({ measures }, i) =>
      measures[bar] ? readers[i]!.read(measures[bar]!, start) : 0,
    );
    start += Math.max(...lengths) || score.barLength;
    score.addBarline(start);
  }
  return score.piece("musicxml");
}
