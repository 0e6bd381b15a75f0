// Users' text, as it must be written in a statement.

export function quoteString(text: string): string {
  return JSON.stringify(text);
}

/** No keyword is reserved in Cypher, so only a name's characters can call for backticks. */
export function quoteName(name: string): string {
  return /^[a-z_]\w*$/i.test(name) ? name : inBackticks(name);
}

export function inBackticks(name: string): string {
  return `\`${name.replaceAll("`", "``")}\``;
}

/** The name that a word stands for, in backticks or not. */
export function unquoteName(word: string): string {
  return word.startsWith("`") ? word.slice(1, -1).replaceAll("``", "`") : word;
}

/** SQL folds a bare name to lower case, and reserves some words, which the caller tells. */
export function quoteSqlName(name: string, reserved: ReadonlySet<string>): string {
  const isBare = /^[a-z_][a-z\d_]*$/.test(name) && !reserved.has(name.toUpperCase());
  return isBare ? name : `"${name.replaceAll('"', '""')}"`;
}

/** The statement that changes a setting. */
export function assignment(name: string, value: string): string {
  return `SET ${quoteName(name)} = ${quoteString(value)}`;
}
