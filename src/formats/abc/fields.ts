// The values of ABC's information fields, by sections 3.1, 4.6 and 7.1 of the standard, version 2.1.
import type { Quarters } from "../../music/notes.ts";
import { sumOf, withAccents } from "../text.ts";

/** What fields have said about a voice so far. */
export interface Settings {
  /** The key signature: semitones for each letter of `LETTERS`. */
  key?: readonly number[];
  /** The length of a note that states none. */
  unit?: Quarters;
  /** Null in free meter. */
  meter?: { readonly beats: number; readonly unit: number } | null;
  /** Four ways to sound at another pitch than is written, each in semitones. They add up. */
  clefShift?: number;
  octaveShift?: number;
  transpose?: number;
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

export const LETTERS = "CDEFGAB";
export const ALTERATIONS: Readonly<Record<string, number>> = {
  __: -2,
  _: -1,
  "=": 0,
  "^": 1,
  "^^": 2,
};

/** A length as a multiple of the unit: "3", "3/2", "/4", or "//" for a quarter. */
export function multipleOf(length: string): number {
  if (!length) return 1;
  const [times, ...divisors] = length.split("/", 12);
  return divisors.reduce((value, each) => value / Number(each || 2), Number(times || 1));
}

const FIFTHS = "FCGDAEB";
/** Sharps, against the major key on the same note. */
const MODES: Readonly<Record<string, number>> = {
  lyd: 1,
  mix: -1,
  dor: -2,
  m: -3,
  min: -3,
  aeo: -3,
  phr: -4,
  loc: -5,
};

/** Past seven sharps or flats, as in G sharp major, letters are altered twice. */
const signatureOf = (sharps: number): number[] =>
  Array.from(LETTERS, (letter) => Math.floor((sharps + 6 - FIFTHS.indexOf(letter)) / 7));

const PROPERTY = /\b([a-z]+)\s*=\s*("[^"]*"|\S*)/g;
const CLEF = /(?<![a-z])(treble|alto|tenor|baritone|bass|perc)|([+-])(8|15)/g;

/** The clef and the properties that "K:" and "V:" share. Returns the rest of the field. */
function readProperties(field: string, into: Settings): string {
  const readClef = (_: string, name?: string, sign?: string, size?: string): string => {
    if (name) into.drumClef = name === "perc";
    into.clefShift = name ? 0 : Number(sign + (size === "8" ? "12" : "24"));
    return "";
  };
  return field
    .replace(PROPERTY, (whole, name: string, value: string) => {
      if (name === "clef" || name === "cl") {
        into.clefShift = 0;
        value.replace(CLEF, readClef);
      } else if (name === "octave") into.octaveShift = 12 * (Number(value) || 0);
      else if (name === "transpose" || name === "t") into.transpose = Number(value) || 0;
      else if (name === "name" || name === "nm")
        into.name = withAccents(value.replace(/^"|"$/g, "").replaceAll("\\n", " "));
      // In "K:D mix =c" the sign is a natural.
      return /^(m(aj|in|ix)|dor|phr|lyd|loc|aeo|ion|exp)/.test(name) ? whole : "";
    })
    .replace(CLEF, readClef);
}

/** Collections from German sources write B as "H", and E flat as "Es". */
const TONIC = /^\s*([A-H]|[a-g](?=[#b]?(?:m|dor|phr|lyd|loc|\b)))([#♯]|[b♭s])?\s*([A-Za-z]{0,3})/;

function readKey(field: string, into: Settings, current: Settings): void {
  const rest = readProperties(field, into);
  const [named = "", tonic, sign, mode = ""] = TONIC.exec(rest) ?? [];
  let key: number[];
  if (/^\s*HP/i.test(rest)) key = signatureOf(2);
  else if (/exp|^\s*none/.test(rest) || !field) key = signatureOf(0);
  else if (tonic) {
    const major = FIFTHS.indexOf(tonic.toUpperCase().replace("H", "B")) - 1;
    const altered = !sign ? 0 : "#♯".includes(sign) ? 7 : -7;
    key = signatureOf(major + altered + (MODES[mode.toLowerCase()] ?? 0));
  } else if (/[_^=]/.test(rest)) key = [...(current.key ?? signatureOf(0))];
  else return;
  for (const [, sign, letter] of rest.slice(named.length).matchAll(/(__?|\^\^?|=)([A-Ga-g])/g)) {
    key[LETTERS.indexOf(letter!.toUpperCase())] = ALTERATIONS[sign!]!;
  }
  into.key = key;
}

function meterOf(field: string): Settings["meter"] {
  const [, beats, unit] = /^\D*(\d[\d+ ]*)(?:\) *)?\/\s*(\d+)/.exec(field) ?? [];
  if (beats) return { beats: sumOf(beats), unit: Number(unit) };
  if (/^C\|/i.test(field)) return { beats: 2, unit: 2 };
  return /^C/i.test(field) ? { beats: 4, unit: 4 } : null;
}

/** "%%MIDI" lines, by which abc2midi and its kin choose a voice's sound, and the like. */
function readInstruction(field: string, into: Settings): void {
  const [, name, value] = /^MIDI[\s=]+(\w+)\s+(?:\d+\s+)?([+-]?\d+)/.exec(field) ?? [];
  if (name === "program") into.program = Number(value) & 127;
  else if (name === "channel") into.drumChannel = Number(value) === 10;
  else if (name === "transpose") into.midiTranspose = Number(value);
  const reach = /^propagate-accidentals\s+(\w+)/.exec(field)?.[1];
  if (reach) into.reach = reach;
}

/** What a field changes, given what holds now. For "V:", the field is what follows the voice's id. */
export function changesBy(letter: string, field: string, current: Settings): Settings {
  const changes: Settings = {};
  if (letter === "K") readKey(field, changes, current);
  else if (letter === "V") readProperties(field, changes);
  else if (letter === "M") changes.meter = meterOf(field);
  else if (letter === "I") readInstruction(field, changes);
  else if (letter === "L") {
    const unit = 4 * multipleOf(/^[\d/]*/.exec(field.replaceAll(" ", ""))![0] || "0");
    if (unit > 0 && unit < Infinity) changes.unit = unit;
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
