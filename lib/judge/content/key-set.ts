// A Bloom filter of keys, with three probes. Its mistakes make something new look known, so they raise no alarm.
import { hashOfPair } from "../../page/tokens.ts";

export type KeySet = Uint8Array;

const PROBES = 3;

const bitOf = (set: KeySet, key: number, probe: number): number => (hashOfPair(probe, key) >>> 0) % (8 * set.length);

const isSet = (set: KeySet, bit: number): boolean => ((set[bit >> 3] as number) & (1 << (bit & 7))) !== 0;

export function mayHave(set: KeySet, key: number): boolean {
  for (let probe = 0; probe < PROBES; probe++) if (!isSet(set, bitOf(set, key, probe))) return false;
  return true;
}

/** A copy of `set` that has `keys` too. */
export function withKeys(set: KeySet, keys: Iterable<number>): KeySet {
  const next = new Uint8Array(set);
  for (const key of keys) {
    for (let probe = 0; probe < PROBES; probe++) {
      const bit = bitOf(next, key, probe);
      next[bit >> 3] = (next[bit >> 3] as number) | (1 << (bit & 7));
    }
  }
  return next;
}

/** The chance that a key which was never added passes for known. */
export function errorRateOf(set: KeySet): number {
  let count = 0;
  for (const byte of set) for (let bits = byte; bits !== 0; bits &= bits - 1) count++;
  return (count / (8 * set.length)) ** PROBES;
}
