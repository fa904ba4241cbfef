/** Compiles an embedded kernel on first use. Each call of the result gives it a fresh memory. */
export function kernelFactory<Exports>(
  base64: string,
): () => Exports & { memory: WebAssembly.Memory } {
  let module: WebAssembly.Module | undefined;
  return () => {
    module ??= new WebAssembly.Module(decodeBase64(base64));
    return new WebAssembly.Instance(module).exports as Exports & { memory: WebAssembly.Memory };
  };
}

export function decodeBase64(base64: string): Uint8Array<ArrayBuffer> {
  // Node 20's `atob` and a loop take milliseconds over the matcher's tables.
  if (globalThis.Buffer) return new Uint8Array(Buffer.from(base64, "base64"));
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

const PAGE_BYTES = 65_536;

/** Grows a kernel's memory to at least `bytes`. Views made before growth become empty. */
export function reserve(memory: WebAssembly.Memory, bytes: number): void {
  const missing = bytes - memory.buffer.byteLength;
  if (missing > 0) memory.grow(Math.ceil(missing / PAGE_BYTES));
}

/** Arrays of these lengths from the start of a kernel's memory. An array's `byteOffset` points to it. */
export function arraysIn<Name extends string>(
  memory: WebAssembly.Memory,
  lengths: Record<Name, number>,
): Record<Name, Float32Array> {
  const bytesOf = (length: number) => 16 * Math.ceil(length / 4);
  const entries = Object.entries<number>(lengths);
  reserve(
    memory,
    entries.reduce((sum, [, length]) => sum + bytesOf(length), 0),
  );
  let end = 0;
  const arrays = entries.map(([name, length]) => {
    end += bytesOf(length);
    return [name, new Float32Array(memory.buffer, end - bytesOf(length), length)];
  });
  return Object.fromEntries(arrays);
}
