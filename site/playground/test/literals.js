const PIECES = [
  ...'"\\[{=+-@＝; \n\r\t\u0001\u0085\u00a0\u2028\ufeff🌊a1.e',
  "}}::vertex",
  "NaN",
  "Infinity",
  "null",
];

/** Makes Cypher literals: strings, numbers, the given specials, and lists and maps of them. */
export function literals(seed, specials) {
  const below = (n) => {
    seed = (seed * 48271) % 2147483647;
    return seed % n;
  };
  const pick = (list) => list[below(list.length)];
  const some = (make) => Array.from({ length: below(4) }, make);
  const scalars = [
    () => JSON.stringify(some(() => pick(PIECES)).join("")),
    () => pick(specials),
    () => `${below(2000) - 1000}`,
    () => `${below(2000) - 1000}.${below(100)}e${below(44) - 22}`,
  ];
  const literal = (depth) => {
    const list = () => `[${some(() => literal(depth - 1))}]`;
    const map = () => `{${some((_, i) => `\`${["__proto__", 'a"', "é b"][i]}\`: ${literal(depth - 1)}`)}}`;
    return pick(depth > 0 ? [...scalars, list, map] : scalars)();
  };
  return literal;
}
