/** A guard on a write did not hold, so nothing was written. Read again and decide again. */
export class GuardFailedError extends Error {
  override readonly name = "GuardFailedError";
}

/** The store was throttled, out of reach or out of room. The same call may succeed later. */
export class StoreUnavailableError extends Error {
  override readonly name = "StoreUnavailableError";
}

export type RefusalKind =
  "invalid" | "not-found" | "conflict" | "unauthorized" | "forbidden" | "too-large" | "too-many";

/** A request that cannot be met as it stands. The message is for the user: it names the cause and the remedy. */
export class RefusalError extends Error {
  override readonly name = "RefusalError";
  readonly kind: RefusalKind;

  constructor(kind: RefusalKind, message: string, options?: ErrorOptions) {
    super(message, options);
    this.kind = kind;
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Whether a guarded write went through. Any other failure is thrown. */
export async function guardPassed(write: Promise<unknown>): Promise<boolean> {
  try {
    await write;
    return true;
  } catch (error) {
    if (error instanceof GuardFailedError) return false;
    throw error;
  }
}

const MOST_TRIES = 8;

/** Runs a read, decide and write again whenever another writer got in between. */
export async function untilUncontested<T>(attempt: () => Promise<T>, mostTries = MOST_TRIES): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof GuardFailedError) || tries === mostTries) throw error;
    }
  }
}
