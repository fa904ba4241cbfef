import { countUpTo } from "../base/arithmetic.ts";
import type { Quarters } from "./notes.ts";
import { DEFAULT_QUARTERS_PER_MINUTE, type Piece, type Tempo } from "./piece.ts";

/** Gives the seconds from a piece's start to any time in it. */
export function clockOf(tempos: readonly Tempo[]): (time: Quarters) => number {
  const times = [0];
  const seconds = [0];
  const paces = [60 / DEFAULT_QUARTERS_PER_MINUTE];
  for (const { time, quartersPerMinute } of tempos) {
    seconds.push(seconds.at(-1)! + (time - times.at(-1)!) * paces.at(-1)!);
    times.push(time);
    paces.push(60 / quartersPerMinute);
  }
  const last = times.length - 1;
  return (time) => {
    const i = time >= times[last]! ? last : Math.max(countUpTo(times, time) - 1, 0);
    return seconds[i]! + (time - times[i]!) * paces[i]!;
  };
}

const clocks = new WeakMap<readonly Tempo[], (time: Quarters) => number>();

/** To the millisecond. A piece that gives no tempo runs at 120 quarters a minute. */
export function secondsAt({ tempos }: Pick<Piece, "tempos">, time: Quarters): number {
  if (!clocks.has(tempos)) clocks.set(tempos, clockOf(tempos));
  return Math.round(1000 * clocks.get(tempos)!(time)) / 1000;
}

/** The time in a piece at which so many seconds have passed. */
export function timeAt({ tempos }: Pick<Piece, "tempos">, seconds: number): Quarters {
  const passed = clockOf(tempos);
  const { time = 0, quartersPerMinute = DEFAULT_QUARTERS_PER_MINUTE } =
    tempos.findLast((tempo) => passed(tempo.time) <= seconds) ?? {};
  return time + ((seconds - passed(time)) * quartersPerMinute) / 60;
}

/** From one second to another. */
export type TimeRange = readonly [from: number, to: number];

/** The range in text such as "0:45-1:10" or "45-70.5", if it holds one. */
export function parseTimes(text: string): TimeRange | undefined {
  const ends = text
    .split(/[-–]/)
    .map((end) =>
      /^\d+(:[0-5]\d){0,2}(\.\d+)?$/.test(end.trim())
        ? end.split(":").reduce((sum, part) => 60 * sum + Number(part), 0)
        : NaN,
    );
  return ends.length === 2 && ends[0]! < ends[1]! ? [ends[0]!, ends[1]!] : undefined;
}

/** Such as "1:05". */
export function clock(seconds: number): string {
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}
