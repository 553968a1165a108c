// Tells the judge how far a changed page is on its collection's topic.
import type { Adviser } from "../../pipeline/advice.ts";
import { topicalAdvice } from "./store.ts";

export const adviser: Adviser = { advise: topicalAdvice };
