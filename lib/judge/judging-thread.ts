// The other end of `JudgeThread`.
import { answerRequests } from "../ports/helper-thread.ts";
import type { StepRequest } from "./judge-thread.ts";
import { step } from "./step.ts";

answerRequests(({ state, observation, pageJson, rules }: StepRequest) =>
  step(state, { page: JSON.parse(pageJson), ...observation }, rules),
);
