// What a user is told when an operation throws.
import { masked } from "../page/credentials.ts";
import { GuardFailedError, messageOf, RefusalError, type RefusalKind, StoreUnavailableError } from "../ports/errors.ts";
import type { Log } from "../ports/ports.ts";
import { CatalogueUnreadyError } from "../store/catalogue/unready.ts";
import { ServiceError } from "../web/contract.ts";

export const STATUS_OF = {
  invalid: 400,
  unauthorized: 401,
  forbidden: 403,
  "not-found": 404,
  conflict: 409,
  "too-large": 413,
  "too-many": 429,
} as const satisfies Record<RefusalKind, number>;

export type Failure = Readonly<{ status: (typeof STATUS_OF)[RefusalKind] | 500 | 502 | 503; detail: string }>;

/** A fault of ours is logged, and its text is kept from the user. */
export function failureOf(error: unknown, log: Log): Failure {
  if (error instanceof RefusalError) return { status: STATUS_OF[error.kind], detail: masked(error.message) };
  if (error instanceof ServiceError) return { status: 502, detail: masked(error.message) };
  if (error instanceof CatalogueUnreadyError) return { status: 503, detail: error.message };
  if (error instanceof GuardFailedError)
    return { status: 409, detail: "Someone else changed this at the same moment. Try again." };
  log.error(`A request failed: ${messageOf(error)}`, { error });
  if (error instanceof StoreUnavailableError)
    return { status: 503, detail: "The store is busy or out of reach. Try again shortly." };
  return { status: 500, detail: "Something went wrong in linkdrift. Its log has the cause." };
}
