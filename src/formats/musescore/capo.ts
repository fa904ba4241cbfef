import type { Element } from "./tree.ts";

/** It raises the notes and chords after it, which are stored as they are fingered. */
export interface Capo {
  readonly fret: number;
  /** The strings that it leaves out. */
  readonly open: readonly number[];
}

/** Version 4 has an element for it. Version 3 puts the fret, plus one, in a staff's text. */
export function capoIn(element: Element): Capo | undefined {
  if (element.name !== "Capo") {
    const id = element.numberOf("capoId");
    return id > 0 ? { fret: id - 1, open: [] } : undefined;
  }
  // In the other modes, the stored pitches have been raised already.
  const raises =
    element.numberOf("active") !== 0 && /^(playback|0|)$/.test(element.textOf("transposeMode"));
  const fret = element.child("fretPosition") ? element.numberOf("fretPosition") || 0 : 1;
  const open = element.all("string").filter((string) => string.numberOf("apply") === 0);
  return { fret: raises ? fret : 0, open: open.map(({ attributes }) => Number(attributes.no)) };
}
