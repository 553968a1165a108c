// In the demonstration, each collection watches terms that its pages have lately gained or lost.
import type { DemoPart } from "../../../app/demo/part.ts";
import { HISTORY_DAYS } from "../../../app/demo/sites.ts";

export const demo = (): DemoPart => ({
  steps: {
    async [HISTORY_DAYS]({ call, ids }) {
      await call("updateCollection", { id: ids.history, terms: ["free of charge", "digitised"] });
      await call("updateCollection", { id: ids.rivers, terms: ["climate change", "open licence"] });
    },
    async 0({ call, ids: { history: id } }) {
      const { items } = await call("listChanges", { id, term: "free of charge" });
      await call("createChangeFeed", { id });
      const note = "Our leaflet says that wills are free. Reprint it before the open day.";
      await call("markChanges", { id, ids: items.map((change) => change.id), important: true, note });
    },
  },
});
