// The small parts that every view uses.
import type { ComponentChildren } from "preact";
import type { Level } from "../../src/match/score/significance.ts";
import type { Named } from "../../src/report/html/model.ts";
import type { Player, Take } from "./hooks.ts";

export const LEVEL_NAMES: Record<Level, string> = {
  same: "Same melody",
  strong: "Strong",
  possible: "Possible",
  chance: "Chance",
};

export const LevelBadge = ({ level, identical }: { level: Level; identical?: true }) => (
  <span class={`level ${level}`}>{identical ? "Identical" : LEVEL_NAMES[level]}</span>
);

/** The first song is always A, the second B, and so on, each in a colour of its own. */
export const letterOf = (song: number): string => String.fromCharCode(65 + song);
export const colourOf = (song: number): string => ["song-a", "song-b"][song] ?? "song-other";

export function SongName({ song, named, after }: { song?: number; named: Named; after?: string }) {
  const { name, about, work } = named;
  const where = work.endsWith(name) ? work.slice(0, -name.length) : work;
  const details = [about, where && (where === work ? where : `in ${where}`)].filter(Boolean);
  return (
    <span class="song-name">
      {song !== undefined && <span class={`chip ${colourOf(song)}`}>{letterOf(song)}</span>}
      <span>
        <bdi class="name">{named.name}</bdi> {after && `${after}${details.length ? " ·" : ""} `}
        <bdi class="quiet">{details.join(" · ")}</bdi>
      </span>
    </span>
  );
}

interface PlayProps {
  readonly player: Player;
  readonly name: string;
  readonly take: Take;
  readonly primary?: boolean;
}

export function PlayButton({ player, name, take, primary }: PlayProps) {
  const playing = player.now?.name === name;
  return (
    <>
      <button
        type="button"
        class={primary ? "play primary" : "play"}
        disabled={take.voices.some(({ notes }) => !notes.length)}
        onClick={() => player.toggle(name, take)}
      >
        <svg viewBox="0 0 10 10" aria-hidden="true">
          <path d={playing ? "M1 1h8v8H1z" : "M1 0l9 5-9 5z"} />
        </svg>
        {playing ? "Stop" : "Play"} {name}
      </button>
      {playing && (
        <button
          type="button"
          class="primary floating-stop"
          onClick={() => player.toggle(name, take)}
        >
          Stop
        </button>
      )}
    </>
  );
}

interface CheckProps {
  readonly checked: boolean;
  readonly onChange: (checked: boolean) => void;
  readonly children: ComponentChildren;
}

export const Check = ({ checked, onChange, children }: CheckProps) => (
  <label class="check">
    <input type="checkbox" checked={checked} onChange={(e) => onChange(e.currentTarget.checked)} />
    {children}
  </label>
);

interface ChoiceProps<T> {
  readonly label: string;
  readonly value: T;
  readonly options: readonly (readonly [value: T, text: string])[];
  readonly onChange: (value: T) => void;
}

export const Choice = <T extends string | number>(props: ChoiceProps<T>) => (
  <label class="field">
    <span>{props.label}</span>
    <select
      value={props.value}
      onChange={(e) => props.onChange(props.options[e.currentTarget.selectedIndex]![0])}
    >
      {props.options.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  </label>
);

export const Search = (props: { label: string; value: string; onChange(text: string): void }) => (
  <label class="field">
    <span>{props.label}</span>
    <input
      type="search"
      value={props.value}
      onInput={(e) => props.onChange(e.currentTarget.value)}
    />
  </label>
);

export const isNamed = ({ name, about, work }: Named, text: string): boolean =>
  `${name} ${about} ${work}`.toLowerCase().includes(text.trim().toLowerCase());

/** Hands the user a file that was made in the page. */
export function download(name: string, type: string, content: string | Blob): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
