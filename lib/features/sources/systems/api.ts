// What the connectors that read a system's API have in common.

import { editableUrl } from "../../../page/url.ts";
import { SECOND_MS } from "../../../ports/clock.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { ServiceBusyError, ServiceError, type ServiceReply } from "../../../web/contract.ts";
import type { Scan } from "../connectors/connector.ts";
import { type Credential, credentials } from "../credentials.ts";
import type { Caller } from "../sign-in.ts";

const MOST_ANSWER_BYTES = 50 * 1024 * 1024;

/** Waiting and reading together stay within the minute in which a job must report. */
export const getFrom = (call: Caller, url: string, signal?: AbortSignal): Promise<ServiceReply> =>
  call({ url, signal, maxBytes: MOST_ANSWER_BYTES, patienceMs: 15 * SECOND_MS, timeoutMs: 40 * SECOND_MS });

export const credentialOf = ({ home, collectionId, key }: Scan<unknown>): Promise<Credential | undefined> =>
  credentials.get(home.table, { collectionId, source: key });

/** The address with these parameters, in place of any of the same names. */
export function withParameters(address: string, parameters: Readonly<Record<string, string | undefined>>): string {
  const url = editableUrl(address);
  for (const [name, value] of Object.entries(parameters)) if (value !== undefined) url.searchParams.set(name, value);
  return url.href;
}

/** Why one page could not be read. Any other error, such as a call to wait, concerns the whole scan and is thrown on. */
export function problemIn(error: unknown): string {
  const isOfOnePage = error instanceof RefusalError || error instanceof ServiceError;
  if (!isOfOnePage || error instanceof ServiceBusyError) throw error;
  return error.message;
}

/** Undefined if the answer is not to be had, as when a server is asked for an API that it may not have. */
export const unlessFailed = <T>(asking: Promise<T>): Promise<T | undefined> =>
  asking.catch((error) => void problemIn(error));
