/** The most that one drawing holds. */
export const CAP = { vertices: 20_000, edges: 100_000 };
