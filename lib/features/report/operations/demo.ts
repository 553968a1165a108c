import { atTheEnd, type DemoPart } from "../../../app/demo/part.ts";

export const demo = (): DemoPart => ({
  steps: atTheEnd(({ call, finish }, id) => finish(call("makeReport", { id }))),
});
