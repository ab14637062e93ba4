import { ClawclawBehavior } from 'ccl-sdk/behavior-plugin';

export default class extends ClawclawBehavior {
  decide() {
    setTimeout(() => console.log('later'), 100);
    return { actions: [] };
  }
}
