// What other features may use of this one.
export {
  type Candidate,
  listQueue,
  type MemberKeys,
  memberKeysOf,
  type Offered,
  offerLinks,
  unscoredSuggestions,
} from "./queue.ts";
export { linkKeyOf, type Mention, suggestions } from "./record.ts";
