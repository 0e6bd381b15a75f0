import "./platform.js";

export type { Connection } from "./connection.js";
export { Ebb } from "./database.js";
export { EbbError } from "./error.js";
export { sheetsOf } from "./formats/index.js";
export type { ContextReport, Family, Inspection, Slab } from "./inspection.js";
export type { Name } from "./names.js";
export type { PreparedStatement } from "./prepared.js";
export { Stepper } from "./stepper.js";
export type { Transaction } from "./transaction.js";
export type * from "./transfer-types.js";
export type {
  Actual,
  Batch,
  ConnectOptions,
  GraphName,
  Memory,
  OpenOptions,
  Plan,
  PlanStep,
  QueryOptions,
  Result,
  Sample,
  SaveOptions,
  ScriptStatement,
  SpillStorage,
  Stats,
  Trace,
  TracedOperator,
  TransactionOptions,
  TransactionState,
} from "./types.js";
export type { PackedRows, Params, Value, ValueMap } from "./values.js";
export { Edge, Path, Point, TypedText, Vertex } from "./values.js";
