import type { DemoPart } from "../../../app/demo/part.ts";

export const demo = (): DemoPart => ({
  steps: {
    async 0({ call, finish, ids }) {
      const { job } = await call("setReadersScript", { id: ids.history, enabled: true });
      if (job) await finish(job);
    },
  },
});
