// What the package's types need of the platform, so that they compile whatever a project's `lib` is.
/// <reference lib="es2022" preserve="true" />
/// <reference lib="esnext.disposable" preserve="true" />

declare global {
  // These merge with the DOM's declarations or with Node's, where a project has either.
  interface AbortSignal {}
  interface Blob {}
  interface URL {}
}

/** The DOM calls this BufferSource. */
export type Bytes = ArrayBuffer | ArrayBufferView<ArrayBufferLike>;

// Compilers turn `await using` into a look-up of this symbol, which older browsers lack.
(Symbol as { asyncDispose: symbol }).asyncDispose ??= Symbol.for("Symbol.asyncDispose");
