// Each case runs in a built module and under Node, and must give the same answer in both.

/* oxlint-disable no-thenable, no-sparse-arrays, no-new-wrappers -- the cases are the language's odd corners */

const fail = (reason: unknown) => Promise.reject(reason);
const outcomeOf = (promise: Promise<unknown>) => promise.catch((reason) => `threw ${reason?.name ?? reason}`);

function attempt(action: () => unknown): unknown {
  try {
    return action();
  } catch (error) {
    return `threw ${(error as Error).name}`;
  }
}

/** Bytes that are often, but not always, parts of valid UTF-8. */
function seededBytes(seed: number): Uint8Array {
  const choices = [0x41, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc1, 0xc2, 0xe0, 0xe9, 0xed, 0xf0, 0xf4, 0xf5];
  let state = seed;
  return Uint8Array.from({ length: 8 }, () => choices[(state = (state * 48271) % 2147483647) % choices.length]);
}

export const LANGUAGE: Record<string, () => unknown> = {
  async 'callbacks run in the order of the standard'() {
    const seen: string[] = [];
    const note = (word: string) => () => void seen.push(word);
    const chains = [
      Promise.resolve().then(note('a1')).then(note('a2')).then(note('a3')).then(note('a4')),
      new Promise((resolve) => resolve(Promise.resolve())).then(note('adopted')),
      fail(1).then(note('never')).catch(note('caught')).finally(note('finally')).then(note('after')),
      Promise.resolve({ then: (resolve: () => void) => resolve() }).then(note('thenable')),
      (async () => {
        seen.push('sync');
        await Promise.resolve();
        seen.push('awaited');
      })(),
    ];
    queueMicrotask(note('microtask'));
    await Promise.all(chains);
    return seen;
  },

  'the combinators settle as the standard says': () =>
    Promise.all(
      [
        Promise.all([]),
        Promise.all(new Set([Promise.resolve(1).then((one) => one), 2])),
        Promise.all([1, fail('first'), fail('second')]),
        Promise.all(5 as never),
        Promise.allSettled([1, fail('no')]),
        Promise.any([fail('no'), 2]),
        Promise.any([fail('a'), fail('b')]).catch((error) => [error.name, error.errors]),
        Promise.race([new Promise(() => {}), fail('fast'), 3]),
        Promise.race([1, fail('too late')]),
      ].map(outcomeOf),
    ),

  'a Promise settles once, and finally passes its outcome on'() {
    const own: Promise<unknown> = Promise.resolve().then(() => own);
    const twice = new Promise((resolve, reject) => {
      resolve('first');
      reject('second');
      throw new Error('third');
    });
    class Derived extends Promise<unknown> {}
    const isDerived = Promise.resolve(Derived.resolve().then() instanceof Derived);
    const passedOn = [Promise.resolve(1).finally(() => 2), fail('kept').finally(() => 2), twice.finally(() => fail('new'))];
    return Promise.all([own, twice, isDerived, ...passedOn].map(outcomeOf));
  },

  async 'async generators and for await work'() {
    async function* count() {
      for (const number of [1, 2, 3]) yield await Promise.resolve(number);
    }
    const seen = [];
    for await (const number of count()) seen.push(number);
    return [seen, String(Promise.resolve()), Promise.name];
  },

  'structuredClone copies what JSON cannot, and keeps what is shared'() {
    const bytes = Uint16Array.of(1, 2, 3);
    const shared = { seat: 2 };
    const source = {
      map: new Map([[shared, new Set([shared, 2n, NaN])]]),
      list: [shared, , undefined],
      views: [bytes.subarray(1), new DataView(bytes.buffer, 2)] as const,
      others: [new Date(5), /a/gi, new Number(4), new RangeError('far', { cause: 'why' })],
      odd: JSON.parse('{"__proto__":1}'),
      self: {},
    };
    source.self = source;
    const copy = structuredClone(source);
    bytes.fill(0);
    const [[key, set]] = copy.map;
    return [
      [copy !== source, copy.self === copy, key !== shared, key === copy.list[0], set.has(key), [...set].map(String)],
      [Object.keys(copy.list), copy.list.length, Object.keys(copy.odd)],
      [[...copy.views[0]], copy.views[1].byteLength, copy.views[0].buffer === copy.views[1].buffer],
      copy.others.map((other) => [other.constructor.name, String(other.valueOf()), (other as Error).cause]),
      [() => {}, Symbol(), new WeakMap(), Promise.resolve()].map((value) => attempt(() => structuredClone({ value }))),
    ];
  },

  'text is encoded and decoded as UTF-8'() {
    const text = '\ufeffa é 龙虾 🦞 \ud83e';
    const bytes = new TextEncoder().encode(text);
    const stream = new TextDecoder();
    return [
      [...bytes],
      [0, 3, 9, 17, 18].map((room) => new TextEncoder().encodeInto(text, new Uint8Array(room))),
      [new TextDecoder().decode(bytes.buffer), new TextDecoder('UTF8', { ignoreBOM: true }).decode(bytes)],
      Array.from(bytes, (byte) => stream.decode(Uint8Array.of(byte), { stream: true })).join('') + stream.decode(),
      attempt(() => new TextDecoder('utf-8', { fatal: true }).decode(bytes.subarray(0, 6))),
      attempt(() => new TextDecoder('runes')),
      Array.from({ length: 200 }, (_, index) => new TextDecoder().decode(seededBytes(index + 1))),
    ];
  },
};
