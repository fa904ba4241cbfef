// The values of ABC's information fields, by sections 3.1, 4.6 and 7.1 of the standard, version 2.1.
import type { Quarters } from "../../music/notes.ts";
import { cleanName } from "../bytes.ts";
import { memoised } from "../memoised.ts";
import { SEMITONES } from "../note-names.ts";
import { sumOf, withAccents } from "../text.ts";

/** What fields have said about a voice so far. */
export interface Settings {
  /** The key signature: semitones for each letter of `LETTERS`. */
  key?: readonly number[];
  /** The length of a note that states none. */
  unit?: Quarters;
  /** Null in free meter. */
  meter?: { readonly beats: number; readonly unit: number } | null;
  /** Five ways to sound at another pitch than is written, each in semitones. They add up. */
  clefShift?: number;
  octaveShift?: number;
  transpose?: number;
  soundShift?: number;
  midiTranspose?: number;
  /** Which later notes of the bar an accidental alters: none, those in its octave, or in any. */
  reach?: string;
  name?: string;
  program?: number;
  drumClef?: boolean;
  drumChannel?: boolean;
}

/** No more of a field is read: it is room for the words of a whole song. */
export const LONGEST_FIELD = 2000;

/** A breve. "L:18" is a slip for "L:1/8". */
const LONGEST_UNIT = 8;

export const LETTERS = "CDEFGAB";
export const ALTERATIONS: Readonly<Record<string, number>> = {
  __: -2,
  _: -1,
  "=": 0,
  "^": 1,
  "^^": 2,
};

/** A length as a multiple of the unit: "3", "3/2", "/4", or "//" for a quarter. */
export const multipleOf = memoised((length) => {
  const [times, ...divisors] = length.split("/", 12);
  return divisors.reduce((value, each) => value / Number(each || 2), Number(times || 1));
});

const FIFTHS = "FCGDAEB";
/** Sharps, against the major key on the same note. */
const MODES: Readonly<Record<string, number>> = {
  lyd: 1,
  mix: -1,
  dor: -2,
  m: -3,
  min: -3,
  aeo: -3,
  moll: -3,
  phr: -4,
  loc: -5,
};

/** Past seven sharps or flats, as in G sharp major, letters are altered twice. */
const signatureOf = (sharps: number): number[] =>
  Array.from(LETTERS, (letter) => Math.floor((sharps + 6 - FIFTHS.indexOf(letter)) / 7));

