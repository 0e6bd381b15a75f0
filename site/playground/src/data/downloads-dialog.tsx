import { Check } from "lucide-preact";
import type { Session } from "../session/session";
import type { Downloads } from "../session/urls";
import { Dialog } from "../ui/dialog";
import { pick } from "./pick";

/** Asks for the files behind the URLs that a script loads, since the page fetches nothing from elsewhere. */
export function DownloadsDialog({ session, downloads }: { session: Session; downloads: Downloads }) {
  const { urls } = downloads;
  const choose = (url: string) => pick({}, ([file]) => file && session.supply(url, file));
  return (
    <Dialog
      title={
        urls.length > 1 ? "This script loads files from the web" : "This script loads a file from the web"
      }
      onClose={() => session.giveUpDownloads()}
      dismiss="Cancel"
    >
      <p>
        The page fetches nothing from other sites. Download each file, then choose it or drop it here, and the
        script will run.
      </p>
      <ul class="downloads">
        {urls.map((url) => (
          <li key={url}>
            <a href={url} target="_blank" rel="noopener noreferrer">
              {url}
            </a>
            {session.files.has(url) ? (
              <Check aria-label="Given" />
            ) : (
              <button type="button" onClick={() => choose(url)}>
                Choose file
              </button>
            )}
          </li>
        ))}
      </ul>
    </Dialog>
  );
}

/** Gives each file to the URL that ends in its name, or to the only one that is left. It returns the others. */
export function supplyDownloads(session: Session, files: File[]): File[] {
  return files.filter((file) => {
    const missing = session.downloads?.urls.filter((url) => !session.files.has(url)) ?? [];
    const isNamed = (url: string) =>
      [file.name, encodeURIComponent(file.name)].includes(
        url
          .replace(/[?#].*/, "")
          .split("/")
          .at(-1) ?? "",
      );
    const url =
      missing.find(isNamed) ?? (missing.length === 1 && files.length === 1 ? missing[0] : undefined);
    if (url) session.supply(url, file);
    return !url;
  });
}
