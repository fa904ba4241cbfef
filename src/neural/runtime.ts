// The only module that loads jax-js. The library looks for a browser's globals while it loads, so
// `jax` and `np` are bound by `startRuntime`, and must not be touched before it has finished.
//
// Every call of the library consumes its arguments: pass `x.ref` to keep `x`.
import { resolveObjectURL } from "node:buffer";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type * as Jax from "@jax-js/jax";
import { InputError } from "../base/errors.ts";
import { findGpu, watchGpu } from "./gpu.ts";
import { type HostTensor, type HostTensors, mapValues } from "./tensor.ts";

export type Tensor = Jax.Array;
export type Tensors = Record<string, Tensor>;

export let jax: typeof Jax;
export let np: typeof Jax.numpy;

export interface RuntimeOptions {
  /** `auto` takes a hardware GPU where there is one; `gpu` also accepts an emulated one. */
  readonly device?: "auto" | "cpu" | "gpu";
  /** Default: all cores. */
  readonly threads?: number;
}

export interface Device {
  readonly kind: "cpu" | "gpu";
  /** Such as "2 CPU threads". */
  readonly name: string;
  /** The largest single tensor. */
  readonly bufferBytes: number;
  /** All tensors together, where that is known. */
  readonly memoryBytes?: number;
}

const WASM_HEAP_BYTES = 2 ** 32;

let loading: Promise<number> | undefined;
let gpuFault: () => string | undefined = () => undefined;

/** Chooses the device for the tensors made from now on. A process keeps its first thread count. */
export async function startRuntime(options: RuntimeOptions = {}): Promise<Device> {
  const { device = "auto", threads: wanted = availableParallelism() } = options;
  loading ??= load(wanted);
  const threads = await loading;
  const gpu = device === "cpu" ? undefined : await findGpu(device === "gpu");
  if (gpu) {
    if (!(await jax.init("webgpu")).includes("webgpu")) {
      throw new InputError(`${gpu.name} could not be started; use --device cpu`);
    }
    jax.defaultDevice("webgpu");
    gpuFault = watchGpu(jax.getWebGPUDevice());
    return { kind: "gpu", ...gpu };
  }
  jax.defaultDevice("wasm");
  const memoryBytes = Math.min(WASM_HEAP_BYTES, process.constrainedMemory() || Infinity);
  const name = threads === 1 ? "1 CPU thread" : `${threads} CPU threads`;
  return { kind: "cpu", name, bufferBytes: WASM_HEAP_BYTES / 2, memoryBytes };
}

async function load(threads: number): Promise<number> {
  if (threads > 1) {
    const globals = globalThis as { navigator?: object; Worker?: unknown };
    globals.Worker = WebWorker;
    globals.navigator ??= { userAgent: "node" };
    Object.defineProperty(globals.navigator, "hardwareConcurrency", { value: threads });
  }
  jax = await import("@jax-js/jax");
  np = jax.numpy;
  return threads;
}

/** As much of a browser's `Worker` as the library uses. It keeps the process alive only when busy. */
class WebWorker {
  onmessage?: (event: { data: unknown }) => void;
  readonly #thread: Promise<Worker>;

  constructor(url: string) {
    const prelude = `
      const { parentPort } = require("node:worker_threads");
      const self = {};
      const postMessage = (data) => parentPort.postMessage(data);
      parentPort.on("message", (data) => self.onmessage({ data }));`;
    this.#thread = resolveObjectURL(url)!
      .text()
      .then((source) => {
        const thread = new Worker(prelude + source, { eval: true, execArgv: [] });
        return thread.on("message", (data) => {
          thread.unref();
          this.onmessage?.({ data });
        });
      });
  }

  async postMessage(message: unknown): Promise<void> {
    const thread = await this.#thread;
    thread.ref();
    thread.postMessage(message);
  }
}

export const toDevice = ({ shape, data }: HostTensor): Tensor =>
  np.array(data, { shape: [...shape], dtype: data instanceof Int32Array ? np.int32 : np.float32 });

/** Runs whatever the tensor waits for, and consumes it. */
export async function toHost(tensor: Tensor): Promise<HostTensor> {
  const { shape } = tensor;
  const data = (await tensor.data()) as HostTensor["data"];
  const fault = gpuFault();
  if (fault) throw new InputError(`the GPU failed: ${fault}`);
  return { shape, data };
}

export const allToDevice = (tensors: HostTensors): Tensors => mapValues(tensors, toDevice);

/** Copies tensors, and leaves them on the device too. */
export async function allToHost(tensors: Tensors): Promise<HostTensors> {
  const copies: HostTensors = {};
  for (const [name, tensor] of Object.entries(tensors)) copies[name] = await toHost(tensor.ref);
  return copies;
}
