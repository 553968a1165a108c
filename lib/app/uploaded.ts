import { z } from "zod";
import { line } from "./fields.ts";

/** Names a file of captures that has been uploaded. */
export const uploaded = z.strictObject({
  upload: z.string().regex(/^\w{1,40}$/, "must be an upload's id"),
  name: line(300).default("The file").describe("For messages."),
});
