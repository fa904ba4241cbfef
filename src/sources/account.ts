// A run's one account of its inputs. The headline, JSON, CSV, page and exit status all come from it.
import manifest from "../../package.json" with { type: "json" };
import type { Accounted, Hash, Provenance, Setting, Side, Unchecked } from "../base/account.ts";
import type { RunOptions, Skipped } from "../base/run.ts";
import { hashOf } from "./hashes.ts";

type Settings = Record<string, Setting | undefined>;
/** The SOURCEs in each role. */
type Inputs = Record<string, string | readonly string[] | undefined>;

/** Settings that were not given are left out. `hashes` has those of SOURCEs that lie elsewhere. */
export async function provenanceOf(
  settings: Settings,
  inputs: Inputs,
  options: RunOptions & { readonly hashes?: ReadonlyMap<string, Hash> },
): Promise<Provenance> {
  const hashed = [];
  for (const [role, sources = []] of Object.entries(inputs)) {
    for (const name of [sources].flat())
      hashed.push({ role, name, ...(options.hashes?.get(name) ?? (await hashOf(name, options))) });
  }
  const { barlines = "auto", column } = options;
  const given = Object.entries({ ...settings, barlines, column: column?.join(", ") }).filter(
    (entry): entry is [string, string] => entry[1] !== undefined,
  );
  return { version: manifest.version, settings: Object.fromEntries(given), inputs: hashed };
}

export class Account<Options extends RunOptions> {
  /** The run's options. A pipe is read once for the run and for its hash. */
  readonly options: Options & { readonly hashes: Map<string, Hash> };
  readonly #unchecked = new Map<string, Unchecked>();
  readonly #tuneless = new Map<Side, Set<string>>();

  constructor(options: Options) {
    this.options = { ...options, pipes: options.pipes ?? new Map(), hashes: new Map() };
  }

  /** The options with which to read one side, so that whatever is skipped there is entered. */
  side(side: Side): Options {
    return { ...this.options, onSkip: (skipped) => this.add(side, skipped) };
  }

  /** The caller's `onSkip` hears of it, once however often it is read. */
  add(side: Side, skipped: Skipped): void {
    const { work, reason, partial, tuneless } = skipped;
    const key = `${side} ${work}`;
    const earlier = this.#unchecked.get(key);
    if (earlier?.reason.includes(reason) || this.#tuneless.get(side)?.has(work)) return;
    // A piece without notes hides nothing from a search, but nothing can be said of it either.
    if (tuneless && side !== "query" && side !== "generated")
      this.#tuneless.set(side, (this.#tuneless.get(side) ?? new Set<string>()).add(work));
    else {
      const isPartial = partial && (!earlier || earlier.partial);
      const reasons = earlier ? `${earlier.reason}; ${reason}` : reason;
      this.#unchecked.set(key, { work, side, reason: reasons, ...(isPartial && { partial }) });
    }
    this.options.onSkip?.({ ...skipped, side, ...(side === "query" && { query: true }) });
  }

  /** How many pieces of a side were read whole and left out for having no notes. They are no gap. */
  tuneless(side: Side): number {
    return this.#tuneless.get(side)?.size ?? 0;
  }

  get unchecked(): Unchecked[] {
    return [...this.#unchecked.values()];
  }

  /** The two fields of the result. */
  async close(settings: Settings, inputs: Inputs): Promise<Accounted> {
    const provenance = await provenanceOf(settings, inputs, this.options);
    return { unchecked: this.unchecked, provenance };
  }
}
