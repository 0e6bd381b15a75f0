// Makes tables, and queries over them that are well typed and cannot fail.

const columns = {
  t: { id: "int", a: "int", b: "int", s: "text", n: "numeric", d: "date", j: "jsonb", i: "interval" },
  u: { id: "int", a: "int", s: "text", f: "bool", x: "float8", l: "int[]", j: "jsonb" },
  v: { a: "int", b: "int", n: "numeric", x: "float8", l: "int[]", i: "interval" },
};
const types = [
  "int",
  "int",
  "int",
  "text",
  "numeric",
  "date",
  "bool",
  "float8",
  "jsonb",
  "int[]",
  "interval",
];
const documents = [
  "null",
  "[]",
  "[null]",
  "1",
  "2.50",
  '"a"',
  "true",
  '["a", 1]',
  '{"a": null}',
  '{"a": [1]}',
];

/** A column as both sides give it alike. Either may show any of a group's equal intervals. */
const shown = (name, type) =>
  ({ jsonb: `${name}::text`, "int[]": `${name}::text`, interval: `extract(epoch FROM ${name})` })[type] ??
  name;

export class Generator {
  #aliases = 0;

  constructor(chooser) {
    Object.assign(this, chooser);
  }

  /** The statements that make and fill the tables. Few distinct values and many nulls make rows meet. */
  tables() {
    const statements = [];
    for (const [table, own] of Object.entries(columns)) {
      const entries = Object.entries(own);
      const definitions = entries.map(
        ([name, type]) => `${name} ${type}${name === "id" ? " PRIMARY KEY" : ""}`,
      );
      const row = (_, id) =>
        `(${entries.map(([name, type]) => (name === "id" ? id : this.oneIn(5) ? "NULL" : this.literal(type)))})`;
      statements.push(
        `DROP TABLE IF EXISTS ${table}`,
        `CREATE TABLE ${table} (${definitions})`,
        `INSERT INTO ${table} VALUES ${Array.from({ length: 6 + this.below(8) }, row)}`,
      );
      if (this.oneIn(2)) statements.push(`CREATE INDEX ON ${table} (${this.pick(entries)[0]})`);
    }
    return statements;
  }

  literal(type) {
    return {
      int: () => `${this.below(7) - 1}`,
      text: () => `'${this.pick(["", "a", "ab", "B", "b_", "abc"])}'::text`,
      numeric: () => this.pick(["0.50", "1.00", "2.00", "-1.25"]),
      date: () => `DATE '2024-0${1 + this.below(3)}-${28 + this.below(2)}'`,
      bool: () => this.pick(["true", "false"]),
      float8: () => `'${this.pick(["NaN", "NaN", "Infinity", "1", "-2.5"])}'::float8`,
      jsonb: () => `'${this.pick(documents)}'::jsonb`,
      "int[]": () => `'{${this.pick(["", "1", "NULL", "1,NULL", "1,2"])}}'::int[]`,
      interval: () => `'${this.pick(["1 day", "24 hours", "1 mon", "30 days", "30 days 1 hour"])}'::interval`,
    }[type]();
  }

  /** A scope is a list of { name, type }. */
  expr(type, scope, depth) {
    const named = scope.filter((column) => column.type === type);
    if (depth <= 0 || this.oneIn(type === "bool" ? 12 : 2)) {
      if (named.length > 0 && !this.oneIn(5)) return this.pick(named).name;
      return this.oneIn(8) ? `NULL::${type}` : this.literal(type);
    }
    const e = (type) => this.expr(type, scope, depth - 1);
    const general = [
      () => `CASE WHEN ${e("bool")} THEN ${e(type)}${this.oneIn(3) ? "" : ` ELSE ${e(type)}`} END`,
      () => `coalesce(${e(type)}, ${e(type)})`,
      () => `${this.pick(["nullif", "least", "greatest"])}(${e(type)}, ${e(type)})`,
      () => `(${this.query([type], scope, depth - 1)} ORDER BY 1 LIMIT 1)`,
    ];
    return this.pick([...general, ...this.forms(type, e, scope, depth - 1)])();
  }

