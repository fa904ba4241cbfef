// The distinct bars of the pieces to be scored, under each barring that a piece may have.
import type { BarSets, Bars } from "../../originality/bars.ts";
import { isTellingCopy } from "../../originality/copies.ts";
import { DistinctBars } from "../../originality/distinct.ts";
import { type Asked, scoredBarsOf } from "../../originality/scored-bars.ts";
import type { Views } from "../../originality/sides.ts";
import type { AuditFound } from "./search.ts";

/** `asWritten` is there when the piece's barlines were moved to fit its notes. */
export type Barred<T> = Views<T> & { readonly asWritten?: Views<T> };

export class Queries {
  readonly #merged = new DistinctBars();
  readonly #melody = new DistinctBars();

  ask({ merged, melody, asWritten }: Barred<Bars>): Barred<Asked> {
    const numbered = (bars: Bars, distinct: DistinctBars): Asked => ({
      ...bars,
      queries: Array.from(bars.numbers, (_, i) => distinct.add(bars, i)),
    });
    return {
      merged: numbered(merged, this.#merged),
      melody: melody && numbered(melody, this.#melody),
      asWritten: asWritten && this.ask(asWritten),
    };
  }

  sets(withMelody: boolean): Views<BarSets> {
    return { merged: this.#merged.sets(), melody: withMelody ? this.#melody.sets() : undefined };
  }
}

/** Moving barlines must never hide a copy: a piece keeps its own where they show more of them. */
export function settle(piece: Barred<Asked>, found: AuditFound): Views<Asked> {
  const copies = ({ merged }: Views<Asked>) =>
    scoredBarsOf([merged], found.merged.matches.at(-1)!, 0).filter(isTellingCopy).length;
  return piece.asWritten && copies(piece.asWritten) > copies(piece) ? piece.asWritten : piece;
}
