// The engine takes short cuts in common cases. Each case here sits at the edge of one, and Node is the judge.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runInNewContext } from 'node:vm';

import { probe } from './support/component.ts';
import { frame } from './support/host.ts';

const start = await probe('behavior');

const CASES = {
  'comparisons of every pair of kinds': `
    const text = 'ab'.repeat(600);
    const values = [0, -0, 1, 1.5, 2 ** 31, NaN, Infinity, 1n, 2n ** 70n, '', '1', 'ab', ['a', 'b'].join(''), 'ba', '虾', text + text,
      text.repeat(2), true, false, null, undefined, {}, [], [1]];
    return values.flatMap((a) => values.map((b) =>
      [a === b, a !== b, a == b, a != b, a < b, a <= b, a > b, a >= b].map(Number).join('') + (a === b ? 'y' : 'n') + (a < b ? 'y' : 'n') + (!a ? 'y' : 'n') + (a ?? 'none').constructor.name + (a == null ? 'y' : 'n')));`,
  'an array that changes under a loop': `
    const seen = [];
    const changes = [(a) => a.length < 6 && a.push(9), (a) => a.pop(), (a) => delete a[2], (a) => (a.length = 5),
      (a) => Object.defineProperty(a, 2, { get: () => 'got', configurable: true })];
    for (const change of changes) { const array = [1, 2, 3, 4]; for (const item of array) { seen.push(item); change(array); } }
    return seen;`,
  'other iterators of an array, and one that has ended': `
    const seen = [], array = [5, 6], ended = array.values();
    for (const item of array.keys()) seen.push(item);
    for (const item of array.entries()) seen.push(item);
    for (const item of ended) seen.push(item);
    array.push(7);
    for (const item of ended) seen.push(item);
    const [first, , third = 0, ...rest] = array;
    return [seen, first, third, rest];`,
  'a replaced next': `
    const prototype = Object.getPrototypeOf([].values()), { next } = prototype, seen = [];
    prototype.next = function () { const step = next.call(this); return { done: step.done, value: step.value * 2 }; };
    for (const item of [1, 2]) seen.push(item);
    prototype.next = next;
    return seen;`,
  'literals of one shape that then go their own ways': `
    const make = (n) => ({ a: n, b: n, a: n + 1, c: n });
    const all = [1, 2, 3, 4, 5].map(make);
    delete all[0].b; all[1].d = 1; Object.freeze(all[2]); Object.setPrototypeOf(all[3], { e: 1 });
    const later = make(6); later.a = 0;
    return [all, later, later.e, all[3].e, Object.isFrozen(later)];`,
  'class fields on an object that refuses or watches them': `
    class Base { constructor(object) { return object; } }
    class Marked extends Base { mark = 1; }
    const seen = [new Marked({}), new Marked({ mark: 0 })];
    new Marked(new Proxy({}, { defineProperty: (_, key) => seen.push(key) }));
    for (const object of [Object.preventExtensions({}), Object.freeze({ mark: 0 })]) {
      try { new Marked(object); } catch (error) { seen.push(error.name); }
    }
    return seen;`,
  'fields from spreading and from JSON': `
    const texts = ['{"a":1,"b":2,"a":3}', '{"b":1,"2":0,"1":0}', '{"__proto__":{"a":1},"b":2}'];
    return [0, 1].map(() => texts.map((text) => [JSON.parse(text), { b: 0, ...JSON.parse(text), c: 1 }, JSON.parse(text).a]));`,
  'more shapes than are remembered': `
    const makers = Array.from({ length: 300 }, (_, n) => new Function('return { k' + n + ': 1, x: 2, j' + n + ': 3 }'));
    return [0, 1].map(() => makers.map((make) => Object.keys(make()).join()));`,
  'fields of a local that are not plain': `
    const seen = [];
    const child = { __proto__: { get who() { return this.name; }, old: 1 }, name: 'child', get own() { return 2; } };
    const word = 'word', nothing = null;
    seen.push(child.who, child.old, child.own, child.absent, word.big === undefined);
    try { seen.push(nothing.x); } catch (error) { seen.push(error.name); }
    try { seen.push(early.x); const early = {}; } catch (error) { seen.push(error.name); }
    return seen;`,
  'whole numbers in an array of floats': `
    const floats = Float64Array.of(-0, 3, 2 ** 31, -(2 ** 31), NaN, 0.5);
    return [0, 1, 2, 3, 4, 5].map((at) => String(1 / floats[at]));`,
  'much garbage with cycles, of many sizes': `
    let kept = [];
    for (let n = 0; n < 30000; n++) {
      const object = { n, text: 'x'.repeat(n % 600), list: Array(n % 40).fill(n) };
      object.self = object;
      kept[n % 500] = object;
    }
    return kept.map(({ n, text, list, self }) => n + text.length + list.length + self.n);`,
  "a function's source": `return String((a, b) => a /* 虾 */ + b);`,
};

for (const [name, body] of Object.entries(CASES)) {
  test(name, () => {
    const { outcome } = start({ code: `return { status: 'completed', result: JSON.stringify((() => {${body}})()) }` })();
    assert.equal(JSON.parse(outcome.result), runInNewContext(`JSON.stringify((() => {${body}})())`));
  });
}

test('a frame with many rows is read whole, and stays as it was', () => {
  const code = `
    this.first ??= input;
    const read = ({ events }) => events.map(({ id }) => id);
    const kills = this.first.eventsOfType('kill').length;
    return input === this.first ? {} : { status: 'completed', result: [read(this.first), read(input), kills] };`;
  const events = Array.from({ length: 256 }, (_, id) => [id, id % 2 ? 'kill' : 'other', 1, 2, -1]);
  const decide = start({ code });
  decide(frame({ events }));
  const { outcome } = decide(frame({ events: [[999, 'kill', 2, 2, -1]] }));
  assert.deepEqual(JSON.parse(outcome.result), [events.map(([id]) => id), [999], 128]);
});
