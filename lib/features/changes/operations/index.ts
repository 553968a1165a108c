export { createChangeFeed, listChangeFeeds, revokeChangeFeed } from "./feeds.ts";
export { catchUpOnChanges, listChangeGroups, listChanges, startWithoutHistory } from "./list.ts";
export { markChanges, reportChange } from "./marks.ts";
export { exportChanges, exportChangesJob } from "./spreadsheet.ts";
