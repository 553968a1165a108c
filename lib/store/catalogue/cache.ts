/** Keeps the values that were last used. A catalogue's files never change, so what was read from one cannot go stale. */
export class Recent<T> {
  readonly #values = new Map<string, T>();
  readonly #sizeOf: (value: T) => number;
  #room: number;

  /** The sizes of the values that are kept come to `most` or less. */
  constructor(most: number, sizeOf: (value: T) => number = () => 1) {
    this.#room = most;
    this.#sizeOf = sizeOf;
  }

  get(key: string): T | undefined {
    const value = this.#values.get(key);
    return value === undefined ? undefined : this.set(key, value);
  }

  set(key: string, value: T): T {
    this.#delete(key);
    this.#values.set(key, value);
    this.#room -= this.#sizeOf(value);
    while (this.#room < 0) this.#delete(this.#values.keys().next().value as string);
    return value;
  }

  #delete(key: string): void {
    const value = this.#values.get(key);
    if (value !== undefined) this.#room += this.#sizeOf(value);
    this.#values.delete(key);
  }
}
