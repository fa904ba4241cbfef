// A box of the form, and the one that holds a set of songs.
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import type { Skipped } from "../../src/base/run.ts";
import { plural } from "../../src/report/text.ts";
import { chosen, type Given, type Handed, nameOf } from "./files.ts";
import { put } from "./placing.ts";
import { type Change, step } from "./sheet.ts";
import type { Box } from "./tasks.ts";
import { inPageWords } from "./wording.ts";

export interface SlotProps {
  readonly box: Box;
  readonly given?: Given;
  /** What it may take with one click, and where that is from. */
  readonly offers: readonly (readonly [given: Given, from?: string])[];
  /** An error is about this box. */
  readonly faulty: boolean;
  readonly onChange: (change: Change) => void;
  readonly onFiles: (handed: Handed[]) => void;
}

interface PickProps {
  readonly kind: "file" | "files" | "folder";
  readonly onFiles: SlotProps["onFiles"];
  readonly children: ComponentChildren;
}

export function PickButton({ kind, onFiles, children }: PickProps) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" onClick={() => input.current!.click()}>
        {children}
      </button>
      <input
        ref={input}
        type="file"
        hidden
        multiple={kind === "files"}
        {...(kind === "folder" && { webkitdirectory: true })}
        onChange={({ currentTarget }) => {
          const handed = chosen(currentTarget);
          // So that choosing the same file again, after an edit, counts as a change.
          currentTarget.value = "";
          if (handed.length) onFiles(handed);
        }}
      />
    </>
  );
}

/** A long list is folded, under `summary`. */
export function Remarks({ summary, lines }: { summary: string; lines: readonly string[] }) {
  if (!lines.length) return null;
  return (
    <details class="remarks" open={lines.length <= 3}>
      <summary>{summary}</summary>
      <ul>
        {lines.map((line, i) => (
          <li key={i}>{line}</li>
        ))}
      </ul>
    </details>
  );
}

export const Skips = ({ skipped = [] }: { skipped?: readonly Skipped[] }) => (
  <Remarks
    summary={`${skipped.length} left out`}
    lines={skipped.map(({ work, reason }) => `${work}: ${inPageWords(reason)}`)}
  />
);

export function Slot(props: SlotProps & { chip?: ComponentChildren; children: ComponentChildren }) {
  const { box, given, offers, faulty, onChange } = props;
  const remove = () => onChange(step({ [box.field]: undefined }, `Removed ${nameOf(given!)}.`));
  return (
    <section
      class={`slot${given ? " filled" : ""}${faulty ? " faulty" : ""}`}
      aria-label={box.title}
      data-field={box.field}
      tabIndex={-1}
    >
      <div class="heading-row">
        <h2 class="song-name">
          {props.chip}
          {box.title}
        </h2>
        {given && (
          <button type="button" class="link-button removes" onClick={remove}>
            Remove
          </button>
        )}
      </div>
      {props.children}
      {!given && offers.length > 0 && (
        <div class="controls">
          {offers.map(([offered, from]) => (
            <button
              key={offered}
              type="button"
              class="link-button"
              onClick={() => onChange(put(offered, box))}
            >
              Use {nameOf(offered)}
              {from && ` from ${from}`}
            </button>
          ))}
        </div>
      )}
    </section>
  );
}

/** `catalogue` has the SOURCEs that the server was started with. */
export function SetSlot({ catalogue, ...props }: SlotProps & { catalogue: readonly string[] }) {
  const { box, given, onFiles } = props;
  const { files = [], leftOut = [] } = given ?? {};
  const isServed = given ? !files.length : box.needed === "served" && catalogue.length > 0;
  return (
    <Slot {...props}>
      {files.length ? (
        <p>
          <bdi>{nameOf(given!)}</bdi> <span class="quiet">{plural(files.length, "file")}</span>
        </p>
      ) : (
        <p class="quiet">
          {isServed
            ? `Using ${catalogue.join(", ")}. Drop a folder, an archive or a table here to use that instead.`
            : box.hint}
        </p>
      )}
      <Remarks
        summary={`${plural(leftOut.length, "picture or film", "pictures or films")} left out`}
        lines={leftOut}
      />
      <div class="controls">
        <PickButton kind="folder" onFiles={onFiles}>
          Choose a folder
        </PickButton>
        <PickButton kind="files" onFiles={onFiles}>
          Choose a zip or files
        </PickButton>
      </div>
    </Slot>
  );
}
