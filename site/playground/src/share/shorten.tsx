import { useState } from "preact/hooks";
import { describe } from "../session/describe";
import { shorten } from "./short-link";

interface Props {
  link: string;
  onLink(short: string): void;
  onTrouble(text: string): void;
}

/** Uploads the script, so it waits to be asked. */
export function ShortenButton({ link, onLink, onTrouble }: Props) {
  const [waiting, setWaiting] = useState(false);
  const upload = async () => {
    setWaiting(true);
    onTrouble("");
    try {
      onLink(new URL(await shorten(new URL(link).hash), link).href);
    } catch (error) {
      onTrouble(`No short link: ${describe(error)}.`);
    }
    setWaiting(false);
  };
  return (
    <button type="button" disabled={!link || waiting} onClick={upload}>
      Keep it on the server, for a short link
    </button>
  );
}
