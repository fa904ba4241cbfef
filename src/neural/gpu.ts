// WebGPU through Dawn, the optional `webgpu` package.
import { InputError } from "../music/errors.ts";

interface Gpu {
  readonly name: string;
  readonly bufferBytes: number;
}

/** The parts of the WebGPU standard that are used here. */
interface Dawn {
  globals: object;
  create(flags: string[]): {
    requestAdapter(options: object): Promise<{
      info: { device: string; description: string; isFallbackAdapter: boolean };
      limits: { maxStorageBufferBindingSize: number };
    } | null>;
  };
}
interface GpuBuffer {
  destroy(): void;
}
interface GpuDevice {
  createBuffer(descriptor: { size: number; usage: number; mappedAtCreation?: boolean }): GpuBuffer;
  addEventListener(type: string, listen: (event: { error: Error }) => void): void;
}

/** jax-js reuses buffers up to this size itself, and makes each larger one afresh. */
const POOLED_BYTES = 64 * 2 ** 20;
/** `GPUBufferUsage.STORAGE` */
const STORAGE = 0x80;
const PACKAGE: string = "webgpu";

/** Makes the GPU visible to jax-js. Unless it is `required`, a missing or emulated one is no fault. */
export async function findGpu(required: boolean): Promise<Gpu | undefined> {
  const dawn: Dawn | undefined = await import(PACKAGE).catch((error: NodeJS.ErrnoException) => {
    if (!required) return undefined;
    throw new InputError(
      error.code === "ERR_MODULE_NOT_FOUND"
        ? "a GPU needs the webgpu package: run npm install webgpu@0.6.2"
        : `the webgpu package does not load: ${error.message}`,
    );
  });
  if (!dawn) return undefined;
  const globals = globalThis as { navigator?: { userAgent: string; gpu?: unknown } };
  const gpu = (globals.navigator?.gpu ?? dawn.create([])) as ReturnType<Dawn["create"]>;
  const adapter = await gpu.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter && required) throw new InputError("WebGPU finds no GPU on this machine");
  if (!adapter || (adapter.info.isFallbackAdapter && !required)) return undefined;
  Object.assign(globalThis, dawn.globals);
  globals.navigator ??= { userAgent: "node" };
  globals.navigator.gpu = gpu;
  return {
    name: `the GPU ${adapter.info.device || adapter.info.description}`,
    bufferBytes: Math.min(adapter.limits.maxStorageBufferBindingSize, 2 ** 31 - 1),
  };
}

const watched = new WeakMap<object, () => string | undefined>();

/** Gives the device's first error, which jax-js would only log while it went on with zeros. */
export function watchGpu(device: GpuDevice): () => string | undefined {
  if (!watched.has(device)) {
    let fault: string | undefined;
    device.addEventListener("uncapturederror", ({ error }) => {
      fault ??= error.message;
    });
    poolLargeBuffers(device);
    watched.set(device, () => fault);
  }
  return watched.get(device)!;
}

/** A step needs the same large buffers as the last, and making them costs more than using them. */
function poolLargeBuffers(device: GpuDevice): void {
  const create = device.createBuffer.bind(device);
  const spare = new Map<number, GpuBuffer[]>();
  device.createBuffer = (descriptor) => {
    const { size, usage, mappedAtCreation } = descriptor;
    if (size <= POOLED_BYTES || mappedAtCreation || !(usage & STORAGE)) return create(descriptor);
    const pool = spare.get(size) ?? [];
    spare.set(size, pool);
    const buffer = pool.pop() ?? create(descriptor);
    buffer.destroy = () => pool.push(buffer);
    return buffer;
  };
}
