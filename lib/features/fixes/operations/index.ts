export { connectSource, disconnectSource, listConnections } from "./connections.ts";
export { listFixes, startFix, undoFix } from "./fixing.ts";
export { fixJob, undoFixJob } from "./jobs.ts";
