// How common a passage is, with the other works that have it aligned beneath.
import { useMemo } from "preact/hooks";
import type { Key } from "../../src/music/key.ts";
import type { ShownHit, ShownPassage } from "../../src/report/html/model.ts";
import { plural } from "../../src/report/text.ts";
import { bars, commonness, oneIn } from "../../src/report/words.ts";
import { type Layer, sourceLayer } from "../music/layers.ts";
import { alone } from "../music/takes.ts";
import { unpack } from "../music/tune.ts";
import { usePlayer } from "../parts/hooks.ts";
import { Rolls } from "../parts/rolls.tsx";
import { letterOf, PlayButton, SongName } from "../parts/small.tsx";
import type { PassageProps } from "./passage-props.ts";

const MOST_SHOWN = 4;
/** Another work has the figure when it matches this share of its length. */
const LEAST_SHARED = 0.5;

function sharing({ query: ours }: ShownPassage, hit: ShownHit): ShownPassage | undefined {
  return hit.passages.find(({ query: theirs }) => {
    const shared = Math.min(ours.to, theirs.to) - Math.max(ours.from, theirs.from);
    return ours.line === theirs.line && shared >= LEAST_SHARED * (ours.to - ours.from);
  });
}

export function Commonness(props: PassageProps & { layer: Layer; musicKey: Key }) {
  const { query, hit, passage, others, layer, musicKey } = props;
  const { holders, shown, layers } = useMemo(() => {
    const holders = (others?.hits ?? [])
      .filter(
        (other) =>
          other.tune.work !== hit.tune.work && other.level !== "chance" && !other.tune.recording,
      )
      .filter(({ song }) => song === undefined || (song !== 0 && song !== hit.song))
      .flatMap((other) => {
        const found = sharing(passage, other);
        return found ? [{ tune: other.tune, found }] : [];
      })
      .sort((a, b) => (a.tune.year ?? Infinity) - (b.tune.year ?? Infinity) || 0);
    const shown = holders.slice(0, MOST_SHOWN).map(({ tune, found }) => {
      return { tune, found, beneath: sourceLayer(query, unpack(tune), found, layer.bars) };
    });
    // Lines to the query's notes would suit only the first of them.
    const unlinked = shown.map(({ beneath }) => ({ ...beneath, unlinked: true }));
    return { holders, shown, layers: [layer, ...unlinked] };
  }, [query, hit, passage, others, layer]);
  const player = usePlayer(layers);

  // The leading passage's figure is the verdict's, which stands above it.
  const isLeading = passage === hit.passages.find(({ ignored }) => !ignored);
  const copies = others?.copies?.map(({ name }) => name) ?? [];
  const rarity =
    passage.chance > 0.5
      ? "Most pairs of unrelated songs share a passage as close as this."
      : `By chance, ${oneIn(passage.chance, !!passage.copiedNotes)} pairs of unrelated songs shares a passage as close as this.`;
  let spread = "No catalogue was searched for other works that have it.";
  if (holders.length) {
    const versions =
      passage.others === undefined || passage.others === holders.length
        ? ""
        : ` With versions of one song counted once, the search found it in ${plural(passage.others, "other work")}.`;
    spread = `${plural(holders.length, "other hit has", "other hits have")} much of it too.${versions}`;
  } else if (others) spread = commonness(passage.others ?? 0)[0]!;
  return (
    <>
      <h4>How common is it?</h4>
      <p>
        {!passage.ignored && !isLeading && rarity} {spread}
        {holders.length > shown.length && ` The first ${shown.length} are shown.`}
        {copies.length > 0 && ` Left out, as versions of A or B themselves: ${copies.join(", ")}.`}
      </p>
      {shown.length > 0 && (
        <>
          <ul class="holders">
            {shown.map(({ tune, found, beneath }, i) => (
              <li key={tune.work}>
                <PlayButton player={player} name={letterOf(i + 2)} take={alone(beneath, layer)} />
                <SongName song={i + 2} named={tune} />
                <span class="quiet">{bars(found.source)}</span>
              </li>
            ))}
          </ul>
          <Rolls
            layers={layers}
            songs={layers.map((_, i) => (i ? i + 1 : 0))}
            musicKey={musicKey}
            playing={player.now}
          />
        </>
      )}
    </>
  );
}
