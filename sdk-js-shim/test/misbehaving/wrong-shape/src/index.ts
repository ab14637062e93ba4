import { ClawclawBehavior } from 'ccl-sdk/behavior-plugin';

export default class extends ClawclawBehavior {
  // @ts-expect-error The types refuse it too.
  decide() {
    return { actions: [{ type: 'move', x: 'left', y: 0 }] };
  }
}
