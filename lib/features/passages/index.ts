// What other features may use of this one.
export { expressionsIn } from "./expressions.ts";
export { observeDates } from "./observed.ts";
export { type Creation, creationOf, creationStatistics } from "./statistics.ts";
export { storedVersions } from "./versions.ts";
