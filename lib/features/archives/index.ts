// What other features may use of this one.
export { isServiceFault, mayAskArchive, withRetries } from "./access.ts";
export type { Archive } from "./client/archive.ts";
export { type ArchiveChoice, openArchive } from "./client/open.ts";
export { type Content, contentOf, contentOfText, countsOf, type Weigher, weigherFor } from "./content.ts";
export { type ArchivedCopy, archivedCopiesOf, findArchivedCopy, sameSite } from "./copies.ts";
export { sampleOf } from "./sample.ts";