  forms(type, e, scope, depth) {
    const any = this.pick(types);
    const not = this.pick(["", "NOT "]);
    const compare = this.pick(["=", "=", "<>", "<", "<=", ">", ">="]);
    const key = this.pick(["'a'", "0", "-1"]);
    return {
      int: [
        () => `(${e("int")} ${this.pick(["+", "-", "*"])} ${e("int")})`,
        () => `(${e("int")} ${this.pick(["/", "%"])} nullif(${e("int")}, 0))`,
        () => `length(${e("text")})`,
        () => `(${e("numeric")})::int`,
        () => `(${e("date")} - ${e("date")})`,
        () => `(${e("int[]")})[${e("int")}]`,
      ],
      text: [
        () => `(${e("text")} || ${e(this.pick(["text", "int"]))})`,
        () => `upper(${e("text")})`,
        () => `(${e("jsonb")} ->> ${key})`,
        () => `substr(${e("text")}, ${e("int")}, 2)`,
      ],
      // Each keeps two places, so that equal numerics also print alike.
      numeric: [() => `(${e("numeric")} + ${e("int")})`, () => `round(${e("numeric")} / 3, 2)`],
      date: [() => `(${e("date")} + ${e("int")})`],
      float8: [() => `(${e("float8")} ${this.pick(["+", "-"])} ${e("float8")})`],
      jsonb: [
        () => `(${e("jsonb")} -> ${key})`,
        () => `(${e("jsonb")} || ${e("jsonb")})`,
        () => `to_jsonb(${e(this.pick(["int", "text", "date", "int[]"]))})`,
        () => `jsonb_build_object('a', ${e(this.pick(["jsonb", "int[]"]))})`,
      ],
      "int[]": [
        () => `ARRAY[${e("int")}, ${e("int")}]`,
        () => `(${e("int[]")} || ${e(this.pick(["int", "int[]"]))})`,
      ],
      interval: [() => `(${e("interval")} ${this.pick(["+", "-"])} ${this.literal("interval")})`],
      bool: [
        () => `(${e("jsonb")} @> ${e("jsonb")})`,
        () => `(${e("int[]")} ${this.pick(["@>", "&&"])} ${e("int[]")})`,
        () => `(${e("int")} ${compare} ${this.pick(["ANY", "ALL"])} (coalesce(${e("int[]")})))`,
        ...Array(4).fill(() => `(${e(any)} ${compare} ${e(any)})`),
        ...Array(3).fill(() => `(${e("bool")} ${this.pick(["AND", "OR"])} ${e("bool")})`),
        () => `(${e("int")} ${compare} ${e("numeric")})`,
        () => `(NOT ${e("bool")})`,
        () => `(${e(any)} IS ${not}NULL)`,
        () => `(${e(any)} IS ${not}DISTINCT FROM ${e(any)})`,
        () => `(${e(any)} ${not}BETWEEN ${e(any)} AND ${e(any)})`,
        () => `(${e(any)} ${not}IN (${e(any)}, ${e(any)}))`,
        () => `(${e("text")} ${not}LIKE '${this.pick(["a%", "%b%", "_", "b\\_", "%"])}')`,
        () => `(${e(any)} ${not}IN (${this.query([any], scope, depth)}))`,
        () => `(${e(any)} ${compare} ${this.pick(["ANY", "ALL"])} (${this.query([any], scope, depth)}))`,
        () => `(${not}EXISTS (${this.query([any], scope, depth)}))`,
      ],
    }[type];
  }

  someTypes() {
    return Array.from({ length: 1 + this.below(3) }, () => this.pick(types));
  }

  source(outer, depth) {
    const alias = `r${this.#aliases++}`;
    if (depth > 0 && this.oneIn(3)) {
      const own = ["int", ...this.someTypes()];
      const scope = own.map((type, i) => ({ name: `${alias}.c${i}`, type }));
      return { text: `LATERAL (${this.query(own, outer, depth - 1)}) ${alias}`, scope };
    }
    const table = this.pick(Object.keys(columns));
    const scope = Object.entries(columns[table]).map(([name, type]) => ({ name: `${alias}.${name}`, type }));
    return { text: `${table} ${alias}`, scope };
  }

