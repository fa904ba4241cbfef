// One ABC tune: sends each field and each sign of the music to the voice that it belongs to.
import type { Piece } from "../../music/piece.ts";
import { checkLimit } from "../limits.ts";
import { Score } from "../score.ts";
import { withAccents } from "../text.ts";
import { changesBy, LONGEST_FIELD, multipleOf, type Settings, tempoOf } from "./fields.ts";
import { Voice } from "./voice.ts";

/** Whatever matches none of these, such as a slur or an ornament's letter, bears on no note. */
const TOKEN = new RegExp(
  [
    /[A-Ga-g][,']*[\d/]*|[xzXZ][\d/]*/, // a note or a rest
    /(?:\[?\|[|\]]*|::)(?:\d[\d,-]*)?|\[\d[\d,-]*/, // a barline, or the number of an ending
    /"[^"]*"|"[^\s|]*|![^\s|[\]:!]+!|\+[^\s|+]+\+|%.*/, // text, an ornament or a comment
    /\^\^|__|[_^][\d/]*|=/, // an accidental
    /\[[A-Za-z]:(?![|:])[^\]]*\]?/, // a field
    /\[(?=[^[\]|]*(?:\]|$))|\][\d/]*/, // the ends of a chord, which mail may have wrapped
    /\(\d+(?::\d*){0,2}|\(&|&\)?|>+|<+|[-{}]/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

/** Before version 2 of the standard "+CE+" was a chord; "+ff+" is a dynamic. */
const OLD_CHORD = /^\+(?!f+\+|\d\+)[_^=A-Ga-g,'\d/-]+\+$/;

/** folk-rnn writes a space after every sign, even between a note and its length. */
const SPACED_TOKENS = /^(?:(?:[_^=]*[A-Ga-gz][,']*|[^\sA-Za-z"]{1,4})(?: |$)){8}/;
const SPACED_LENGTH = /([A-Ga-gz][,']*|(?<!\|)\]) (?=[\d/])/g;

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

  constructor(fileHeader: Settings) {
    this.#common = { ...fileHeader };
  }

  get hasMusic(): boolean {
    return !!this.#voice;
  }

  field(letter: string, value: string): void {
    this.score.countMark();
    if (letter === "T") this.score.title ||= withAccents(value);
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
      Object.assign(settings, changesBy(letter, value, settings));
      if (letter === "K") this.#endHeader();
      if (letter === "M" && this.#voice) this.#noteMeter(this.#voice);
    }
  }

  music(line: string): void {
    this.#endHeader();
    if (SPACED_TOKENS.test(line) && !/[A-Ga-gz][,']*[\dA-Ga-g/]/.test(line)) {
      // Its lengths are in eighths, whatever the meter.
      if (!this.#statesUnit && line.search(SPACED_LENGTH) >= 0) this.#common.unit = 0.5;
      line = line.replace(SPACED_LENGTH, "$1");
    }
    if (!this.#continues) this.#voice?.lyrics.beginLine();
    this.#continues = line.endsWith("\\");
    // Mail also leaves "=" where it has wrapped a line.
    this.#play(line.endsWith("=") ? line.slice(0, -1) : line);
  }

  piece(): Piece {
    const voices = [...this.#voices.values()];
    for (const voice of voices) voice.finish();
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

  #play(text: string): void {
    for (let at = 0; at < text.length; ) {
      TOKEN.lastIndex = at;
      const token = TOKEN.exec(text)?.[0];
      if (!token) return;
      at = TOKEN.lastIndex;
      const sign = token[0]!;
      if (sign === "[" && token[2] === ":" && token[1] !== "|") {
        this.field(token[1]!, token.slice(3).replace(/\]$/, "").trim().slice(0, LONGEST_FIELD));
      } else if (sign === "+" && OLD_CHORD.test(token)) {
        const length = /^[\d/]*/.exec(text.slice(at, at + 8))![0];
        this.#play(`[${token.slice(1, -1)}]${length}`);
      } else if (!'"!+%'.includes(sign)) {
        this.#voice ??= this.#voiceNamed(this.#declared.keys().next().value ?? "1");
        give(this.#voice, token);
      }
    }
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
  else if (sign === "|" || sign === ":" || token.startsWith("[|")) voice.barline();
  else if (sign === "z" || sign === "x") voice.rest(token.slice(1));
  else if (sign === "Z" || sign === "X") voice.restBars(Math.ceil(multipleOf(token.slice(1))));
  else if (sign === "^" || sign === "_" || sign === "=") voice.accidental(token);
  else if (sign === "-") voice.tie();
  else if (sign === ">" || sign === "<") voice.brokenRhythm(token);
  else if (sign === "{" || sign === "}") voice.grace(sign === "{");
  else if (token === "[") voice.beginChord();
  else if (sign === "]") voice.endChord(token.slice(1));
  else if (token === "&") voice.overlay();
  else if (token === "(&") voice.beginLongOverlay();
  else if (token === "&)") voice.endOverlay();
  else if (sign === "(") voice.tuplet(token.slice(1));
}
