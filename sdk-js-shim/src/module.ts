import type { ReadApi } from './read-api.ts';

/** The instance being made: the author's default export, and its inputs, so that they reach a bare `super()`. */
export const starting: { exported: unknown; inputs: unknown } = { exported: null, inputs: {} };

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
