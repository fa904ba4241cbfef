// WebGPU through Dawn, the optional `webgpu` package.
import { InputError } from "../base/errors.ts";
import { type GpuDevice, streamline } from "./gpu-work.ts";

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
    streamline(device);
    watched.set(device, () => fault);
  }
  return watched.get(device)!;
}
