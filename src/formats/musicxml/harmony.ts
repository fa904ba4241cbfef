import { chordSymbol, fifthsOf, KINDS, NO_CHORD } from "../chords.ts";

const MOST_DEGREES = 8;

const placeOf = ({ step, sharps }: { step: string; sharps: number }): number | undefined =>
  step.length === 1 && step >= "A" && step <= "G" && Math.abs(sharps) <= 2
    ? fifthsOf(step, sharps)
    : undefined;

/** One `<harmony>`. Its kind gives the symbol, since the text that is printed for it varies. */
export class HarmonyReader {
  staff = 1;
  /** In divisions. */
  offset = 0;
  #kind: string | undefined;
  readonly #root = { step: "", sharps: 0 };
  readonly #bass = { step: "", sharps: 0 };
  #degree = { value: 0, alter: 0 };
  readonly #degrees: string[] = [];

  read(name: string, text: string): void {
    // Of stacked chords, the first is kept.
    if (name === "root-step") this.#root.step ||= text.trim();
    else if (name === "kind") this.#kind ??= text.trim();
    else if (name === "root-alter" && this.#kind === undefined) this.#root.sharps = Number(text);
    else if (name === "bass-step") this.#bass.step = text.trim();
    else if (name === "bass-alter") this.#bass.sharps = Number(text);
    else if (name === "staff") this.staff = Number(text);
    else if (name === "offset") this.offset = Number(text) || 0;
    else if (name === "degree-value") this.#degree = { value: Number(text), alter: 0 };
    else if (name === "degree-alter") this.#degree.alter = Number(text);
    else if (name === "degree-type") this.#addDegree(text.trim() === "subtract");
  }

  /** Nothing for a Roman numeral, which has no root. */
  symbol(semitones: number): string | undefined {
    const kind = this.#kind ?? "";
    if (kind === "none") return NO_CHORD;
    const root = placeOf(this.#root);
    const plain = KINDS.get(kind) ?? "";
    // "Cb9" would be another chord than "C(b9)".
    const spelt = this.#degrees.length
      ? (plain + this.#degrees.join("")).replace(/^[#b].*/, "($&)").replace(/^(sus[24])add7/, "7$1")
      : plain;
    return root === undefined ? root : chordSymbol(root, spelt, placeOf(this.#bass), semitones);
  }

  #addDegree(isOmitted: boolean): void {
    const { value, alter } = this.#degree;
    if (!(value > 0 && value < 16) || this.#degrees.length === MOST_DEGREES) return;
    const sign = alter > 0 ? "#" : alter < 0 && value !== 7 ? "b" : "add";
    this.#degrees.push(`${isOmitted ? "no" : sign}${value}`);
  }
}
