import { chordSymbol, fifthsOf, KINDS, NO_CHORD } from "../chords.ts";

const MOST_DEGREES = 8;

/** One `<harmony>`. Its kind gives the symbol, since the text that is printed for it varies. */
export class HarmonyReader {
  staff = 1;
  /** In divisions. */
  offset = 0;
  readonly #texts = new Map<string, string>();
  readonly #degrees: string[] = [];

  read(name: string, text: string): void {
    if (name === "staff") this.staff = Number(text);
    else if (name === "offset") this.offset = Number(text) || 0;
    else if (name === "degree") this.#addDegree();
    // Of stacked chords, the first is kept.
    else if (name.startsWith("degree-") || !this.#texts.has(name))
      this.#texts.set(name, text.trim());
  }

  /** Nothing for a Roman numeral, which has no root. */
  symbol(semitones: number): string | undefined {
    const kind = this.#texts.get("kind") ?? "";
    if (kind === "none") return NO_CHORD;
    const root = this.#note("root-step", "root-alter");
    const plain = KINDS.get(kind) ?? "";
    // "Cb9" would be another chord than "C(b9)".
    const spelt = this.#degrees.length
      ? (plain + this.#degrees.join("")).replace(/^[#b].*/, "($&)").replace(/^(sus[24])add7/, "7$1")
      : plain;
    return root === undefined
      ? root
      : chordSymbol(root, spelt, this.#note("bass-step", "bass-alter"), semitones);
  }

  #note(stepName: string, alterName: string): number | undefined {
    const step = this.#texts.get(stepName) ?? "";
    const sharps = Number(this.#texts.get(alterName) ?? 0);
    return /^[A-G]$/.test(step) && Math.abs(sharps) <= 2 ? fifthsOf(step, sharps) : undefined;
  }

  #addDegree(): void {
    const value = Number(this.#texts.get("degree-value"));
    const alter = Number(this.#texts.get("degree-alter"));
    if (!(value > 0 && value < 16) || this.#degrees.length === MOST_DEGREES) return;
    const isOmitted = this.#texts.get("degree-type") === "subtract";
    const sign = alter > 0 ? "#" : alter < 0 && value !== 7 ? "b" : "add";
    this.#degrees.push(`${isOmitted ? "no" : sign}${value}`);
  }
}
