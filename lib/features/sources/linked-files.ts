// A collection that watches the files that its pages link to has one source of this kind, which is the collection itself.

/** The connector's name, and the source's key. */
export const LINKED_FILES = "linked-files";

export const LINKED_FILE_LIMITS = { perPage: 50, inAll: 10_000 } as const;
