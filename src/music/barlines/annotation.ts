import { InputError } from "../../base/errors.ts";
import type { Grid } from "../grid.ts";
import type { Quarters } from "../notes.ts";
import { DEFAULT_QUARTERS_PER_MINUTE, type Piece } from "../piece.ts";

const BEAT = /^\s*(\S+)\s+\S+\s+(\S+)/;

/** Reads POP909's `beat_midi.txt`: a beat a line, seconds first, and 1 in column 3 on a downbeat. */
export function annotatedGrid(piece: Piece, text: string): Grid {
  const seconds: number[] = [];
  text.split(/\r\n|[\r\n]/).forEach((line, i) => {
    const [, first, third] = BEAT.exec(line) ?? [];
    if (third === undefined ? !line.trim() : Number(third) === 0) return;
    const time = Number(first);
    if (!(Number.isFinite(time) && Number(third) === 1 && time >= (seconds.at(-1) ?? -Infinity))) {
      throw new InputError(`line ${i + 1} of beat_midi.txt is not three numbers in time order`);
    }
    seconds.push(time);
  });
  if (!seconds.length) throw new InputError("beat_midi.txt marks no downbeat");
  return { downbeats: quartersAt(piece, seconds), origin: "annotation" };
}

function quartersAt({ tempos }: Piece, ascendingSeconds: number[]): Float64Array {
  let next = 0;
  let time: Quarters = 0;
  let elapsed = 0;
  let quartersPerSecond = DEFAULT_QUARTERS_PER_MINUTE / 60;
  return Float64Array.from(ascendingSeconds, (seconds) => {
    for (let tempo = tempos[next]; tempo; tempo = tempos[++next]) {
      const reached = elapsed + (tempo.time - time) / quartersPerSecond;
      if (reached > Math.max(seconds, 0)) break;
      [time, elapsed, quartersPerSecond] = [tempo.time, reached, tempo.quartersPerMinute / 60];
    }
    return time + (seconds - elapsed) * quartersPerSecond;
  });
}
