// Reads and refuses requests, in the same way for every route.

const MOST_BODY_BYTES = 256 << 10;
/** A body left unread breaks the connection, and its sender may then never see the refusal. */
const MOST_DISCARDED_BYTES = 16 << 20;

const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/**
 * Gives the text of a request's body, or else the answer that refuses it.
 * @param {Request} request
 * @returns {Promise<string | Response>}
 */
export async function readText(request) {
  const body = request.body ? await readWithinLimit(request.body) : new Blob();
  if (!body) {
    const message = `the body is larger than this server's limit of ${MOST_BODY_BYTES >> 10} kB`;
    return refusal(413, "LimitExceeded", "RequestTooLarge", message);
  }
  const bytes = await body.arrayBuffer();
  try {
    return utf8.decode(bytes);
  } catch {
    return refusal(400, "ProtocolError", "MalformedRequest", "the body is not valid UTF-8");
  }
}

/**
 * @param {ReadableStream<Uint8Array<ArrayBuffer>>} stream
 * @returns {Promise<Blob | undefined>}
 */
async function readWithinLimit(stream) {
  const chunks = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size <= MOST_BODY_BYTES) chunks.push(chunk);
    if (size > MOST_DISCARDED_BYTES) break;
  }
  return size <= MOST_BODY_BYTES ? new Blob(chunks) : undefined;
}

/**
 * @param {number} status
 * @param {string} kind
 * @param {string} code
 * @param {string} message
 * @returns {Response}
 */
export function refusal(status, kind, code, message) {
  return Response.json({ error: { class: kind, code, message } }, { status });
}
