export { listCitations } from "./citations.ts";
export { getLinkedFiles, setLinkedFiles } from "./linked-files.ts";
export { scanJob } from "./scan/job.ts";
export { sourceRemovalJob } from "./scan/removal.ts";
export { deleteSource, getSource, listSources, rescanSource, updateSource } from "./sources.ts";
export { recognizeSource, startRescan, startScan } from "./start.ts";
