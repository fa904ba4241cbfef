// One ABC tune: sends each field and each sign of the music to the voice that it belongs to.
import type { Piece } from "../../music/piece.ts";
import { typedChord } from "../chords.ts";
import { checkLimit } from "../limits.ts";
import { memoised } from "../memoised.ts";
import { type SignKind, signIn } from "../repeats.ts";
import { Score } from "../score.ts";
import { withAccents } from "../text.ts";
import { misfits, type WrittenBar } from "./bar-lengths.ts";
import { changesBy, LONGEST_FIELD, multipleOf, type Settings, tempoOf } from "./fields.ts";
import { type Reader, readSigns } from "./signs.ts";
import { Voice } from "./voice.ts";

/** folk-rnn writes a space after every sign, even between a note and its length. */
const SPACED_TOKENS = /^(?:(?:[_^=]*[A-Ga-gz][,']*|[^\sA-Za-z"]{1,4})(?: |$)){8}/;
const SPACED_LENGTH = /([A-Ga-gz][,']*|(?<!\|)\]) ([\d/]+)/g;

/** As a tune's history or notes may begin. */
const WRITTEN_IN =
  /^(?:composed|written|first published)(?: by [^.,;\d]{1,60})?(?: in)? (\d{4})\b/i;

const quotedChord = memoised((quoted) => typedChord(quoted.slice(1, -1)) ?? "");

/** Those after these are only counted. */
const MOST_REPAIRS = 20;

export class Tune {
  readonly score = new Score();
  inBody = false;
  /** What holds for a voice until it says otherwise. */
  readonly #common: Settings;
  /** What the header says of each voice. */
  readonly #declared = new Map<string, Settings>();
  readonly #voices = new Map<string, Voice>();
  /** The voice that the header speaks of, and the one that the body does. */
  #declaring: Settings | undefined;
  #voice: Voice | undefined;
  #headerTempo = "";
  #continues = false;
  #statesUnit = false;
  /** The letters that "U:" fields have made decorations. */
  readonly #symbols = new Set<string>();
  readonly #bars = new Map<Voice, WrittenBar[]>();
  #repairs = 0;
  /** Where in the file the text that is being read begins, both from 1. */
  #line = 0;
  #column = 1;
  /** Where in that text the latest sign stands. */
  #signColumn = 0;
  readonly #reader: Reader = {
    take: (sign, column) => this.#take(sign, column),
    repair: (column, what) => this.repair(what, column),
    jumpSign: (kind) => this.#jumpSign(kind),
    defines: (letter) => this.#symbols.has(letter),
  };

  constructor(fileHeader: Settings) {
    this.#common = { ...fileHeader };
  }

  get hasMusic(): boolean {
    return !!this.#voice;
  }

  moveTo(line: number, column: number): void {
    this.#line = line;
    this.#column = column;
  }

  repair(what: string, offset = 0): void {
    if (++this.#repairs > MOST_REPAIRS) return;
    this.score.repairs.add(`line ${this.#line}, column ${this.#column + offset}: ${what}`);
  }

  /** `offset` is where the field stands in its line. */
  field(letter: string, value: string, offset = 0): void {
    const { credits } = this.score;
    this.score.countMark();
    if (letter === "T") credits.title ||= withAccents(value);
    else if (letter === "C") credits.addComposer(withAccents(value));
    else if (letter === "H" || letter === "N") credits.addDate(WRITTEN_IN.exec(value)?.[1] ?? "");
    else if (letter === "U") this.#symbols.add(value[0] ?? "");
    else if (letter === "P") this.#nameSection(value);
    else if (letter === "w") this.#voice?.lyrics.sing(value, this.score);
    else if (letter === "V") this.#switchVoice(value);
    else if (letter === "Q" && !this.inBody) this.#headerTempo = value;
    else if (letter === "Q") {
      const settings = this.#voice?.settings ?? this.#common;
      this.score.addTempo(this.#voice?.time ?? 0, tempoOf(value, settings));
    } else {
      // Fields before any music or voice hold for every voice.
      const own = letter === "I" && !this.inBody ? this.#declaring : undefined;
      const settings = this.#voice?.settings ?? own ?? this.#common;
      const repair = (what: string) => this.repair(what, offset);
      Object.assign(settings, changesBy(letter, value, settings, repair));
      if (letter === "K") this.#endHeader();
      if (letter === "M" && this.#voice) this.#noteMeter(this.#voice);
    }
  }

  music(line: string): void {
    this.#endHeader();
    if (SPACED_TOKENS.test(line) && !/[A-Ga-gz][,']*[\dA-Ga-g/]/.test(line)) {
      // Its lengths are in eighths, whatever the meter.
      if (!this.#statesUnit && line.search(SPACED_LENGTH) >= 0) this.#common.unit = 0.5;
      line = line.replace(SPACED_LENGTH, "$1$2 ");
    }
    if (!this.#continues) this.#voice?.lyrics.beginLine();
    this.#continues = line.endsWith("\\");
    // Mail also leaves "=" where it has wrapped a line.
    readSigns(line.endsWith("=") ? line.slice(0, -1) : line, this.#reader);
  }

  piece(): Piece {
    const voices = [...this.#voices.values()];
    for (const voice of voices) voice.finish();
    // The last bar may have no barline.
    if (this.#bars.has(this.#voice!)) this.#endBar(this.#voice!, true);
    for (const [{ line, column }, what] of [...this.#bars.values()].flatMap(misfits)) {
      this.moveTo(line, column);
      this.repair(what);
    }
    const unlisted = this.#repairs - MOST_REPAIRS;
    if (unlisted > 0) this.score.repairs.add(`and ${unlisted} more of the kind`);
    // The first voice's barlines are the piece's, and where it ends, the next one's.
    let reached = 0;
    for (const { barlines } of voices) {
      for (const [i, { time, bars }] of barlines.entries()) {
        const start = barlines[i - 1]?.time ?? 0;
        if (time <= reached || start > this.score.lastOnset) continue;
        checkLimit("bars", bars);
        for (let bar = 1; bar <= bars; bar++) {
          reached = Math.max(reached, start + ((time - start) * bar) / bars);
          this.score.addBarline(reached);
          if (reached > this.score.lastOnset) break;
        }
      }
    }
    return this.score.piece("abc");
  }

  #take(sign: string, column: number): void {
    const first = sign[0]!;
    if (first === "[" && sign[2] === ":" && sign[1] !== "|") {
      const value = sign.slice(3, LONGEST_FIELD).replace(/\]$/, "").trim();
      this.field(sign[1]!, value, column);
      return;
    }
    const voice = this.#currentVoice();
    if (first === '"') {
      const chord = voice.shift ? typedChord(sign.slice(1, -1), voice.shift) : quotedChord(sign);
      if (chord) this.score.addChord(voice.time, chord);
      else this.#jumpSign(signIn(sign.slice(1, -1).replace(/^[\^_<>@]/, "")));
    } else if (sign.length > 1 && sign.includes("#")) {
      this.repair(`"${first}#" was read as "^${first}"`, column);
      voice.accidental("^");
      voice.note(sign.replace("#", ""));
    } else if (first === "}" && !voice.inGrace) this.repair('a stray "}" was passed over', column);
    else give(voice, sign);
    this.#signColumn = column;
    if (first === "|" || first === ":" || sign.startsWith("[|"))
      this.#endBar(voice, sign.length > 1);
  }

  #currentVoice(): Voice {
    this.#voice ??= this.#voiceNamed(this.#declared.keys().next().value ?? "1");
    return this.#voice;
  }

  #jumpSign(kind: SignKind | undefined): void {
    if (kind) this.#currentVoice().jumpSign(kind);
  }

  /** Notes the length of the bar that a voice has just ended, for `misfits`. */
  #endBar(voice: Voice, endsSection: boolean): void {
    const [{ meter }, length] = [voice.settings, voice.takeBarLength()];
    const bars = this.#bars.get(voice) ?? [];
    this.#bars.set(voice, bars);
    if (meter && length > 0)
      bars.push({
        length,
        meter,
        endsSection,
        line: this.#line,
        column: this.#column + this.#signColumn,
      });
    else if (bars.length) bars.at(-1)!.endsSection ||= endsSection;
  }

  /** In the header, "P:" gives the order of the sections instead. */
  #nameSection(name: string): void {
    if (this.inBody) this.score.addSection(this.#voice?.time ?? 0, withAccents(name));
  }

  #endHeader(): void {
    if (this.inBody) return;
    this.inBody = true;
    const { meter } = this.#common;
    this.#statesUnit = this.#common.unit !== undefined;
    this.#common.unit ??= meter && meter.beats / meter.unit < 0.75 ? 0.25 : 0.5;
    if (this.#headerTempo) this.field("Q", this.#headerTempo);
  }

  #switchVoice(field: string): void {
    const id = /^\S*/.exec(field)![0];
    let settings: Settings;
    if (this.inBody) {
      this.#voice = this.#voiceNamed(id);
      if (!this.#continues) this.#voice.lyrics.beginLine();
      settings = this.#voice.settings;
    } else {
      settings = this.#declaring = this.#declared.get(id) ?? {};
      checkLimit("parts", this.#declared.set(id, settings).size);
    }
    Object.assign(settings, changesBy("V", field.slice(id.length), settings));
  }

  /** The voices that the header declares come first, in its order. */
  #voiceNamed(id: string): Voice {
    for (const each of this.#voices.size ? [id] : [...this.#declared.keys(), id]) {
      if (this.#voices.has(each)) continue;
      const voice = new Voice(this.score, { ...this.#common, ...this.#declared.get(each) });
      this.#voices.set(each, voice);
      this.#noteMeter(voice);
    }
    return this.#voices.get(id)!;
  }

  #noteMeter(voice: Voice): void {
    const { meter } = voice.settings;
    const leads = voice === this.#voices.values().next().value;
    if (meter && leads) this.score.addMeter(voice.time, meter.beats, meter.unit);
  }
}

function give(voice: Voice, token: string): void {
  const sign = token[0]!;
  if ((sign >= "A" && sign <= "G") || (sign >= "a" && sign <= "g")) voice.note(token);
  else if (sign === "|" || sign === ":" || token.startsWith("[|")) voice.barline(token);
  else if (sign === "/") voice.repeatBars(token.length);
  else if (sign === "z" || sign === "x") voice.rest(token.slice(1), sign === "x");
  else if (sign === "Z" || sign === "X") voice.restBars(Math.ceil(multipleOf(token.slice(1))));
  else if (sign === "^" || sign === "_" || sign === "=") voice.accidental(token);
  else if (sign === "-") voice.tie();
  else if (sign === ">" || sign === "<") voice.brokenRhythm(token);
  else if (sign === "{" || sign === "}") voice.grace(sign === "{");
  else if (token === "[") voice.beginChord();
  else if (sign === "[") voice.ending(token);
  else if (sign === "]") voice.endChord(token.slice(1));
  else if (token === "&") voice.overlay();
  else if (token === "(&") voice.beginLongOverlay();
  else if (token === "&)") voice.endOverlay();
  else if (sign === "(") voice.tuplet(token.slice(1));
}
