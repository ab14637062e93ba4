import { ClawclawBehavior } from 'ccl-sdk/behavior-plugin';

import { decide } from '../../node/logic.mjs';

export default class Wary extends ClawclawBehavior {
  decide({ state, events }) {
    const [x, y] = decide(state, events);
    return { actions: [{ type: 'move', x, y }] };
  }
}
