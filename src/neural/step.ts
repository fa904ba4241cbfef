// A network's weights and optimiser on the device, and one step of training them.
import { type AdamSettings, type AdamState, adam } from "./adam.ts";
import type { Parameter, Pass } from "./layers.ts";
import {
  allToDevice,
  allToHost,
  jax,
  type Tensor,
  type Tensors,
  toDevice,
  toHost,
} from "./runtime.ts";
import { type HostTensors, mapValues, sizeOf } from "./tensor.ts";

export interface Objective {
  readonly parameters: readonly Parameter[];
  /** The mean loss of a batch. It is traced once for each shape of batch. */
  loss(batch: Tensors, pass: Pass): Tensor;
  /** A quicker way to the same loss and its gradient, if there is one. The weights are lent. */
  gradients?(
    batch: HostTensors,
    weights: Tensors,
  ): Promise<{ loss: number; gradients: HostTensors }>;
}

/** Compiles the loss, its gradient and the new running statistics. It consumes its arguments. */
export function differentiate(objective: Pick<Objective, "loss">) {
  return jax.jit((fitted: Tensors, running: Tensors, batch: Tensors) => {
    const lossOf = (weights: Tensors): [Tensor, Tensors] => {
      const statistics: Tensors = {};
      const loss = objective.loss(batch, { weights: { ...weights, ...running }, statistics });
      return [loss, statistics];
    };
    const [[loss, statistics], gradients] = jax.valueAndGrad(lossOf, { hasAux: true })(fitted);
    return { loss, statistics, gradients };
  });
}

export class Learner {
  #state: AdamState = { weights: {}, first: {}, second: {} };
  #statistics: Tensors = {};
  readonly #objective: Objective;
  readonly #differentiate: ReturnType<typeof differentiate>;
  readonly #update: ReturnType<typeof adam>;
  /** The mean of `count` gradients, from the mean of those before the last. */
  readonly #average = jax.jit(
    (mean: Tensors, last: Tensors, count: number) =>
      mapValues(mean, (each, name) => each.ref.add(last[name]!.sub(each).mul(1 / count))),
    { staticArgnums: [2] },
  );

  /** `saved` holds the weights, and Adam's moments too if it came from `save`. */
  constructor(
    objective: Objective,
    settings: AdamSettings & { steps: number },
    saved: HostTensors,
  ) {
    for (const { name, shape, statistic } of objective.parameters) {
      (statistic ? this.#statistics : this.#state.weights)[name] = toDevice(saved[name]!);
      for (const moment of statistic ? [] : (["first", "second"] as const)) {
        this.#state[moment][name] = toDevice(
          saved[`${moment}:${name}`] ?? { shape, data: new Float32Array(sizeOf(shape)) },
        );
      }
    }
    this.#objective = objective;
    this.#differentiate = differentiate(objective);
    this.#update = adam(settings, settings.steps);
  }

  /** Lent until the next step: use them as `.ref`. */
  get weights(): Tensors {
    return { ...this.#state.weights, ...this.#statistics };
  }

  /** Updates the weights by the mean gradient of the batches, and gives their mean loss. */
  async step(batches: readonly HostTensors[], step: number): Promise<number> {
    let mean: Tensors | undefined;
    let total = 0;
    for (const [i, batch] of batches.entries()) {
      const { loss, gradients } = await this.#gradients(batch);
      total += loss;
      mean = mean ? this.#average(mean, gradients, i + 1) : gradients;
    }
    this.#state = this.#update(this.#state, mean!, step);
    await Object.values(this.#state.weights)[0]!.blockUntilReady();
    return total / batches.length;
  }

  async #gradients(batch: HostTensors): Promise<{ loss: number; gradients: Tensors }> {
    const own = await this.#objective.gradients?.(batch, this.weights);
    if (own) return { loss: own.loss, gradients: allToDevice(own.gradients) };
    const { loss, statistics, gradients } = this.#differentiate(
      jax.tree.ref(this.#state.weights),
      this.#statistics,
      allToDevice(batch),
    );
    this.#statistics = statistics;
    // Reading one output runs the whole compiled call, and frees its intermediate values.
    return { loss: (await toHost(loss)).data[0]!, gradients };
  }

  async save(): Promise<HostTensors> {
    const tensors = this.weights;
    for (const moment of ["first", "second"] as const) {
      for (const [name, tensor] of Object.entries(this.#state[moment])) {
        tensors[`${moment}:${name}`] = tensor;
      }
    }
    return allToHost(tensors);
  }

  dispose(): void {
    jax.tree.dispose([this.#state, this.#statistics]);
  }
}
