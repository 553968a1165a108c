// What other features may use of this one.
export { firstVisit, isHealthy, linksOn } from "./history.ts";
export { foundLinks } from "./records.ts";
