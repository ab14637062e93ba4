// `TextEncoder` and `TextDecoder`, for UTF-8 alone.

const UTF8_LABELS = ['utf-8', 'utf8', 'unicode-1-1-utf-8', 'unicode11utf8', 'unicode20utf8', 'x-unicode20utf8'];
const REPLACEMENT = 0xfffd;
const BYTE_ORDER_MARK = 0xfeff;
/** The first byte's marker bits, by the length of the sequence. */
const LEAD_BITS = [0, 0, 0xc0, 0xe0, 0xf0];

function bytesFor(point: number): number {
  if (point < 0x80) return 1;
  if (point < 0x800) return 2;
  return point < 0x10000 ? 3 : 4;
}

export class TextEncoder {
  readonly encoding = 'utf-8';

  encode(text: unknown = ''): Uint8Array {
    const source = String(text);
    // No UTF-16 unit takes more than three bytes.
    const room = new Uint8Array(source.length * 3);
    return room.slice(0, this.encodeInto(source, room).written);
  }

  /** Writes as many whole characters as fit. */
  encodeInto(text: string, target: Uint8Array): { read: number; written: number } {
    const source = String(text).toWellFormed();
    let read = 0;
    let written = 0;
    while (read < source.length) {
      const point = source.codePointAt(read)!;
      const length = bytesFor(point);
      if (written + length > target.length) break;
      let shift = 6 * (length - 1);
      target[written++] = LEAD_BITS[length] | (point >> shift);
      for (shift -= 6; shift >= 0; shift -= 6) target[written++] = 0x80 | ((point >> shift) & 0x3f);
      read += length === 4 ? 2 : 1;
    }
    return { read, written };
  }
}

export class TextDecoder {
  readonly encoding = 'utf-8';
  readonly fatal: boolean;
  readonly ignoreBOM: boolean;

  // The character being read: its bits so far, how many bytes it lacks, and the range of the next byte.
  #point = 0;
  #missing = 0;
  #lowest = 0x80;
  #highest = 0xbf;
  #isAtStart = true;
  #characters: string[] = [];

  constructor(label = 'utf-8', options?: { fatal?: boolean; ignoreBOM?: boolean }) {
    if (!UTF8_LABELS.includes(String(label).trim().toLowerCase())) {
      throw new RangeError(`a module's TextDecoder reads only UTF-8, not ${JSON.stringify(label)}`);
    }
    this.fatal = Boolean(options?.fatal);
    this.ignoreBOM = Boolean(options?.ignoreBOM);
  }

  decode(input: ArrayBuffer | ArrayBufferView = new ArrayBuffer(0), options?: { stream?: boolean }): string {
    const bytes = toBytes(input);
    this.#characters = [];
    for (let index = 0; index < bytes.length; index++) this.#read(bytes[index]);
    if (!options?.stream) {
      if (this.#missing > 0) this.#writeInvalid();
      this.#isAtStart = true;
    }
    return this.#characters.join('');
  }

  #read(byte: number): void {
    if (this.#missing > 0 && (byte < this.#lowest || byte > this.#highest)) this.#writeInvalid();
    if (this.#missing === 0) return this.#readFirst(byte);
    this.#point = (this.#point << 6) | (byte & 0x3f);
    this.#lowest = 0x80;
    this.#highest = 0xbf;
    if (--this.#missing === 0) this.#write(this.#point);
  }

  #readFirst(byte: number): void {
    if (byte < 0x80) return this.#write(byte);
    if (byte < 0xc2 || byte > 0xf4) return this.#writeInvalid();
    this.#missing = byte < 0xe0 ? 1 : byte < 0xf0 ? 2 : 3;
    this.#point = byte & (0x3f >> this.#missing);
    // These ranges rule out overlong forms, surrogates, and points past U+10FFFF.
    this.#lowest = byte === 0xe0 ? 0xa0 : byte === 0xf0 ? 0x90 : 0x80;
    this.#highest = byte === 0xed ? 0x9f : byte === 0xf4 ? 0x8f : 0xbf;
  }

  #write(point: number): void {
    const isMarkToDrop = this.#isAtStart && point === BYTE_ORDER_MARK && !this.ignoreBOM;
    this.#isAtStart = false;
    if (!isMarkToDrop) this.#characters.push(String.fromCodePoint(point));
  }

  #writeInvalid(): void {
    this.#missing = 0;
    if (!this.fatal) return this.#write(REPLACEMENT);
    this.#isAtStart = true;
    throw new TypeError('the bytes are not valid UTF-8');
  }
}

function toBytes(input: ArrayBuffer | ArrayBufferView): Uint8Array {
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  if (input instanceof ArrayBuffer) return new Uint8Array(input);
  throw new TypeError('decode needs an ArrayBuffer, or a view of one such as a Uint8Array');
}
