// The process that `readIsolated` starts for one file. It ends when its parent ends it, or goes away.
import { answer, type Request } from "./isolated-readers.ts";

process.on("message", async (request: Request) => process.send?.(await answer(request)));
