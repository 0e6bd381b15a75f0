import { Model } from "../model";
import { readStored, writeStored } from "../stored";

type Scheme = "light" | "dark";

/** Gives the value of a token. */
export type Palette = (token: string) => string;

const system = matchMedia("(prefers-color-scheme: dark)");

/** Light or dark. Whatever draws on a canvas subscribes, and draws again. */
class Theme extends Model {
  /** Absent while the page follows the system. */
  #chosen = readStored<Scheme>("theme", (value) => value === "light" || value === "dark");

  constructor() {
    super();
    system.addEventListener("change", () => this.#apply());
    // A canvas does not redraw its text by itself when a font arrives.
    document.fonts.addEventListener("loadingdone", () => this.changed());
    this.#apply();
  }

  get scheme(): Scheme {
    return this.#chosen ?? systemScheme();
  }

  /** The value of a token of styles/theme.css, such as "accent" or "sans". */
  token(name: string): string {
    return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  }

  /** As `token`, for one drawing. It reads each token once, since doing so for each vertex would be slow. */
  palette(): Palette {
    const values = new Map<string, string>();
    return (token) => {
      const value = values.get(token) ?? this.token(token);
      values.set(token, value);
      return value;
    };
  }

  toggle(): void {
    const other = this.scheme === "dark" ? "light" : "dark";
    this.#chosen = other === systemScheme() ? undefined : other;
    writeStored("theme", this.#chosen);
    this.#apply();
  }

  #apply(): void {
    document.documentElement.dataset.theme = this.scheme;
    this.changed();
  }
}

function systemScheme(): Scheme {
  return system.matches ? "dark" : "light";
}

export const theme = new Theme();
