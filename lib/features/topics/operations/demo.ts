import type { DemoPart } from "../../../app/demo/part.ts";

export const demo = (): DemoPart => ({
  steps: {
    async 0({ call, finish, ids: { history, rivers } }) {
      await finish(call("trainTopic", { id: history, against: rivers }));
      await finish(call("trainTopic", { id: rivers, against: history }));
    },
  },
});
