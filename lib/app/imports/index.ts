export { discardCollection } from "./discarding.ts";
export { followList, listFollows, unfollowList } from "./following.ts";
export { listImportedLists } from "./imported.ts";
export { importJob } from "./job.ts";
export { keepRecordsJob } from "./keeping.ts";
export { compareLists, compareListsJob, replaceList, replaceListJob } from "./lists.ts";
export { createUpload, keepMarcRecords, startImport } from "./operations.ts";
