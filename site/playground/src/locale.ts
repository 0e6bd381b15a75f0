// Under the C locale, WebKitGTK gives "C" as the visitor's language. Intl refuses that, and uPlot passes
// it to Intl as it loads. So main.tsx imports this file before any other.
try {
  Intl.getCanonicalLocales(navigator.language);
} catch {
  Object.defineProperty(navigator, "language", { value: "en" });
}
