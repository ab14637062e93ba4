// One build holds every case of async.test.ts. The input `name` chooses one.

import { ClawclawBehavior, StepFailure, patrol, wait, walkTo, walkToRoom, type Bot } from 'ccl-sdk/behavior-plugin';

import { LANGUAGE } from './language.ts';

const FAR = { x: 900, y: 200 };

const PLANS: Record<string, (bot: Bot) => unknown> = {
  async errand(bot) {
    await bot.do(walkTo(FAR));
    await bot.sleep(2);
    const kill = await bot.event('kill');
    return { killer: kill.actor, x: bot.state.you.x };
  },
  async race(bot) {
    const winner = await Promise.race([bot.do(patrol()), bot.event('kill', 'noise'), bot.sleep(30)]);
    await bot.do(walkTo(FAR));
    return winner;
  },
  async timers() {
    const seen: string[] = [];
    const interval = setInterval(() => seen.push(`interval ${Date.now()}`), 250);
    setTimeout((word) => seen.push(word), 290, 'late');
    setTimeout(() => Promise.resolve().then(() => seen.push('early')), 210);
    clearTimeout(setTimeout(() => seen.push('never'), 100));
    await new Promise((resolve) => setTimeout(resolve, 5000));
    clearInterval(interval);
    return seen;
  },
  async caught(bot) {
    return bot.do(walkToRoom('attic')).catch((error) => [error instanceof StepFailure, error.reason, error.message]);
  },
  async uncaught(bot) {
    await bot.do(walkToRoom('attic')); // the line of uncaught
  },
  async forgotten(bot) {
    void bot.do(walkToRoom('attic')); // the line of forgotten
    await bot.event('kill');
  },
  async throws(bot) {
    await bot.do(wait(0));
    throw new RangeError('too far'); // the line of throws
  },
  async rejects() {
    await Promise.reject('plain words'); // the line of rejects
  },
  async unhandled(bot) {
    void Promise.resolve().then(() => JSON.parse('{')); // the line of unhandled
    await bot.event('kill');
  },
  async callback(bot) {
    setTimeout(() => bot.api.walkable(null as never)); // the line of callback
    await bot.event('kill');
  },
  async misuse(bot) {
    await bot.do({ type: 'report' } as never); // the line of misuse
  },
  async evaluated() {
    // oxlint-disable-next-line no-new-func
    await new Function('return (async () => {})()')();
  },
  clonedState: (bot) => structuredClone(bot.state).you.x,
};

export default class extends ClawclawBehavior<{ name: string }> {
  run(bot: Bot) {
    return (PLANS[this.inputs.name] ?? LANGUAGE[this.inputs.name])(bot);
  }
}
