/** Takes a signal a stretch at a time. */
export interface Sink {
  push(samples: Float32Array): void;
  end(): void;
}

/**
 * Slides `window` along a signal by `hop` samples, from `lead` before its start until the hops have
 * covered it. Beyond its ends the signal is silent. `use` is told how much of this hop is signal.
 */
export function sliding(
  window: Float32Array,
  lead: number,
  hop: number,
  use: (samples: number) => void,
): Sink {
  let filled = lead;
  window.fill(0);
  function slide(): void {
    use(Math.min(filled - lead, hop));
    window.copyWithin(0, hop);
    filled -= hop;
  }
  return {
    push(samples) {
      for (let at = 0; at < samples.length; ) {
        const taken = samples.subarray(at, at + window.length - filled);
        window.set(taken, filled);
        filled += taken.length;
        at += taken.length;
        if (filled === window.length) slide();
      }
    },
    end() {
      while (filled > lead) {
        window.fill(0, filled);
        slide();
      }
    },
  };
}
