// Adds common tables, recursion, views and window functions to the generated queries.
import { Generator } from "./generator.js";

const bounds = ["UNBOUNDED PRECEDING", "PRECEDING", "CURRENT ROW", "FOLLOWING", "UNBOUNDED FOLLOWING"];
const wide = { id: "int", g: "int", k: "int", n: "numeric", x: "float8", d: "date", s: "text" };

export class AnalyticGenerator extends Generator {
  #names = 0;
  /** The views, and the common tables in scope, as { name, types }. */
  #relations = [];

  /** The table wide has enough in it to spill with the least work_mem. */
  tables() {
    const maybe = (value) => (this.oneIn(8) ? "NULL" : value);
    const row = (_, id) => [
      id,
      maybe(this.oneIn(2) ? 0 : this.below(9)),
      maybe(this.below(60) - 10),
      maybe((this.below(400) / 4).toFixed(2)),
      maybe(this.below(50) / 8),
      maybe(`DATE '2024-01-20' + ${this.below(70)}`),
      maybe(`repeat('${this.below(90)}', 300)`),
    ];
    const statements = [
      "DROP TABLE IF EXISTS t, u, v, wide CASCADE",
      ...super.tables(),
      `CREATE TABLE wide (${Object.entries(wide).map((column) => column.join(" "))})`,
      `INSERT INTO wide VALUES ${Array.from({ length: 160 }, row).map((cells) => `(${cells})`)}`,
    ];
    for (let n = 0; n < 3; n++) {
      const view = this.#newRelation();
      statements.push(`CREATE VIEW ${view.name} AS ${this.#typed(view.types, [])}`);
      this.#relations.push(view);
    }
    return statements;
  }

  #newRelation = () => ({ name: `named${this.#names++}`, types: ["int", ...this.someTypes()] });

  #read({ name, types }) {
    const alias = `read${this.#names++}`;
    return { text: `${name} ${alias}`, scope: types.map((type, i) => ({ name: `${alias}.c${i}`, type })) };
  }

  #typed(types, outer) {
    const items = types.map((type, i) => `c${i}::${type} AS c${i}`);
    // A few more rows keep most joins and recursions from being empty.
    const rows = [0, 1, 2].map((n) => `(${types.map((type, i) => (i === 0 ? n : this.literal(type)))})`);
    const more = this.oneIn(6) ? "" : ` UNION ALL VALUES ${rows}`;
    return `SELECT ${items} FROM (${super.query(types, outer, 0)}) typed${more}`;
  }

  source(outer, depth) {
    return this.#relations.length > 0 && this.oneIn(3)
      ? this.#read(this.pick(this.#relations))
      : super.source(outer, depth);
  }

  query(wanted, outer, depth) {
    if (!this.oneIn(depth > 0 ? 2 : 8)) return super.query(wanted, outer, depth);
    const table = this.#newRelation();
    const body = this.oneIn(3) ? this.#typed(table.types, outer) : this.#recursion(table, outer);
    const keep = this.pick(["", "MATERIALIZED ", "NOT MATERIALIZED "]);
    const others = this.#relations;
    this.#relations = [...others, table, table, table];
    const main = super.query(wanted, outer, depth);
    this.#relations = others;
    return `SELECT * FROM (WITH RECURSIVE ${table.name} AS ${keep}(${body}) ${main}) with${this.#names++}`;
  }

  /** The first column counts upwards, which ends the recursion. */
  #recursion(table, outer) {
    const [own, other] = [this.#read(table), super.source([], 0)];
    const scope = [...own.scope, ...other.scope, ...outer];
    const count = own.scope[0].name;
    const on = `${count} = ${this.pick(other.scope.filter(({ type }) => type === "int")).name}`;
    const from = this.pick([
      `${own.text} JOIN ${other.text}`,
      `${other.text} JOIN ${own.text}`,
      `${own.text} LEFT JOIN ${other.text}`,
    ]);
    const items = table.types.map((type, i) =>
      i === 0 ? `${count} + 1` : `${this.expr(type, scope, 0)}::${type}`,
    );
    const term = `SELECT ${items.join(", ")} FROM ${from} ON ${on} WHERE ${count} BETWEEN 0 AND 2`;
    return `(${this.#typed(table.types, outer)}) UNION ${this.pick(["", "ALL "])}${term}`;
  }

  /** A statement with a few window functions, whose every cell has one right value. */
  windows() {
    const items = Array.from({ length: 1 + this.below(3) }, (_, i) => `${this.#windowCall()} AS c${i}`);
    return `SELECT id, ${items.join(", ")} FROM wide WHERE id % ${this.pick([1, 1, 2, 13])} = 0`;
  }

  #windowCall() {
    const value = this.pick(Object.keys(wide));
    const count = () => this.pick([1, 2, 3, 40, "g + 1"]);
    const filter = this.pick(["", "", " FILTER (WHERE id % 3 > 0)"]);
    const ranking = () => `${this.pick(["rank", "dense_rank", "percent_rank", "cume_dist"])}()`;
    // Peers come in any order, so what depends on that is asked of a unique order.
    const anyOrder = [
      ranking,
      () => `count(${this.pick(["*", value])})${filter}`,
      () => `${this.pick(["min", "max"])}(${value})${filter}`,
      () => `${this.pick(["sum", "avg"])}(${this.pick(["k", "n", "x"])})${filter}`,
      () => `${this.pick(["stddev", "var_pop"])}(${this.pick(["k", "n"])})${filter}`,
    ];
    const uniqueOrder = [
      () => this.pick(["row_number()", `ntile(${1 + this.below(50)})`]),
      () => `${this.pick(["lag", "lead"])}(${value}, ${count()}${this.pick(["", " - 2", `, ${value}`])})`,
      () => `${this.pick(["first_value", "last_value"])}(${value})`,
      () => `nth_value(${value}, ${count()})`,
      () => `string_agg(k::text, '/')${filter}`,
    ];
    const isUnique = this.oneIn(2);
    return `${this.pick(isUnique ? [...anyOrder, ...uniqueOrder] : anyOrder)()} OVER (${this.#window(isUnique)})`;
  }

  #window(isUnique) {
    const unit = this.pick(isUnique ? ["ROWS", "ROWS", "RANGE", "GROUPS"] : ["RANGE", "GROUPS"]);
    const key = isUnique && unit === "RANGE" ? "id" : this.pick(["g", "k", "n", "x", "d"]);
    const direction = `${this.pick(["", " DESC"])}${this.pick(["", " NULLS FIRST", " NULLS LAST"])}`;
    const order = `ORDER BY ${key}${direction}${isUnique && key !== "id" ? ", id" : ""}`;
    const window = `${this.pick(["", "PARTITION BY g ", "PARTITION BY id / 100, g > 3 "])}${order}`;
    if (this.oneIn(5)) return window;
    const start = this.below(4);
    const end = Math.max(start, 1) + this.below(5 - Math.max(start, 1));
    const bound = (at) => {
      const offset = this.pick([0, 1, 2, 5, 12, 45]);
      if (at % 2 === 0) return bounds[at];
      return `${unit === "RANGE" && key === "d" ? `'${offset} days'` : offset} ${bounds[at]}`;
    };
    const exclude = this.oneIn(2)
      ? ""
      : ` EXCLUDE ${this.pick(["CURRENT ROW", "GROUP", "TIES", "NO OTHERS"])}`;
    return `${window} ${unit} BETWEEN ${bound(start)} AND ${bound(end)}${exclude}`;
  }
}
