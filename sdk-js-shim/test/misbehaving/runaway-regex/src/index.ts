import { ClawclawBehavior } from 'ccl-sdk/behavior-plugin';

export default class extends ClawclawBehavior {
  decide() {
    return { reason: String(/^(a+)+$/.test(`${'a'.repeat(64)}!`)) };
  }
}
