// What a record keeps of a recording, so that its sound is analysed once.
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { packPeaks, unpackPeaks } from "../music/peaks.ts";
import type { Recording, Texture } from "../music/recording.ts";
import type { ColumnWriter } from "./columns.ts";

type DeflatedAt = [bytes: number, offset: number];

/** A change to these fields is a change of the catalogue's format. */
export interface StoredRecording extends Record<Exclude<keyof Recording, "peaks">, unknown> {
  readonly container: string;
  readonly seconds: number;
  readonly digest: string | undefined;
  readonly texture: Texture;
  readonly tuning: number;
  readonly cents: DeflatedAt;
  readonly attacks: DeflatedAt;
  readonly map: DeflatedAt;
  /** See `packPeaks`. */
  readonly peaks?: DeflatedAt;
}

export function packRecording(recording: Recording, columns: ColumnWriter): StoredRecording {
  const { container, seconds, texture, tuning, cents, attacks, map, peaks } = recording;
  const deflated = (values: Uint8Array | Uint16Array | Uint32Array): DeflatedAt => {
    const bytes = deflateRawSync(values);
    return [bytes.length, columns.bytes(bytes)];
  };
  return {
    container,
    seconds,
    digest: recording.digest,
    texture,
    tuning,
    cents: deflated(cents),
    attacks: deflated(attacks),
    map: deflated(map),
    peaks: peaks && deflated(packPeaks(peaks)),
  };
}

export function unpackRecording(stored: StoredRecording, columns: Uint8Array): Recording {
  const inflated = ([bytes, offset]: DeflatedAt) =>
    new Uint8Array(inflateRawSync(columns.subarray(offset, offset + bytes)));
  return {
    ...stored,
    cents: new Uint16Array(inflated(stored.cents).buffer),
    attacks: inflated(stored.attacks),
    map: inflated(stored.map),
    peaks: stored.peaks && unpackPeaks(new Uint32Array(inflated(stored.peaks).buffer)),
  };
}
