import type { Barlines } from "../base/run.ts";
import type { Metadata } from "../catalogue/collection.ts";
import type { Description } from "../catalogue/metadata.ts";
import type { StoredLabel } from "../catalogue/tables.ts";
import type { Versions } from "../catalogue/versions.ts";
import type { Member } from "../formats/archive.ts";

/** A file that may hold works. It is plain data, so any thread can load it. */
export interface Entry {
  /** Its path, beginning with the SOURCE as typed. */
  readonly id: string;
  /** Its real, absolute path; in an archive, that of the archive and then its own. */
  readonly file: string;
  /** The SOURCE that led to it. */
  readonly source: string;
  /** The user named this very file, so it is reported if it turns out not to be music. */
  named: boolean;
  /** The path of the `beat_midi.txt` beside it. */
  readonly beats?: string;
  /** Only these of its pieces, counted from 1, as `book.abc#3` asks. */
  pieces?: number[];
  readonly zipped?: { readonly archive: string; readonly member: Member; readonly beats?: Member };
  /** All that came through it, if it is a pipe. */
  readonly piped?: Uint8Array;
  /** It may hold many files or rows, by whose entries `withEntries` replaces it. */
  readonly container?: {
    /** Only what these ends of ids name, such as "/a.mid" or "#3". */
    only?: string[];
    readonly columns?: readonly string[];
    /** The `metadata` of each file or row, by the end of its id. */
    metadata?: Record<string, Entry["metadata"]>;
  };
  /** What a container held for it, with the texts of the `beat_midi.txt` and the style file beside it. */
  readonly unpacked?: {
    readonly bytes: Uint8Array;
    readonly beats?: string;
    readonly style?: string;
  };
  /** Why it cannot be read, if its container has shown that already. */
  readonly fault?: string;
  /** It is a container that gave some entries before its `fault`. */
  readonly partial?: true;
  /** Its path in the archive that holds it. */
  readonly member?: string;
  /** What its row says of it. */
  readonly described?: Metadata;
  /** What a sheet or a catalogue says, by the end of each work's id: "" or "#3". A catalogue's is of the music in its `record`. */
  metadata?: Record<string, (Description & { readonly record?: Uint8Array }) | undefined>;
  /** It is a saved catalogue, which `withEntries` replaces by `stored` entries. */
  readonly catalogue?: true;
  /** Of a catalogue: only the works and files that these ends of ids name. */
  only?: string[];
  /** Of a catalogue or a container: the files to leave out. */
  readonly without?: readonly string[];
  readonly stored?: Versions & {
    readonly sha256: string;
    readonly barlines: Barlines;
    readonly name?: string;
    readonly works: readonly (StoredLabel & { record: Uint8Array })[];
  };
}
