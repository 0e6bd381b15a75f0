// Keeps shared texts in KV, under their hashes.
import { refusal } from "./http.js";

/** @typedef {{ get(key: string): Promise<string | null>, put(key: string, value: string): Promise<void> }} Store */

/**
 * So many bytes of the hash cannot be guessed, or matched by another text. Ids are in published links, so
 * never change how one is made.
 */
const ID_BYTES = 16;
const ID = /^[\w-]{22}$/;
/** Starts each stored value, and names its form. */
const FORM = "v1\n";

/**
 * @param {Store} store
 * @param {string} text
 * @returns {Promise<Response>}
 */
export async function putShare(store, text) {
  const hash = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  const base64 = btoa(String.fromCharCode(...new Uint8Array(hash, 0, ID_BYTES)));
  const id = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  try {
    await store.put(id, FORM + text);
  } catch (cause) {
    // KV refuses a second write to a key within a second.
    const kept = await store.get(id).catch(() => null);
    if (kept === null) return unavailable("keep", cause);
  }
  return Response.json({ id }, { status: 201, headers: { Location: `/api/share/${id}` } });
}

/**
 * @param {Store} store
 * @param {string} id
 * @returns {Promise<Response>}
 */
export async function getShare(store, id) {
  let kept;
  try {
    kept = ID.test(id) ? await store.get(id) : null;
  } catch (cause) {
    return unavailable("read", cause);
  }
  if (!kept?.startsWith(FORM))
    return refusal(404, "ProtocolError", "UnknownShare", "nothing is kept under this id");
  const headers = {
    // Anyone can store anything, so a browser must never take it for a page or a script.
    "Content-Type": "text/plain; charset=utf-8",
    "Content-Security-Policy": "sandbox",
    "Cache-Control": "public, max-age=31536000, immutable",
  };
  return new Response(kept.slice(FORM.length), { headers });
}

/**
 * @param {string} verb
 * @param {unknown} cause
 * @returns {Response}
 */
function unavailable(verb, cause) {
  return refusal(503, "ProtocolError", "StorageUnavailable", `cannot ${verb} the text: ${cause}`);
}
