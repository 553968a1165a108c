// Asking an archive about a link, with the care that a long job needs.
import { type Clock, SECOND_MS } from "../../ports/clock.ts";
import { ServiceBusyError, ServiceError, type WebSettings } from "../../web/contract.ts";
import { mayName } from "../../web/public.ts";
import { type ArchiveChoice, archiveUrlOf } from "./client/open.ts";

const RETRY_AFTER_MS = [SECOND_MS, 4 * SECOND_MS];

export const mayAskArchive = (settings: WebSettings, url: string, choice: ArchiveChoice = {}): boolean =>
  mayName(url, archiveUrlOf(settings, choice));

/** Whether one request failed, as opposed to the service asking all requests to wait. */
export const isServiceFault = (error: unknown): error is ServiceError =>
  error instanceof ServiceError && !(error instanceof ServiceBusyError);

/** Tries a request again after a pause, because archives often fail one request and answer the next. */
export async function withRetries<T>(clock: Clock, ask: () => Promise<T>): Promise<T> {
  for (const pauseMs of RETRY_AFTER_MS) {
    try {
      return await ask();
    } catch (error) {
      if (!isServiceFault(error)) throw error;
      await clock.sleep(pauseMs);
    }
  }
  return ask();
}
