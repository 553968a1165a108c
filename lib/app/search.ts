// The filters that narrow a list of links or incidents.

import { z } from "zod";

export const searchInput = {
  q: z.string().max(200).optional().describe("Words that the address, title, owner or tags must all hold."),
  host: z.string().max(253).optional(),
  owner: z.string().max(254).optional(),
  tag: z.string().max(100).optional(),
};
