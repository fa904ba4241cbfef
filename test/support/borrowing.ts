// Made-up songs with a known borrowing, for the reports to show.
import { writeMidi } from "../../src/formats/midi/write.ts";
import { piece, rows } from "./tunes.ts";

export const HOOK =
  "C4:1 G4:0.5 A4 E4:1 B4 | D5:1.5 F4:0.5 A4:1 C5 | E5:0.5 B4 G4:1 D4 F4 | A4:1.5 E4:0.5 D5:1 G4 | B4:0.5 C5 F4:1 E5 A4 | D4 B4:0.5 G4 C5:2";
/** The hook with its seventh note changed, and one added in its third bar. */
export const VARIED = HOOK.replace("F4:0.5 A4", "G4:0.5 A4").replace("G4:1 D4", "G4 E4 D4:1");
export const BRIDGE =
  "G4:1.5 D5:0.5 F4:1 E5:0.5 C5 | A4:0.5 D4 B4:1.5 E4:0.5 C5:1 | F5:0.5 A4 D5 G4 E4:1 B4 | C4:1.5 A4:0.5 E5:0.5 D5 F4:1 | B4:0.5 E4 G4:1 D5:1.5 A4:0.5 | F4:1 C5:0.5 E5 G4:2";

export const midi = (parts, quartersPerMinute = 120, overrides = {}) =>
  writeMidi(piece(parts, { tempos: [{ time: 0, quartersPerMinute }], ...overrides }));

/** The hook in bars 1–6 and the bridge in bars 9–14, at 100 quarters a minute. */
export const EARLIER = midi({ Voice: `${HOOK} r:8 ${BRIDGE}` }, 100);

/** The bridge in bars 1–6 as it was, and the varied hook a tone higher in bars 9–14. */
export const LATER = midi({
  Voice: [...rows(BRIDGE), ...rows(VARIED, { start: 32, semitones: 2 })],
});

/** Text that would do harm in a page, a spreadsheet or a terminal if it were not kept as text. */
export const MARKUP = `=1+1</script><img src=x onerror=alert(1)>"\x1b[31m`;
export const abcTitled = (title, text) => `X:1\nT:${title}\nM:4/4\nL:1/4\nK:C\n${text}\n`;
export const HOOK_ABC =
  "C G/A/ E B | d3/2 F/ A c | e/B/ G D F | A3/2 E/ d G | B/c/ F e A | D B/G/ c2 |";
