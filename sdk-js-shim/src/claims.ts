import type { Open, Seat } from './state.ts';

/**
 * What a claim says. Every kind but `question` and `hearsay` is the speaker's own, affirmed statement.
 * A later ccl may add kinds, so ignore one that you do not know.
 */
export type ClaimKind = Open<
  | 'killed'
  | 'near_body'
  | 'with'
  | 'not_with'
  | 'in_room'
  | 'not_in_room'
  | 'innocent'
  | 'suspect'
  | 'lying'
  | 'votes_for'
  | 'skips'
  | 'role'
  | 'question'
  | 'hearsay'
>;

/** One thing that a speech says of one seat. It is what was said, which need not be true. */
export interface Claim {
  readonly kind: ClaimKind;
  readonly about: Seat;
  /** The victim or the companion. When the speaker was one of two together, this is the speaker. */
  readonly other: Seat | null;
  /** A room's id. */
  readonly room: string | null;
  /** A role's id, or a faction. */
  readonly role: string | null;
  /** Whether the speaker says that they saw it themselves. */
  readonly witnessed: boolean;
  /** The kind that a question asks for, or that hearsay passes on. */
  readonly topic: ClaimKind | null;
  /** Who is said to have said it, in hearsay. */
  readonly source: Seat | null;
  /** The words that it was read from. */
  readonly quote: string;
}
