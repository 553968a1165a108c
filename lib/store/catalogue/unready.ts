// What a request is told in place of an answer that would have to wait for a large catalogue.
import { StoreUnavailableError } from "../../ports/errors.ts";
import { grouped, percent } from "../../stats/figures.ts";
import { shareBefore } from "../memberships.ts";
import type { Edition } from "./edition.ts";

/** `share` is an estimate. Both are absent while new links are being taken in, since their number is not known. */
export type IndexingProgress = Readonly<{ links?: number; share?: number }>;

export class CatalogueUnreadyError extends StoreUnavailableError {
  readonly progress: IndexingProgress;

  constructor({ rebuild }: Edition) {
    const progress = rebuild?.cursor && { links: rebuild.links, share: shareBefore(rebuild.cursor) };
    const state = progress
      ? `is being rebuilt: ${grouped(progress.links)} links so far, about ${percent(progress.share)}`
      : "is taking in many new links";
    super(`The collection's index ${state}. Nothing is lost, and visits and alerts go on. Try again in a few minutes.`);
    this.progress = progress ?? {};
  }
}

/** For `catch`: gives the error as a value if it is that one, and throws any other. */
export function ifUnready(error: unknown): CatalogueUnreadyError {
  if (error instanceof CatalogueUnreadyError) return error;
  throw error;
}
