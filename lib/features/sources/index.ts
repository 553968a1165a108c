export { type Source, sourceIdFor, sourceRecords, sourcesOf } from "./record.ts";
