// What the page remembers beside the database. A new shape for a value takes a new name, and reads the old.
const PREFIX = "ebb.playground.v1.";

/** All tabs share the browser's values. A tab's own last through its reloads. */
export type Scope = "browser" | "tab";

function storageOf(scope: Scope): Storage {
  return scope === "tab" ? sessionStorage : localStorage;
}

/** Gives nothing if the value is absent or not valid, or if the browser refuses storage. */
export function readStored<T>(
  name: string,
  isValid: (value: unknown) => boolean,
  scope: Scope = "browser",
): T | undefined {
  try {
    const value: unknown = JSON.parse(storageOf(scope).getItem(PREFIX + name) ?? "null");
    return isValid(value) ? (value as T) : undefined;
  } catch {
    return undefined;
  }
}

/** Tells whether the browser took it. */
export function writeStored(name: string, value: unknown, scope: Scope = "browser"): boolean {
  try {
    if (value === undefined) storageOf(scope).removeItem(PREFIX + name);
    else storageOf(scope).setItem(PREFIX + name, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** The names of the browser's values. */
export function storedNames(): string[] {
  try {
    return Object.keys(localStorage).flatMap((key) =>
      key.startsWith(PREFIX) ? key.slice(PREFIX.length) : [],
    );
  } catch {
    return [];
  }
}
