import { ClawclawBehavior } from 'ccl-sdk/behavior-plugin';

const descend = (depth: number): number => descend(depth + 1) + 1;

export default class extends ClawclawBehavior {
  decide() {
    return { result: descend(0) };
  }
}
