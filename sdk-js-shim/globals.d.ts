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
