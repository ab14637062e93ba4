import { host } from './engine.ts';

/** A `GameEvent`, whose payload stays with the host until it is read. */
export class LazyEvent {
  declare readonly id: number;
  declare readonly type: string;
  declare readonly tick: number;
  declare readonly actor: number | null;
  declare readonly target: number | null;

  constructor(id: number, type: string, tick: number, actor: number | null, target: number | null) {
    this.id = id;
    this.type = type;
    this.tick = tick;
    this.actor = actor;
    this.target = target;
  }

  get payload(): unknown {
    const json = host.eventPayload(this.id);
    if (json === null) {
      throw new Error(
        `this ${this.type} event is too old to fetch its payload; read it in the call that brings the event`,
      );
    }
    const value: unknown = JSON.parse(json);
    Object.defineProperty(this, 'payload', { value, enumerable: true });
    return value;
  }

  toJSON(): object {
    return { ...this, payload: this.payload };
  }
}
