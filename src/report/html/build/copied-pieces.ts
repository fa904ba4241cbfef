// A copied piece beside its source: the notes of the layers that agree, and which of them do.
import { afterPrompt, type CopiedPiece } from "../../../commands/audit/passages.ts";
import { Layered } from "../../../match/notes/copies.ts";
import { bestCopy } from "../../../match/notes/method.ts";
import { reprise } from "../../../match/reprise.ts";
import { barAt, musicalTime } from "../../../music/grid.ts";
import { partsIn } from "../../../music/layers.ts";
import type { Notes } from "../../../music/notes.ts";
import { type Song, withoutLines } from "../../../music/song.ts";
import type { Work } from "../../../sources/load.ts";
import type { ShownPiece } from "../model.ts";
import { packClip } from "../pack.ts";

/** So many bars of a passage can be seen and heard. */
const BARS_SHOWN = 16;

interface Side {
  readonly parts: readonly { notes: Notes }[];
  /** Of its note in each pair that agrees. */
  readonly onsets: number[];
}

function sameNotes(piece: Song, source: Song): Side[] {
  const shared = bestCopy(new Layered(piece), new Layered(source));
  if (!shared) return [];
  return [shared.query, shared.source].map((layer, side) => ({
    parts: partsIn(side ? source : piece, layer),
    onsets: shared.pairs.map((pair) => layer.time[pair[side]!]!),
  }));
}

function sameMelody(piece: Song, source: Song): Side[] {
  const passage = reprise.explain(piece, source, { always: true }).passages[0];
  if (!passage) return [];
  return (["query", "source"] as const).map((side) => ({
    parts: [(side === "query" ? piece : source).melody.lines[passage[side].line]!],
    onsets: passage.pairs.map((pair) => pair[side][0]),
  }));
}

/** Nothing, if a file has changed since the audit. */
export function shownPiece(
  copy: CopiedPiece,
  piece: Work,
  source: Work,
  { promptBars, withMelody }: { promptBars: number; withMelody: boolean },
): ShownPiece | undefined {
  const [query, other] = [piece, source].map(({ song }) =>
    withMelody ? song : withoutLines(song),
  );
  const [ours, theirs] = (copy.kind === "notes" ? sameNotes : sameMelody)(
    afterPrompt(query!, promptBars),
    other!,
  );
  if (!ours || !theirs) return undefined;
  const lastBar = copy.place.fromBar! + BARS_SHOWN - 1;
  const pairs = ours.onsets.findLastIndex((onset) => barAt(piece.song.grid, onset) <= lastBar) + 1;
  const [a, b] = [ours, theirs].map(({ parts, onsets }, side) => {
    const work = side ? source : piece;
    const shown = onsets.slice(0, pairs);
    const bars = shown.map((onset) => barAt(work.song.grid, onset));
    return {
      clip: packClip(work, Math.min(...bars), Math.max(...bars), parts),
      times: shown.map((onset) => Math.round(100 * musicalTime(work.song.grid, onset)) / 100),
    };
  });
  return { ...copy, ours: a!.clip, theirs: b!.clip, together: [a!.times, b!.times] };
}
