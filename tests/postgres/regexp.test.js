// Generated regular expressions must match, capture and fail as they do in PostgreSQL.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { chooser, openEbb, openPostgres, size } from "./databases.js";

const [ebb, postgres] = [openEbb(), await openPostgres()];
after(() => Promise.all([ebb.close(), postgres.close()]));

const firstSeed = Number(process.env.EBB_TEST_SEED ?? 0);
const words = (text) => text.split(" ").map((word) => word.replaceAll("␣", " "));
const quote = (text) => `'${text.replaceAll("'", "''")}'`;

const ATOMS = words(String.raw`a a a b b A é . . \w \W \s \d \n ␣ [ab] [^a] [a-é] [[:upper:]\d] []-] \x61 {`);
const CONSTRAINTS = words(String.raw`^ $ \m \M \y \Y \A \Z [[:<:]] | | | | (?#c)`);
const QUANTIFIERS = words("     * * + + ? *? +? ?? {2} {2}? {0} {0,2} {1,2}? {1,} {1,1} {1,1}?");
const STRAYS = words(String.raw`( ) [ ] { } * ? + \ - ^ , # ␣ 1 : = . [: [. (?`);

function expression(random, depth) {
  let text = "";
  for (let items = 1 + random.below(3); items > 0; items--) {
    const kind = random.below(10);
    if (kind < 4 && depth > 0) {
      text += `${random.pick(["(", "(", "(?:"])}${expression(random, depth - 1)})${random.pick(QUANTIFIERS)}`;
    } else if (kind === 4 && depth > 0) {
      text += `${random.pick(words("(?= (?! (?<= (?<!"))}${expression(random, 0)})`;
    } else {
      text += kind === 5 ? random.pick(CONSTRAINTS) : random.pick(ATOMS) + random.pick(QUANTIFIERS);
    }
  }
  return text;
}

function withStray(random, pattern) {
  const at = random.below(pattern.length + 1);
  return pattern.slice(0, at) + random.pick(STRAYS) + pattern.slice(at);
}

const textOf = (random, pieces, length) => Array.from({ length }, () => random.pick(pieces)).join("");

async function compare(count, query) {
  const differences = [];
  let answered = 0;
  for (let seed = firstSeed; seed < firstSeed + count; seed++) {
    const random = chooser(seed);
    const rows = Array.from({ length: 12 }, (_, i) => {
      return `(${i}, ${quote(textOf(random, words("a a a b b A é É ␣ \n 1 -"), random.below(7)))})`;
    });
    const statement = `SELECT t, ${query(random)} FROM (VALUES ${rows}) AS v (i, t) ORDER BY i`;
    const [got, want] = await Promise.all([ebb.run(statement), postgres.run(statement)]);
    if (got.error?.includes("not supported") || want.error?.includes("too complex")) continue;
    if (!want.error) answered++;
    if (want.error ? !got.error : !isDeepStrictEqual(got, want)) {
      const row = want.rows?.findIndex((cells, i) => !isDeepStrictEqual(cells, got.rows?.[i]));
      const show = (answer) => JSON.stringify(answer.error ?? answer.rows[row ?? 0]);
      differences.push(
        `${statement.split(" FROM (")[0]}\n  Ebb:        ${show(got)}\n  PostgreSQL: ${show(want)}`,
      );
    }
  }
  assert.ok(differences.length === 0, `${differences.length} differ:\n${differences.join("\n")}`);
  assert.ok(answered > count / 3, `only ${answered} were valid`);
}

test("matches and captures", () =>
  compare(size(500, 20_000), (random) => {
    const whole = expression(random, 2);
    const pattern = quote(random.oneIn(4) ? withStray(random, whole) : whole);
    const flags = random.pick(words("    i n p w x"));
    return `regexp_like(t, ${pattern}, '${flags}'), regexp_match(t, ${pattern}, '${flags}')::text,
      regexp_replace(t, ${pattern}, '<\\&\\2>', 'g${flags}'), regexp_split_to_array(t, ${pattern}, '${flags}')::text`;
  }));

test("SIMILAR TO", () =>
  compare(size(200, 5000), (random) => {
    const pieces = words(
      String.raw`a a b é % % % _ _ . | * ? {2} (a|b) [ab] [^a] []%] [[:alpha:]_] #" #" #% # \w $ ^ [ ]`,
    );
    const pattern = quote(textOf(random, pieces, 1 + random.below(5)));
    return `t SIMILAR TO ${pattern}, substring(t SIMILAR ${pattern} ESCAPE '#'), similar_to_escape(${pattern}, '#')`;
  }));
