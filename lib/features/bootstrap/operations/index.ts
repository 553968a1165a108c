export { bootstrapJob } from "./job.ts";
export { listBootstrapSources, startBootstrap } from "./operations.ts";
