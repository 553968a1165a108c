export { checkDomains, checkDomainsJob, getDomainWarning, listDomains } from "../../domains/operations/domains.ts";
export { getPassages } from "../../passages/operations/passages.ts";
export { findReplacements, findReplacementsJob, getReplacements } from "../../replacements/operations/replacements.ts";
export { getStatistics, measureStatistics, statisticsJob } from "../../statistics/operations/statistics.ts";
export { backfillFilesJob, backfillJob, startBackfill } from "./backfill.ts";
export { findCopiesJob, findCopy, findCopyJob, getCopies } from "./copies.ts";
export { getPageSaving, savePagesJob, setPageSaving } from "./saving.ts";
