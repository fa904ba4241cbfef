// The safetensors format: the header's length in 8 bytes, a JSON header, then the tensors' bytes.
// Files are read and written a tensor at a time, since a checkpoint can outgrow one buffer.
import { createHash } from "node:crypto";
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { InputError } from "../base/errors.ts";
import { naming } from "../files/disk-errors.ts";
import { writeWhole } from "../files/write.ts";
import { type HostTensors, sizeOf } from "./tensor.ts";

/** Raised whenever a file's tensors or settings change their meaning. */
const FORMAT_VERSION = "2";
/** Format 2 only adds forms of the Siamese network. */
const FORMATS_READ = ["1", FORMAT_VERSION];
const MAX_HEADER_BYTES = 100_000_000;
const MAX_READ_BYTES = 2 ** 30;

export interface TensorFile<About> {
  /** What it holds, such as "siamese model". */
  readonly kind: string;
  /** Settings and history, as JSON. */
  readonly about: About;
  readonly tensors: HostTensors;
}

interface Header {
  readonly metadata: Record<string, string | undefined>;
  readonly entries: [string, { dtype: string; shape: number[]; data_offsets: [number, number] }][];
  /** Where the tensors' bytes begin. */
  readonly start: number;
}

const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView) =>
  new Uint8Array(buffer, byteOffset, byteLength);

function checksum(about: string, tensors: HostTensors): string {
  const hash = createHash("sha256").update(about);
  for (const [name, { shape, data }] of Object.entries(tensors)) {
    hash.update(`${name}${shape}`).update(bytesOf(data));
  }
  return hash.digest("hex");
}

export function writeTensorFile(path: string, { kind, about, tensors }: TensorFile<unknown>): void {
  const json = JSON.stringify(about);
  const header: Record<string, unknown> = {
    __metadata__: {
      reprise: kind,
      version: FORMAT_VERSION,
      about: json,
      sha256: checksum(json, tensors),
    },
  };
  let offset = 0;
  for (const [name, { shape, data }] of Object.entries(tensors)) {
    const dtype = data instanceof Int32Array ? "I32" : "F32";
    header[name] = { dtype, shape, data_offsets: [offset, offset + data.byteLength] };
    offset += data.byteLength;
  }
  const text = JSON.stringify(header);
  const head = Buffer.alloc(8 + 8 * Math.ceil(Buffer.byteLength(text) / 8), " ");
  head.writeBigUInt64LE(BigInt(head.length - 8));
  head.write(text, 8);
  writeWhole(path, [head, ...Object.values(tensors).map(({ data }) => bytesOf(data))]);
}

/** Reads a file of that `kind`, and refuses any other or a damaged one by name. */
export function readTensorFile<About>(
  path: string,
  kind: string,
): TensorFile<About> & { sha256: string } {
  return naming(path, () => {
    const file = openSync(path, "r");
    try {
      const { size } = fstatSync(file);
      const { metadata, entries, start } = readHeader(file, size);
      checkKind(metadata, kind);
      const tensors: HostTensors = {};
      for (const [name, entry] of entries) {
        const [from, to] = Array.isArray(entry?.data_offsets) ? entry.data_offsets : [-1, -1];
        const whole = [from, to].every((at) => Number.isInteger(at) && at >= 0 && at % 4 === 0);
        if (!whole || !Array.isArray(entry.shape) || to - from !== 4 * sizeOf(entry.shape)) {
          throw new InputError("it is damaged: its header contradicts itself");
        }
        if (start + to > size) throw new InputError("it is damaged: it ends early");
        const data = new (entry.dtype === "I32" ? Int32Array : Float32Array)(sizeOf(entry.shape));
        readInto(bytesOf(data), file, start + from);
        tensors[name] = { shape: entry.shape, data };
      }
      const sha256 = checksum(String(metadata.about), tensors);
      if (sha256 !== metadata.sha256) throw new InputError("it is damaged: its checksum is wrong");
      return { kind, about: JSON.parse(metadata.about!), tensors, sha256 };
    } finally {
      closeSync(file);
    }
  });
}

function checkKind({ reprise, version }: Header["metadata"], kind: string): void {
  if (!reprise) throw new InputError(`it holds another program's weights, not a ${kind}`);
  if (reprise !== kind) throw new InputError(`it is a ${reprise}, not a ${kind}`);
  if (!FORMATS_READ.includes(String(version))) {
    throw new InputError(
      `it has format ${version}, and this release reads ${FORMATS_READ.join(" and ")}`,
    );
  }
}

function readHeader(file: number, size: number): Header {
  const opening = readInto(Buffer.alloc(9), file, 0);
  const length = Number(opening.readBigUInt64LE());
  if (opening.toString("latin1", 8) !== "{" || length > MAX_HEADER_BYTES) {
    throw new InputError("it is not a safetensors file");
  }
  if (8 + length > size) throw new InputError("it is damaged: it ends early");
  const text = readInto(Buffer.alloc(length), file, 8).toString();
  try {
    const { __metadata__: metadata, ...entries } = JSON.parse(text);
    return { metadata: metadata ?? {}, entries: Object.entries(entries), start: 8 + length };
  } catch {
    throw new InputError("it is damaged: its header is not JSON");
  }
}

function readInto<Bytes extends Uint8Array>(bytes: Bytes, file: number, position: number): Bytes {
  for (let done = 0, got = 1; got > 0 && done < bytes.length; done += got) {
    const length = Math.min(bytes.length - done, MAX_READ_BYTES);
    got = readSync(file, bytes, done, length, position + done);
  }
  return bytes;
}
