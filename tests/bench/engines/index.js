/** Each engine's code loads only when it is opened, so that start-up can be timed. */
export const ENGINES = {
  ebb: { open: async (folder) => (await import("./ebb.js")).openEbb(folder) },
  kuzu: { open: async (folder) => (await import("./kuzu.js")).openKuzu(folder), isPeer: true },
  ladybug: {
    open: async (folder) => (await import("./kuzu.js")).openKuzu(folder, "@ladybugdb/wasm-core"),
    isPeer: true,
    isRivalOnly: true,
  },
  graphology: {
    open: async (folder) => (await import("./graphology.js")).openGraphology(folder),
    isPeer: true,
    isRivalOnly: true,
  },
  duckdb: {
    open: async (folder) => (await import("./duckdb.js")).openDuckDb(folder),
    isPeer: true,
    isRivalOnly: true,
  },
  age: { open: async (folder) => (await import("./age.js")).openAge(folder), isPeer: true },
  wazero: { open: async (folder) => (await import("./ebb.js")).openWazero(folder) },
};
