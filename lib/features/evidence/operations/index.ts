export * from "./exports.ts";
export { changePageJob, originalJob } from "./files.ts";
export * from "./pictures.ts";
export { waczJob } from "./wacz-job.ts";
