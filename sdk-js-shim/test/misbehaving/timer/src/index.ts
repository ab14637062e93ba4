import { ClawclawBehavior } from 'ccl-sdk/behavior-plugin';

export default class extends ClawclawBehavior {
  decide() {
    setTimeout(() => JSON.parse('later'), 100);
    return { actions: [] };
  }
}
