// The other end of `ReaderThread`.
import { answerRequests } from "../ports/helper-thread.ts";
import { readPage } from "./read.ts";
import type { ReadRequest } from "./reader-thread.ts";

// JSON crosses between threads faster than the objects would.
answerRequests(async ({ body, options }: ReadRequest) => JSON.stringify(await readPage(body, options)));
