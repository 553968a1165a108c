import type { TokenReply } from "../lib/adapters/aws/stack.ts";
import { OPERATOR } from "../lib/app/access.ts";
import { createToken } from "../lib/app/tokens.ts";
import { RefusalError } from "../lib/ports/errors.ts";
import { handlerOf } from "./support/handler.ts";
import { cachedBetweenCalls, homeOf } from "./support/home.ts";

const home = cachedBetweenCalls(homeOf);

export const handler = handlerOf(
  async (input: Parameters<typeof createToken.perform>[1]): Promise<TokenReply<unknown>> => {
    try {
      return { created: await createToken.perform({ home: await home(), actor: OPERATOR }, input) };
    } catch (error) {
      if (!(error instanceof RefusalError)) throw error;
      return { refused: { kind: error.kind, message: error.message } };
    }
  },
);
