// MusPy's JSON, and PDMX's extension of it. Times are steps, `resolution` to a quarter note.
import { InputError, NotMusicError } from "../../base/errors.ts";
import { type Note, notesFrom } from "../../music/notes.ts";
import { barLength, type Meter, type Part, type Piece } from "../../music/piece.ts";
import { cleanName } from "../bytes.ts";
import { parseJson } from "../json.ts";
import { checkLimit, LIMITS } from "../limits.ts";
import { distinctTimes, inTimeOrder } from "../timeline.ts";

type Fields = Readonly<Record<string, unknown>>;

const listOf = (value: unknown): Fields[] => (Array.isArray(value) ? value.map(Object) : []);
const nameIn = (value: unknown) => (typeof value === "string" ? cleanName(value) : "");
const isWithin = (value: unknown, least: number, most: number): value is number =>
  typeof value === "number" && value >= least && value <= most;

function parse(text: string): Fields {
  try {
    return parseJson(text) as Fields;
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`it is damaged or cut-off JSON: ${(error as Error).message}`);
  }
}

/** A chord is several notes at once, which may be among the notes too. Grace notes are not counted, as in every score. */
function notesOf(track: Fields, resolution: number, repairs: Set<string>): Note[] {
  const notes: Note[] = [];
  const [single, chords] = [listOf(track.notes), listOf(track.chords)];
  const held = new Set(chords.length ? single.map(({ time, pitch }) => `${time} ${pitch}`) : []);
  for (const note of [...single, ...chords]) {
    const { time, duration, pitch, pitches, velocity } = note;
    if (note.is_grace) continue;
    for (const each of Array.isArray(pitches) ? pitches : [pitch]) {
      if (pitches && held.has(`${time} ${each}`)) continue;
      if (isWithin(time, 0, Infinity) && isWithin(duration, 0, 2 ** 32) && isWithin(each, 0, 127)) {
        const loudness = isWithin(velocity, 1, 127) ? velocity : undefined;
        notes.push([time / resolution, duration / resolution, Math.round(each), loudness]);
      } else repairs.add("a note without a time, a length or a pitch of 0 to 127 was passed over");
    }
  }
  return notes;
}

/** MusPy puts a barline before each bar, a pickup too. A list that leaves bars out is not used. */
function downbeatsOf(barlines: number[], meters: Meter[], parts: Part[]): number[] | undefined {
  if (barlines.length < 2 || !meters[0]) return undefined;
  const longest = meters.reduce((most, meter) => Math.max(most, barLength(meter)), 0);
  const end = Math.max(...parts.map(({ notes }) => notes.onset[notes.length - 1]!));
  const times = [0, ...barlines, end];
  if (times.some((time, i) => time - times[i - 1]! >= 2 * longest)) return undefined;
  return barlines.slice(barlines[1]! < barLength(meters[0]) ? 1 : 0);
}

export function readMusPy(text: string): Piece {
  const music = parse(text);
  const { resolution } = music;
  if (!isWithin(resolution, 1, 2 ** 32) || !Array.isArray(music.tracks)) {
    throw new NotMusicError("it is JSON without MusPy's resolution and tracks");
  }
  if (music.absolute_time) throw new InputError("its times are seconds; save it in metrical time");
  checkLimit("parts", music.tracks.length);
  const timed = (list: unknown): (Fields & { time: number })[] =>
    listOf(list).flatMap((each) =>
      isWithin(each.time, 0, LIMITS.quarters * resolution)
        ? { ...each, time: each.time / resolution }
        : [],
    );
  const timesOf = (list: { time: number }[]) => distinctTimes(list.map(({ time }) => time));

  const repairs = new Set<string>();
  const tracks = listOf(music.tracks);
  let count = 0;
  const parts = tracks.flatMap((track): Part[] => {
    const notes = notesOf(track, resolution, repairs);
    count += notes.length;
    checkLimit("notes", count);
    if (!notes.length) return [];
    const program = isWithin(track.program, 0, 127) ? Math.round(track.program) : undefined;
    return [{ name: nameIn(track.name), notes: notesFrom(notes), drums: !!track.is_drum, program }];
  });
  const { title, creators }: Fields = Object(music.metadata);
  const artist = nameIn([creators].flat().filter(nameIn).join(", "));
  const meters = inTimeOrder(timed(music.time_signatures)).flatMap(
    ({ time, numerator: beats, denominator: unit }) =>
      isWithin(beats, 1, 255) && isWithin(unit, 1, 256) ? { time, beats, unit } : [],
  );
  const downbeats =
    Object(music.metadata).source_format !== "midi" &&
    downbeatsOf(timesOf(timed(music.barlines)), meters, parts);
  return {
    format: "muspy",
    title: nameIn(title),
    ...(artist && { artist }),
    parts,
    meters,
    tempos: inTimeOrder(timed(music.tempos)).flatMap(({ time, qpm }) =>
      isWithin(qpm, 1, 10_000) ? { time, quartersPerMinute: qpm } : [],
    ),
    ...(downbeats && { downbeats }),
    syllables: timesOf([music, ...tracks].flatMap(({ lyrics }) => timed(lyrics))),
    repairs: [...repairs],
  };
}
