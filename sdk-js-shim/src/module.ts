import type { ReadApi } from './read-api.ts';

/** The inputs of the instance being made, so that they reach a constructor that calls a bare `super()`. */
export const starting: { inputs: unknown } = { inputs: {} };

/** What the three kinds share. An instance's fields last until it ends or faults. */
export abstract class ClawclawModule<Inputs> {
  /** They fit the manifest's `[inputs]`, with its defaults filled in. */
  readonly inputs: Inputs;

  constructor(inputs = starting.inputs as Inputs) {
    this.inputs = inputs;
  }

  /** Called once before the first frame, with more fuel than later calls have. */
  start?(api: ReadApi): void;
}
