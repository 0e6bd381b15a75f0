import { defineConfig } from "vite";
import { LICENCES, notePackages, workerLicences } from "./build/licences.ts";
import { manual } from "./build/manual.ts";
import { offline } from "./build/offline.ts";
import { samples } from "./build/samples.ts";

export default defineConfig({
  base: "./",
  plugins: [samples(), manual(), workerLicences(), offline()],
  // The Content-Security-Policy allows no data: URLs.
  build: {
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 800,
    license: { fileName: LICENCES },
    rolldownOptions: { input: ["index.html", "manual.html"] },
  },
  worker: { format: "es", plugins: () => [notePackages()] },
});
