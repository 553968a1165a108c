// What an import has worked out so far is kept in numbered blobs, so that none of it has to be held or done twice.
import { SCRATCH } from "../../ports/blobs.ts";
import { RefusalError } from "../../ports/errors.ts";
import type { Ports } from "../../ports/ports.ts";
import { packJson, unpackJson } from "../../store/packing.ts";

export const expired = (): RefusalError =>
  new RefusalError("not-found", "The file has not been uploaded, or has expired. Upload it again.");

export type Staging<T> = Readonly<{
  put(number: number, value: T): Promise<void>;
  get(number: number): Promise<T>;
  first(count: number): AsyncGenerator<T>;
}>;

export function stagingOf<T extends object>({ blobs }: Ports, jobId: string, name: string): Staging<T> {
  const keyOf = (number: number): string => `${SCRATCH}imports/${jobId}/${name}-${number}`;
  async function get(number: number): Promise<T> {
    const bytes = await blobs.get(keyOf(number));
    if (!bytes) throw expired();
    return unpackJson(bytes);
  }
  return {
    get,
    put: async (number, value) => blobs.put(keyOf(number), await packJson(value)),
    async *first(count) {
      for (let number = 0; number < count; number++) yield await get(number);
    },
  };
}