/** Only a known name may stand apart from its "=": in "K:A =c =g" the signs are naturals. */
const PROPERTY =
  /(?<![\w#^_=])(?:(clef|cl|octave|transpose|t|name|nm|subname|snm?|middle|stafflines)\s*=\s*|(?!(?:maj|min|mix|dor|phr|lyd|loc|aeo|ion|exp)[a-z]*=)([a-z]{3,}|m)=)("[^"]*"|\S*)/gi;
const CLEF = /(?<![a-z])(treble|alto|tenor|baritone|bass|perc)\d?|([+-])(8|15)(?:[vm][ab])?/gi;
const NOTE = /(__?|\^\^?|=)?([A-Ga-g])([,']*)/g;

/** The notes in "c_B", in semitones above the c of the treble staff. */
const pitchesIn = (text: string): number[] =>
  Array.from(text.matchAll(NOTE), ([, sign = "=", letter = "", marks = ""]) => {
    const octaves = marks.replaceAll(",", "").length - marks.replaceAll("'", "").length;
    return SEMITONES[letter.toUpperCase()]! + ALTERATIONS[sign]! + 12 * (octaves - +(letter < "a"));
  });

/** Version 2.2's "sound=" and "shift=" give an interval; "instrument=" ends on what a c sounds as. */
function soundShiftOf(name: string, value: string): number {
  const [notes = "", pitch] = value.split(";");
  const [from = 0, to = from] = pitchesIn(notes);
  return name !== "instrument" ? to - from : pitch?.endsWith("concert") ? 0 : to;
}

/** The clef and the properties that "K:" and "V:" share. Returns the rest of the field. */
function readProperties(field: string, into: Settings): string {
  const readClef = (_: string, name?: string, sign?: string, size?: string): string => {
    if (name) into.drumClef = name.toLowerCase() === "perc";
    into.clefShift = name ? 0 : Number(sign + (size === "8" ? "12" : "24"));
    return "";
  };
  return field
    .replace(PROPERTY, (_, known: string | undefined, other: string, value: string) => {
      const name = (known ?? other).toLowerCase();
      if (name === "clef" || name === "cl") {
        into.clefShift = 0;
        value.replace(CLEF, readClef);
      } else if (name === "octave") into.octaveShift = 12 * (Number(value) || 0);
      else if (name === "transpose" || name === "t") into.transpose = Number(value) || 0;
      else if (name === "sound" || name === "shift" || name === "instrument")
        into.soundShift = (into.soundShift ?? 0) + soundShiftOf(name, value);
      else if (name === "name" || name === "nm")
        into.name = withAccents(value.replace(/^"|"$/g, "").replaceAll("\\n", " "));
      return "";
    })
    .replace(CLEF, readClef);
}

/** Collections from German sources write B as "H", and E flat as "Es". Letter case is free. */
const TONIC =
  /^\s*(?!exp)([A-H])([#♯]|[b♭]|[ei]?s)?\s*(?:(maj|min|mix|dor|phr|lyd|loc|aeo|ion|dur|moll)[a-z]*|(m))?(?=exp|[^a-z]|$)/i;
const ACCIDENTAL = /(__?|\^\^?|=)([A-Ga-g])[,']*/g;

type Repair = (what: string) => void;

function readKey(field: string, into: Settings, current: Settings, repair?: Repair): void {
  const rest = readProperties(field, into);
  const [named = "", tonic, sign, longMode, mode = longMode ?? ""] =
    /^\s*(?:HP|none)\b/i.exec(rest) ?? TONIC.exec(rest) ?? /^\s*([A-G])([#b])?/.exec(rest) ?? [];
  const accidentals = rest.slice(named.length);
  let key: number[] | undefined;
  if (/exp/i.test(accidentals) || /none/i.test(named) || !field) key = signatureOf(0);
  else if (tonic) {
    const major = FIFTHS.indexOf(tonic.toUpperCase().replace("H", "B")) - 1;
    const altered = !sign ? 0 : /[#♯i]/i.test(sign) ? 7 : -7;
    key = signatureOf(major + altered + (MODES[mode.toLowerCase()] ?? 0));
  } else if (named) key = signatureOf(2);
  const unread = accidentals
    .replace(ACCIDENTAL, (_, sign: string, letter: string) => {
      key ??= [...(current.key ?? signatureOf(0))];
      key[LETTERS.indexOf(letter.toUpperCase())] = ALTERATIONS[sign]!;
      return "";
    })
    .replace(/exp[a-z]*|none/gi, "");
  const shown = `the key "${cleanName(field).slice(0, 30)}"`;
  if (tonic?.toUpperCase() === "H") repair?.(`${shown} was read as German, where H is B`);
  else if (unread.trim()) {
    repair?.(
      `${shown} is not understood, and was ${named ? `read as "${named.trim()}"` : "passed over"}`,
    );
  }
  if (key) into.key = key;
}

function meterOf(field: string): Settings["meter"] {
  const [, beats, unit] = /^\D*(\d[\d+ ]*)(?:\) *)?\/\s*(\d+)/.exec(field) ?? [];
  if (beats) return { beats: sumOf(beats), unit: Number(unit) };
  if (/^C\|/i.test(field)) return { beats: 2, unit: 2 };
  return /^C/i.test(field) ? { beats: 4, unit: 4 } : null;
}

/** "%%MIDI" lines, by which abc2midi and its kin choose a voice's sound, and the like. */
function readInstruction(field: string, into: Settings, current: Settings): void {
  const [, name, value] = /^MIDI[\s=]+(\w+)\s+(?:\d+\s+)?([+-]?\d+)/.exec(field) ?? [];
  if (name === "program") into.program = Number(value) & 127;
  else if (name === "channel") into.drumChannel = Number(value) === 10;
  else if (name === "transpose") into.midiTranspose = Number(value);
  else if (name === "rtranspose") into.midiTranspose = (current.midiTranspose ?? 0) + Number(value);
  const interval = /^(?:sound|shift)[\s=]+(\S+)/.exec(field)?.[1];
  if (interval) into.soundShift = soundShiftOf("sound", interval);
  const reach = /^propagate-accidentals\s+(\w+)/.exec(field)?.[1];
  if (reach) into.reach = reach;
}

/** What a field changes, given what holds now. For "V:", the field is what follows the voice's id. */
export function changesBy(
  letter: string,
  field: string,
  current: Settings,
  repair?: Repair,
): Settings {
  const changes: Settings = {};
  if (letter === "K") readKey(field, changes, current, repair);
  else if (letter === "V") readProperties(field, changes);
  else if (letter === "M") changes.meter = meterOf(field);
  else if (letter === "I") readInstruction(field, changes, current);
  else if (letter === "L") {
    const unit = 4 * multipleOf(/^[\d/]*/.exec(field.replaceAll(" ", ""))![0] || "0");
    if (unit > 0 && unit <= LONGEST_UNIT) changes.unit = unit;
    else repair?.("a unit of length that is not understood was passed over");
  }
  return changes;
}

export const isCompound = ({ meter }: Settings): boolean =>
  !!meter && meter.beats > 3 && meter.beats % 3 === 0;

/** Quarters a minute, from "1/4=120", "1/4 3/8=40" or the older "C3=120". A bare "120" is beats. */
export function tempoOf(field: string, settings: Settings): number {
  const [rate = "", lengths] = field
    .replace(/"[^"]*"/g, "")
    .split("=")
    .reverse();
  const lengthOf = (each: string): Quarters =>
    /^\d/.test(each) ? 4 * multipleOf(each) : settings.unit! * multipleOf(each.slice(1));
  const beat = lengths?.match(/[CL\d][\d/]*/g)?.reduce((sum, each) => sum + lengthOf(each), 0);
  const metersBeat = (isCompound(settings) ? 12 : 4) / (settings.meter?.unit ?? 4);
  return (beat ?? metersBeat) * Number.parseFloat(rate);
}