  from(outer, depth) {
    let { text, scope } = this.source(outer, depth);
    const ofType = (scope, type) => scope.filter((column) => column.type === type);
    for (let joins = this.below(depth + 1); joins > 0; joins--) {
      const kind = this.pick(["", "", "LEFT", "LEFT", "RIGHT", "FULL", "CROSS"]);
      const mayReadLeft = kind !== "RIGHT" && kind !== "FULL" && this.oneIn(3);
      const right = this.source(mayReadLeft ? [...outer, ...scope] : outer, depth);
      const shared = types.filter(
        (type) => ofType(scope, type).length > 0 && ofType(right.scope, type).length > 0,
      );
      const type = this.pick(shared);
      const on = [`${this.pick(ofType(scope, type)).name} = ${this.pick(ofType(right.scope, type)).name}`];
      scope = [...scope, ...right.scope];
      if (kind !== "FULL" && this.oneIn(2))
        on.splice(this.below(2), 1, `${this.expr("bool", scope, 1)} IS NOT FALSE`);
      text += ` ${kind} JOIN ${right.text}${kind === "CROSS" ? "" : ` ON ${on.join(" AND ")}`}`;
    }
    return { text, scope };
  }

  aggregate(type, scope) {
    const column = (type) =>
      this.pick(scope.filter((column) => column.type === type))?.name ?? this.literal(type);
    const distinct = this.oneIn(4) ? "DISTINCT " : "";
    const json = column("jsonb");
    const extreme = `${this.pick(["min", "max"])}(${column(type)})`;
    return this.pick(
      {
        int: [
          extreme,
          "count(*)::int",
          `count(${distinct}${column(this.pick(types))})::int`,
          `sum(${distinct}${column("int")})::int`,
        ],
        numeric: [extreme, `sum(${column("numeric")})`, `round(avg(${distinct}${column("int")}), 2)`],
        jsonb: [`jsonb_agg(${distinct}${json} ORDER BY ${json})`],
        bool: [`bool_${this.pick(["and", "or"])}(${column("int")} > 1)`],
      }[type] ?? [extreme],
    );
  }

  select(wanted, outer, depth) {
    const from = this.from(outer, depth);
    const scope = [...from.scope, ...outer];
    const lenient = this.pick(["", " IS NOT FALSE", " IS NOT TRUE"]); // or nulls would leave most answers empty
    const where = this.oneIn(3) ? "" : ` WHERE ${this.expr("bool", scope, depth + 1)}${lenient}`;
    let [visible, grouping] = [scope, ""];
    if (this.oneIn(3)) {
      const keys = Array.from({ length: this.below(3) }, () => this.pick(from.scope));
      visible = keys;
      grouping = keys.length > 0 ? ` GROUP BY ${keys.map((key) => key.name)}` : "";
      if (this.oneIn(4))
        grouping += ` HAVING ${this.aggregate("int", from.scope)} <> ${this.expr("int", keys, 1)}`;
    }
    const item = (type) =>
      visible !== scope && this.oneIn(2) ? this.aggregate(type, from.scope) : this.expr(type, visible, depth);
    const items = wanted.map((type, i) => `${item(type)} AS c${i}`);
    return `SELECT ${this.oneIn(5) ? "DISTINCT " : ""}${items.join(", ")} FROM ${from.text}${where}${grouping}`;
  }

  /** A query with columns of some types, which may read the columns of the queries around it. */
  query(wanted, outer, depth) {
    const select = () => this.select(wanted, this.oneIn(2) ? outer : [], depth);
    if (this.oneIn(6)) {
      return `${select()} ${this.pick(["UNION", "INTERSECT", "EXCEPT"])}${this.pick(["", " ALL"])} ${select()}`;
    }
    if (this.oneIn(8))
      return `SELECT * FROM (${select()} ${this.order(wanted)} ${this.limit()}) r${this.#aliases++}`;
    return select();
  }

  /** A whole statement, whose answer can be compared. */
  statement(isOrdered) {
    const wanted = this.someTypes();
    const query = this.query(wanted, [], 1 + this.below(2));
    if (wanted.every((type) => shown("c", type) === "c"))
      return `${query} ${isOrdered ? this.order(wanted) : ""}`;
    const items = wanted.map((type, i) => `${shown(`c${i}`, type)} AS shown${i}`);
    return `SELECT ${items} FROM (${query}) whole ${isOrdered ? this.order(wanted, (i) => `c${i}`) : ""}`;
  }

  /** Orders by every column, so that there is one right answer. */
  order(wanted, name = (i) => i + 1) {
    const key = (_, i) =>
      `${name(i)}${this.pick(["", " DESC"])}${this.pick(["", " NULLS FIRST", " NULLS LAST"])}`;
    return `ORDER BY ${wanted.map(key).reverse().join(", ")}`;
  }

  limit() {
    return `LIMIT ${1 + this.below(6)} OFFSET ${this.below(3)}`;
  }
}
