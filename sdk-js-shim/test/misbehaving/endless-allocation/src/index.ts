import { ClawclawBehavior } from 'ccl-sdk/behavior-plugin';

export default class extends ClawclawBehavior {
  decide(): never {
    const hoard: ArrayBuffer[] = [];
    for (;;) {
      try {
        hoard.push(new ArrayBuffer(1 << 20));
      } catch {
        console.log('caught the fault');
      }
    }
  }
}
