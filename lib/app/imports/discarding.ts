// Takes back the collection that was made for a first import, when that has brought nothing.
import { RefusalError } from "../../ports/errors.ts";
import { memberIds } from "../../store/memberships.ts";
import { startDeleting } from "../collections.ts";
import { jobView } from "../jobs/job.ts";
import { onCollection } from "../operation.ts";

export const discardCollection = onCollection({
  method: "POST",
  path: "/collections/{id}/discard",
  summary: "Delete a collection that you made yourself, while it has no links",
  status: 202,
  needs: "curator",
  input: {},
  output: jobView,
  async run(context) {
    const { home, actor, collection } = context;
    if (collection.madeBy !== actor.id || (await memberIds(home.table, collection.id, 1)).ids.length > 0)
      throw new RefusalError("conflict", "Only an admin can delete a collection that has links, or that another made.");
    return startDeleting(context);
  },
});
