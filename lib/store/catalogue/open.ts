// Opens a collection's catalogue for reading. Its notes are laid over its files, so a reader never lags behind a change.
// A file that has been replaced or damaged is dealt with here, and the reader goes on from where it was.
import type { Ports } from "../../ports/ports.ts";
import { changesOf } from "./changes.ts";
import { type Changes, type Edition, listOf, type Manifests, readEdition } from "./edition.ts";
import type { ListName } from "./lists.ts";
import { type Note, notesPks, pendingNotes } from "./notes.ts";
import { type Counts, type Line, readManifest, UnreadableFileError } from "./segments.ts";
import type { Selection, SortedList } from "./sorted-list.ts";
import { CatalogueUnreadyError } from "./unready.ts";
import { awaitOneStep, MOST_UNREADABLE_FILES, reportUnreadable, updateCatalogue } from "./update.ts";

/**
 * With more notes than this waiting, a reader folds them in first, so that each page of a long list does not read them
 * all again. A fold may rewrite every segment, so a large catalogue allows more.
 */
const mostNotesFor = (segments: number): number => Math.max(500, 20 * segments);

/** A request folds notes only into a catalogue of at most this many segments, which takes about a second. */
const MOST_SEGMENTS_IN_A_REQUEST = 40;

/** A request takes no more than a rebuild's first step. It leaves the others to the sweep. */
async function update(ports: Ports, edition: Edition): Promise<void> {
  if (!ports.isInRequest) await updateCatalogue(ports, edition.collectionId);
  else if (edition.rebuild?.cursor) throw new CatalogueUnreadyError(edition);
  else await awaitOneStep(ports, edition.collectionId);
}

type View = Readonly<{ edition: Edition; manifests: Manifests; notes: readonly Note[] }>;

async function readView(ports: Ports, collectionId: string): Promise<View> {
  for (let isUpdated = false; ; isUpdated = true) {
    const edition = await readEdition(ports, collectionId);
    const { manifests, generation } = edition;
    if (manifests) {
      const { notes, isAll } = await pendingNotes(ports.table, notesPks(collectionId));
      // A fold in between would have deleted notes that this edition lacks.
      if ((await readEdition(ports, collectionId)).generation !== generation) continue;
      // A manifest that cannot be read is dealt with when its list is used.
      const { length } = await readManifest(ports.blobs, manifests.links).catch(() => []);
      if (isAll && (isUpdated || notes.length <= mostNotesFor(length))) return { edition, manifests, notes };
      if (ports.isInRequest && (edition.rebuild?.cursor || length > MOST_SEGMENTS_IN_A_REQUEST)) {
        // A state that is a few minutes old serves a page better than none. A list that lacks links would mislead.
        if (!isAll && notes.some(({ isNew }) => isNew)) throw new CatalogueUnreadyError(edition);
        return { edition, manifests, notes: isAll ? notes : [] };
      }
    }
    await update(ports, edition);
  }
}

export class Catalogue {
  readonly #ports: Ports;
  readonly #collectionId: string;
  #view?: Promise<View>;
  #changes?: Promise<Changes>;
  #rebuilds = 0;

  /** Nothing is read until it is asked for. */
  constructor(ports: Ports, collectionId: string) {
    this.#ports = ports;
    this.#collectionId = collectionId;
  }

  async #list(name: ListName): Promise<SortedList> {
    this.#view ??= readView(this.#ports, this.#collectionId);
    const { manifests, notes } = await this.#view;
    this.#changes ??= changesOf(this.#ports, this.#collectionId, manifests, notes);
    return listOf(this.#ports.blobs, manifests, name, await this.#changes);
  }

  async #recover(error: unknown): Promise<void> {
    if (!(error instanceof UnreadableFileError)) throw error;
    const [seen, edition] = [await this.#view, await readEdition(this.#ports, this.#collectionId)];
    if (edition.manifests?.links === seen?.manifests.links) {
      if (++this.#rebuilds === MOST_UNREADABLE_FILES) throw error;
      if (!edition.rebuild) await reportUnreadable(this.#ports, edition, error);
      await update(this.#ports, edition);
    }
    [this.#view, this.#changes] = [undefined, undefined];
  }

  async #ask<T>(name: ListName, question: (list: SortedList) => Promise<T>): Promise<T> {
    for (;;) {
      try {
        return await question(await this.#list(name));
      } catch (error) {
        await this.#recover(error);
      }
    }
  }

  /** How many of a list's lines have each facet. */
  count(name: ListName, selection: Selection = {}): Promise<Counts> {
    return this.#ask(name, (list) => list.count(selection));
  }

  last(name: ListName, selection: Selection, count: number): Promise<Line[]> {
    return this.#ask(name, (list) => list.last(selection, count));
  }

  /** A list's lines, in order. Only a few segments are in memory at a time. */
  async *lines(name: ListName, selection: Selection = {}): AsyncGenerator<Line> {
    for (let { after } = selection; ; ) {
      try {
        for await (const some of (await this.#list(name)).read({ ...selection, after })) {
          yield* some;
          after = some.at(-1)?.key ?? after;
        }
        return;
      } catch (error) {
        await this.#recover(error);
      }
    }
  }
}
