import { frameAt, MAP_PITCHES, type Recording } from "../../../music/recording.ts";
import type { Work } from "../../../sources/load.ts";
import { CLIP_RATE, type Clip, type HeardFrames, MOST_SOUND, toMuLaw } from "../heard.ts";
import type { PackedTune, ShownHit } from "../model.ts";

interface Seconds {
  from: number;
  to: number;
}

/** Seconds before and after a passage. */
const MARGIN = 0.3;

function merged(spans: readonly Seconds[]): Seconds[] {
  const all: Seconds[] = [];
  for (const { from, to } of spans.toSorted((a, b) => a.from - b.from)) {
    const last = all.at(-1);
    if (last && from <= last.to) last.to = Math.max(last.to, to);
    else all.push({ from, to });
  }
  return all;
}

const lengthOf = (spans: readonly Seconds[]) =>
  merged(spans).reduce((sum, { from, to }) => sum + to - from, 0);

/** The least strength of each shade, as a share of the strongest pitches. */
const SHADES = [0.15, 0.35, 0.7];

function framesOf({ cents, map }: Recording, { from, to }: Seconds): HeardFrames {
  const [first, end] = [frameAt(from), frameAt(to)];
  const strengths = map.subarray(first * MAP_PITCHES, end * MAP_PITCHES);
  const strong = Math.max(strengths.toSorted().at(-Math.ceil((end - first) / 3)) ?? 0, 20);
  return {
    first,
    cents: [...cents.subarray(first, end)],
    map: strengths
      .map((strength) => SHADES.filter((least) => strength >= least * strong).length)
      .join(""),
  };
}

async function clipsOf(
  { entry }: Work,
  spans: readonly Seconds[],
  drawn: readonly Seconds[],
): Promise<Clip[]> {
  if (!entry || !spans.length) return [];
  const { soundOf } = await import("../../../sources/recordings.ts");
  const { spectrumOf } = await import("./spectrum.ts");
  return (await soundOf(entry, spans, CLIP_RATE)).map((samples, i) => {
    const peak = samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0.01);
    const bytes = Buffer.from(Uint8Array.from(samples, (sample) => toMuLaw(sample / peak)).buffer);
    const { from, to } = spans[i]!;
    const isDrawn = drawn.some((span) => span.from < to && span.to > from);
    return {
      from,
      samples: bytes.toString("base64"),
      spectrum: isDrawn ? spectrumOf(samples) : undefined,
    };
  });
}

export interface ShownPair {
  readonly query: Work;
  readonly source: Work;
  readonly tune: PackedTune;
  /** Prior art has no level. */
  readonly hit: Pick<ShownHit, "tune" | "passages"> & Partial<Pick<ShownHit, "level">>;
}

/** Fills in each recording of some pairs. The sound goes first to the findings, and to each one's first passage. */
export async function addRecordings(pairs: readonly ShownPair[]): Promise<void> {
  const wanted = new Map<
    PackedTune,
    { work: Work } & Record<"seen" | "heard" | "drawn", Seconds[]>
  >();
  const passages = pairs
    .flatMap((pair) =>
      pair.hit.passages.map((passage, i) => ({
        ...pair,
        passage,
        rank: i + (pair.hit.level === "chance" ? 100 : 0),
      })),
    )
    .sort((a, b) => a.rank - b.rank);
  let left = MOST_SOUND.page;
  for (const { query, source, tune, hit, passage } of passages) {
    const bySound = passage.kind === "sound";
    if (bySound) {
      const { sharedPeaksOf } = await import("./spectrum.ts");
      passage.sharedPeaks = sharedPeaksOf(query.song, source.song, passage);
    }
    for (const [work, shown, place] of [
      [query, tune, passage.query],
      [source, hit.tune, passage.source],
    ] as const) {
      if (!shown.recording) continue;
      const { seen, heard, drawn } =
        wanted.get(shown) ??
        wanted.set(shown, { work, seen: [], heard: [], drawn: [] }).get(shown)!;
      const from = Math.max(place.fromSeconds! - MARGIN, 0);
      const to = Math.min(place.toSeconds! + MARGIN, shown.recording.seconds);
      (bySound ? drawn : seen).push({ from, to });
      const clip = { from, to: Math.min(to, from + MOST_SOUND.passage) };
      const more = lengthOf([...heard, clip]) - lengthOf(heard);
      if (more > left) continue;
      left -= more;
      heard.push(clip);
    }
  }
  for (const [shown, { work, seen, heard, drawn }] of wanted) {
    Object.assign(shown.recording!, {
      frames: merged(seen).map((span) => framesOf(work.song.piece.recording!, span)),
      clips: await clipsOf(work, merged(heard), drawn),
    });
  }
}
