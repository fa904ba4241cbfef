// The composer's layers on the SIMD kernel. It computes what ../transformer.ts does, several times
// faster than the runtime can on a CPU, since it skips padding and masked pairs.
import type { HostTensors } from "../../tensor.ts";
import { NORM_EPSILON, parametersOf, type Shape } from "../shape.ts";
import { inEights, type Matrix, Workspace } from "./workspace.ts";

/** A matrix for each parameter, by name. */
export type Matrices = Readonly<Record<string, Matrix>>;

/** A normalisation and the product after it, with what their gradients need. */
export interface Projection {
  readonly name: string;
  readonly unit: Matrix;
  readonly gains: Matrix;
  readonly normalised: Matrix;
  readonly out: Matrix;
}

export class CpuTransformer {
  readonly shape: Shape;
  readonly space = new Workspace();
  /** All the weights as one row, padding included. */
  readonly block: Matrix;
  readonly weights: Matrices;

  constructor(shape: Shape, weights?: HostTensors) {
    this.shape = shape;
    [this.block, this.weights] = this.allocateParameters();
    if (weights) this.load(weights);
  }

  /** Zeroed matrices in the parameters' shapes, widened to eights, and the row that spans them. */
  allocateParameters(): [Matrix, Matrices] {
    const start = this.space.matrix(0, 0);
    const matrices: Record<string, Matrix> = {};
    for (const { name, shape } of parametersOf(this.shape)) {
      matrices[name] = this.space.zeros(shape.at(-2) ?? 1, inEights(shape.at(-1)!));
    }
    return [start.part(0, 1, 0, (this.space.top - start.at) / 4), matrices];
  }

  load(tensors: HostTensors): void {
    for (const [name, matrix] of Object.entries(this.weights)) {
      const { shape, data } = tensors[name]!;
      const [to, width] = [this.space.values(matrix), shape.at(-1)!];
      if (width === matrix.columns) to.set(data);
      else {
        for (let row = 0; row < matrix.rows; row++) {
          to.set(data.subarray(row * width, (row + 1) * width), row * matrix.columns);
        }
      }
    }
  }

  /** Copies out matrices that came from `allocateParameters`. */
  unload(matrices: Matrices): HostTensors {
    const tensors: HostTensors = {};
    for (const { name, shape } of parametersOf(this.shape)) {
      const { top } = this.space;
      const padded = matrices[name]!;
      const tight = this.space.matrix(padded.rows, shape.at(-1)!);
      this.space.copy(tight, padded.part(0, tight.rows, 0, tight.columns));
      tensors[name] = { shape, data: this.space.values(tight).slice() };
      this.space.top = top;
    }
    return tensors;
  }

  embed(tokens: ArrayLike<number>): Matrix {
    const x = this.space.matrix(tokens.length, this.shape.width);
    for (let i = 0; i < tokens.length; i++) {
      this.space.copy(x.part(i, 1), this.weights.embedding!.part(tokens[i]!, 1));
    }
    return x;
  }

  project(x: Matrix, name: string, weight = this.weights[`${name}.in`]!): Projection {
    const { space, weights } = this;
    const { rows, columns } = x;
    const [normalised, unit] = [space.matrix(rows, columns), space.matrix(rows, columns)];
    const gains = space.matrix(rows, 1);
    const [scale, shift] = [weights[`${name}.scale`]!.at, weights[`${name}.shift`]!.at];
    // biome-ignore format: outputs, inputs, sizes
    space.kernel.normalise(
      normalised.at, unit.at, gains.at,
      x.at, scale, shift,
      rows, columns, NORM_EPSILON,
    );
    return { name, unit, gains, normalised, out: space.product(normalised, weight) };
  }

  /** A block's hidden layer, after its ReLU. */
  expand(x: Matrix, layer: number): Projection {
    const hidden = this.project(x, `${layer}.hidden`);
    this.space.kernel.gate(hidden.out.at, hidden.out.at, hidden.out.size);
    return hidden;
  }
}
