// The slots and settings of each task.
import { Check } from "../parts/small.tsx";
import { CollectionSlot } from "./drop.tsx";
import { SongSlot } from "./song.tsx";
import { type Inputs, placed } from "./tasks.ts";
import { Whole } from "./whole.tsx";

interface Props {
  readonly inputs: Inputs;
  /** The SOURCEs that the server was started with. */
  readonly catalogue: readonly string[];
  readonly onChange: (inputs: Inputs) => void;
}

export function Form({ inputs, catalogue, onChange }: Props) {
  const { task } = inputs;
  const set = (change: Partial<Inputs>) => onChange({ ...inputs, ...change });
  const song = (slot: "a" | "b", title: string) => (
    <SongSlot
      key={slot}
      song={slot === "a" ? 0 : 1}
      title={title}
      input={inputs[slot]}
      whole={task === "motifs"}
      onChange={(input) => set({ [slot]: input })}
      onFiles={(picked) => onChange(placed(inputs, picked, slot))}
    />
  );
  const files = (
    slot: "collection" | "ignore" | "generated" | "human" | "against",
    title: string,
    hint: string,
  ) => (
    <CollectionSlot
      key={slot}
      title={title}
      hint={hint}
      picked={inputs[slot]}
      onChange={(picked) => set({ [slot]: picked })}
    />
  );
  const collection = (title: string) =>
    files(
      "collection",
      title,
      catalogue.length
        ? `Using ${catalogue.join(", ")}. Drop a folder, an archive or a table here to use that instead.`
        : "Drop a folder, an archive or a table of songs here.",
    );
  const slots = {
    compare: [song("a", "The new song"), song("b", "The earlier song")],
    scan: [song("a", "The new song"), collection("Where to search")],
    audit: [
      files(
        "generated",
        "What the model wrote",
        "Drop a folder, an archive or a table of its pieces here.",
      ),
      collection("What it was trained on"),
      files("human", "Human music (optional)", "Songs that it was not trained on, as a yardstick."),
    ],
    dedupe: [
      collection("The songs"),
      files(
        "against",
        "Another set (optional)",
        "Such as a training set, to find what is in both.",
      ),
    ],
    motifs: [song("a", "The song")],
  }[task];
  return (
    <>
      <div class="slots">{slots}</div>
      {task === "audit" && (
        <Whole
          label="Opening bars that were prompts"
          least={0}
          most={999}
          value={inputs.promptBars}
          onChange={(promptBars) => set({ promptBars })}
        />
      )}
      {(task === "compare" || task === "scan") && (
        <details class="more">
          <summary>
            More options{inputs.ignore.length > 0 && " (some music is being ignored)"}
            {task === "scan" &&
              !inputs.collection.length &&
              inputs.before > 0 &&
              ` (only works before ${inputs.before})`}
          </summary>
          <div class="controls">
            {task === "scan" ? (
              <Check checked={inputs.all} onChange={(all) => set({ all })}>
                List the closest works even where they are no more than chance
              </Check>
            ) : (
              <Check checked={inputs.priorArt} onChange={(priorArt) => set({ priorArt })}>
                Look for other works that have the shared passages
              </Check>
            )}
            {task === "scan" && catalogue.length > 0 && !inputs.collection.length && (
              <Whole
                label="Only works dated before the year (0: any)"
                least={0}
                most={9999}
                value={inputs.before}
                onChange={(before) => set({ before })}
              />
            )}
          </div>
          <div class="slots">
            {task === "compare" && inputs.priorArt && collection("Where to search")}
            {files(
              "ignore",
              "Music to ignore",
              "Tunes that are free to use: shown, but not counted.",
            )}
          </div>
        </details>
      )}
    </>
  );
}
