// What a module has besides the language's own globals. For a project with neither DOM nor Node types.

/** Writes to the module's log, which `ccl module logs` shows. */
declare const console: Record<
  'log' | 'info' | 'debug' | 'warn' | 'error' | 'trace' | 'dir' | 'table',
  (...values: unknown[]) => void
> & { assert(condition: unknown, ...values: unknown[]): void };

/** Game time, in milliseconds. */
declare const performance: { readonly timeOrigin: 0; now(): number };

declare function atob(base64: string): string;
declare function btoa(bytes: string): string;

// Timers run on game time, and fire on the first frame at or after their time.
declare function setTimeout<Values extends unknown[]>(
  callback: (...values: Values) => void,
  ms?: number,
  ...values: Values
): number;
declare function setTimeout(callback: (value: void) => void, ms?: number): number;
declare function setInterval<Values extends unknown[]>(
  callback: (...values: Values) => void,
  ms?: number,
  ...values: Values
): number;
declare function clearTimeout(id: number | undefined): void;
declare function clearInterval(id: number | undefined): void;
declare function queueMicrotask(callback: () => void): void;

declare function structuredClone<Value>(value: Value, options?: { transfer?: ArrayBuffer[] }): Value;

declare class TextEncoder {
  readonly encoding: 'utf-8';
  encode(text?: string): Uint8Array<ArrayBuffer>;
  encodeInto(text: string, target: Uint8Array): { read: number; written: number };
}

/** It reads only UTF-8. */
declare class TextDecoder {
  constructor(label?: string, options?: { fatal?: boolean; ignoreBOM?: boolean });
  readonly encoding: 'utf-8';
  readonly fatal: boolean;
  readonly ignoreBOM: boolean;
  decode(input?: ArrayBuffer | ArrayBufferView, options?: { stream?: boolean }): string;
}
