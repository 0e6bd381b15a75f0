import { defineConfig } from "vite";
import { manual } from "./build/manual.ts";
import { offline } from "./build/offline.ts";
import { samples } from "./build/samples.ts";

export default defineConfig({
  base: "./",
  plugins: [samples(), manual(), offline()],
  // The Content-Security-Policy allows no data: URLs.
  build: {
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 800,
    license: { fileName: "licenses.md" },
    rolldownOptions: { input: ["index.html", "manual.html"] },
  },
  worker: { format: "es" },
});
