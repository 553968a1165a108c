// A set and a map that keep 64 bits of each key's hash in place of the key. For a million addresses they take 16 and
// 36 MB, where a `Map` takes over 200. Two of three million keys are confused in about one list in four million.
import { idFrom } from "./ids.ts";

const FIRST_SLOTS = 1024;
const FULLEST = 0.8;

/** A hash table with open addressing. A slot holds two words of the hash and then the value. A first word of 0 is free. */
class HashTable {
  readonly #slotBytes: number;
  #slots: Buffer;
  #size = 0;

  constructor(valueBytes: number) {
    this.#slotBytes = 8 + valueBytes;
    this.#slots = Buffer.alloc(FIRST_SLOTS * this.#slotBytes);
  }

  /** Where the slot with this hash starts, or else the free one in which it belongs. */
  #find(first: number, second: number): number {
    const slots = this.#slots;
    for (let at = (second * this.#slotBytes) % slots.length; ; at = (at + this.#slotBytes) % slots.length) {
      const held = slots.readUInt32LE(at);
      if (held === 0 || (held === first && slots.readUInt32LE(at + 4) === second)) return at;
    }
  }

  #grow(): void {
    const old = this.#slots;
    this.#slots = Buffer.alloc(2 * old.length);
    for (let at = 0; at < old.length; at += this.#slotBytes) {
      const first = old.readUInt32LE(at);
      if (first !== 0) old.copy(this.#slots, this.#find(first, old.readUInt32LE(at + 4)), at, at + this.#slotBytes);
    }
  }

  /** The key's value in hexadecimal. */
  get(key: string): string | undefined {
    if (this.#size === 0) return undefined;
    const at = this.#find(...wordsOf(key));
    return this.#slots.readUInt32LE(at) === 0 ? undefined : this.#slots.toString("hex", at + 8, at + this.#slotBytes);
  }

  /** Answers with whether the key is new. */
  set(key: string, hex: string): boolean {
    if (this.#size * this.#slotBytes >= FULLEST * this.#slots.length) this.#grow();
    const [first, second] = wordsOf(key);
    const at = this.#find(first, second);
    const isNew = this.#slots.readUInt32LE(at) === 0;
    this.#slots.writeUInt32LE(first, at);
    this.#slots.writeUInt32LE(second, at + 4);
    if (hex) this.#slots.write(hex, at + 8, this.#slotBytes - 8, "hex");
    if (isNew) this.#size++;
    return isNew;
  }
}

function wordsOf(key: string): [number, number] {
  const hash = idFrom(key);
  return [Number.parseInt(hash.slice(0, 8), 16) || 1, Number.parseInt(hash.slice(8, 16), 16)];
}

export class HashedSet {
  readonly #table = new HashTable(0);

  /** Answers with whether the key is new. */
  add(key: string): boolean {
    return this.#table.set(key, "");
  }

  has(key: string): boolean {
    return this.#table.get(key) !== undefined;
  }
}

/** Its values are ids from `newId`, which have ten bytes. */
export class HashedIds extends HashTable {
  constructor() {
    super(10);
  }
}
