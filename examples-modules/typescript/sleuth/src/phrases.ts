// The player's words. Each is one that `readClaims` reads as it is meant.

import type { Seat } from 'ccl-sdk/behavior-plugin';

const en = {
  sawKill: (killer: Seat, victim: Seat) => `I saw seat ${killer} kill seat ${victim}!`,
  nearBody: (seat: Seat) => `I saw seat ${seat} near the body.`,
  clear: (seat: Seat) => `Seat ${seat} is clear.`,
  lying: (seat: Seat) => `Seat ${seat} is lying.`,
  suspect: (seat: Seat) => `I suspect seat ${seat}.`,
  vote: (seat: Seat) => `I vote for seat ${seat}.`,
  ownUp: (victim: Seat) => `I killed seat ${victim}, and I had cause.`,
  wasThere: 'I was near the body.',
  nothing: 'I saw nothing odd.',
};

const zh: typeof en = {
  sawKill: (killer, victim) => `我看到${killer}号杀了${victim}号！`,
  nearBody: (seat) => `我看到${seat}号在尸体旁边。`,
  clear: (seat) => `${seat}号是清白的。`,
  lying: (seat) => `${seat}号在撒谎。`,
  suspect: (seat) => `我怀疑${seat}号。`,
  vote: (seat) => `我投${seat}号。`,
  ownUp: (victim) => `我杀了${victim}号，事出有因。`,
  wasThere: '我刚才在尸体旁边。',
  nothing: '我没发现异常。',
};

export const PHRASES = { en, zh };
