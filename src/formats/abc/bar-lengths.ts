// A slip such as "Eb" for E flat is valid ABC. It shows only in a bar that does not fit its meter.
import type { Quarters } from "../../music/notes.ts";

export interface WrittenBar {
  readonly length: Quarters;
  readonly meter: { readonly beats: number; readonly unit: number };
  /** Where it ends in the file. */
  readonly line: number;
  readonly column: number;
  /** It ends with a repeat sign, a double bar or the like, beside which a bar may be short. */
  endsSection: boolean;
}

const ROUNDING: Quarters = 0.01;

const excessOf = ({ length, meter }: WrittenBar) => length - (4 * meter.beats) / meter.unit;

/** Those of a voice's bars that are too long, or too short for no reason, with what to say of each. */
export function misfits(bars: readonly WrittenBar[]): [WrittenBar, string][] {
  const found = bars.filter((bar, i) => {
    const excess = excessOf(bar);
    if (excess > -ROUNDING) return excess > ROUNDING;
    const [before, after] = [bars[i - 1], bars[i + 1]];
    if (!before || !after || before.endsSection || bar.endsSection) return false;
    return ![before, after].some(({ length }) => Math.abs(excess + length) < ROUNDING);
  });
  const describe = ({ length, meter: { beats, unit } }: WrittenBar) =>
    `the bar that ends here lasts ${Number(((length * unit) / 4).toFixed(2))}/${unit}, and the meter is ${beats}/${unit}`;
  if (found.length > 1 && found.length >= bars.length - 2 && found.length > bars.length / 2)
    return [[found[0]!, `${describe(found[0]!)}. Most bars do not fit: check M: and L:`]];
  return found.map((bar) => [bar, describe(bar)]);
}
