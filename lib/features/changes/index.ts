// What other features may use. The slot on a change's row is in screens/index.ts.

export { type Change, changeRecords, keepVisitsOf } from "./records.ts";
export { type ChangeRow, changeRow } from "./row-shape.ts";
