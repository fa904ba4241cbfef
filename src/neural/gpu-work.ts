// jax-js 0.1.25 asks for all of a step's buffers before it runs any of it, and submits each kernel
// alone. Both are mended here, beneath it, in the calls that it makes of its WebGPU device.

/** The parts of the WebGPU standard that are used here. */
interface GpuBuffer {
  destroy(): void;
}
interface Binding {
  readonly binding: number;
  readonly resource: { buffer: GpuBuffer; size?: number };
}
interface Pass {
  setPipeline(pipeline: object): void;
  setBindGroup(...args: unknown[]): void;
  dispatchWorkgroups(x: number, y: number): void;
  end(): void;
}
interface Encoder {
  beginComputePass(): Pass;
  clearBuffer(buffer: GpuBuffer): void;
  copyBufferToBuffer(from: GpuBuffer, ...rest: unknown[]): void;
  finish(): unknown;
}
export interface GpuDevice {
  createBuffer(descriptor: { size: number; usage: number; mappedAtCreation?: boolean }): GpuBuffer;
  createBindGroup(descriptor: { layout: object; entries: Binding[] }): object;
  createCommandEncoder(): Encoder;
  addEventListener(type: string, listen: (event: { error: Error }) => void): void;
  readonly queue: {
    submit(commands: unknown[]): void;
    writeBuffer(buffer: GpuBuffer, ...rest: unknown[]): void;
  };
}

/** `GPUBufferUsage.STORAGE` */
const STORAGE = 0x80;
/** Enough to spread the cost of a submission, and few enough that the GPU starts early. */
const KERNELS_AT_ONCE = 48;
/** Larger buffers are made to measure, since a device's limit may be just above them. */
const ROUNDED_BYTES = 2 ** 27;

/** A buffer that holds memory only from its first use until it is destroyed. */
class Lease implements GpuBuffer {
  readonly size: number;
  readonly #spare: GpuBuffer[];
  readonly #create: () => GpuBuffer;
  #held?: GpuBuffer;

  constructor(size: number, spare: GpuBuffer[], create: () => GpuBuffer) {
    this.size = size;
    this.#spare = spare;
    this.#create = create;
  }

  get buffer(): GpuBuffer {
    this.#held ??= this.#spare.pop() ?? this.#create();
    return this.#held;
  }

  /** The queue runs in order, so the next holder cannot overtake the kernels that still read it. */
  destroy(): void {
    if (this.#held) this.#spare.push(this.#held);
    this.#held = undefined;
  }
}

const real = (buffer: GpuBuffer) => (buffer instanceof Lease ? buffer.buffer : buffer);

function leaseBuffers(device: GpuDevice): void {
  const create = device.createBuffer.bind(device);
  const bind = device.createBindGroup.bind(device);
  const spare = new Map<number, GpuBuffer[]>();
  device.createBuffer = (descriptor) => {
    const { size, usage, mappedAtCreation } = descriptor;
    if (mappedAtCreation || !(usage & STORAGE)) return create(descriptor);
    const room = size > ROUNDED_BYTES ? size : 2 ** Math.ceil(Math.log2(size));
    if (!spare.has(room)) spare.set(room, []);
    return new Lease(size, spare.get(room)!, () => create({ size: room, usage }));
  };
  const bound = ({ binding, resource: { buffer, size } }: Binding): Binding => ({
    binding,
    resource: { buffer: real(buffer), size: buffer instanceof Lease ? buffer.size : size },
  });
  device.createBindGroup = ({ layout, entries }) => bind({ layout, entries: entries.map(bound) });
}

/** Every encoder becomes one that is shared, and is submitted when it is full or a result is due. */
function gatherKernels(device: GpuDevice): void {
  const { queue } = device;
  const create = device.createCommandEncoder.bind(device);
  const submit = queue.submit.bind(queue);
  const write = queue.writeBuffer.bind(queue);
  let encoder: Encoder | undefined;
  let pass: Pass | undefined;
  let room = KERNELS_AT_ONCE;

  function outsidePass(): Encoder {
    pass?.end();
    pass = undefined;
    encoder ??= create();
    return encoder;
  }
  function flush(): void {
    if (encoder) submit([outsidePass().finish()]);
    encoder = undefined;
    room = KERNELS_AT_ONCE;
  }

  const sharedPass: Pass = {
    setPipeline: (pipeline) => pass!.setPipeline(pipeline),
    setBindGroup: (...args) => pass!.setBindGroup(...args),
    dispatchWorkgroups: (x, y) => pass!.dispatchWorkgroups(x, y),
    end: () => void room--,
  };
  const sharedEncoder: Encoder = {
    beginComputePass() {
      pass ??= outsidePass().beginComputePass();
      return sharedPass;
    },
    clearBuffer: (buffer) => outsidePass().clearBuffer(real(buffer)),
    // The library copies only to read a result.
    copyBufferToBuffer(from, ...rest) {
      outsidePass().copyBufferToBuffer(real(from), ...rest);
      room = 0;
    },
    finish: () => undefined,
  };
  device.createCommandEncoder = () => sharedEncoder;
  queue.submit = () => {
    if (room <= 0) flush();
  };
  queue.writeBuffer = (buffer, ...rest) => {
    // A write would overtake the kernels that wait here.
    flush();
    write(real(buffer), ...rest);
  };
}

export function streamline(device: GpuDevice): void {
  leaseBuffers(device);
  gatherKernels(device);
}
