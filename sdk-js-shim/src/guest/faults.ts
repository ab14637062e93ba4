import { host } from './engine.ts';
import { inspect } from './inspect.ts';
import { placeOfError } from './places.ts';
import { wellFormed } from './values.ts';

/** Well inside what one call may hand over, so that a huge message does not turn into another fault. */
const MESSAGE_CHARS = 2000;

/** Ends the call. An author's `catch` cannot stop it. */
export function abort(cause: 'exception' | 'output', message: string, place: string | null): never {
  return host.abort(cause, wellFormed(message.slice(0, MESSAGE_CHARS)), place);
}

export function abortForThrow(thrown: unknown, otherwiseAt: string | null): never {
  let message = 'threw a value that cannot be shown';
  let place = otherwiseAt;
  try {
    place = placeOfError(thrown) ?? otherwiseAt;
    message = thrown instanceof Error ? String(thrown) : `threw ${inspect(thrown)}, which is not an Error`;
  } catch {
    // The value's own getters threw, and the first message says so.
  }
  return abort('exception', message, place);
}
