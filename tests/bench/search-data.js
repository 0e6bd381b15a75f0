// Seeded data for the benchmark of search.

function uniform(seed) {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return (((mixed ^ (mixed >>> 16)) >>> 0) + 0.5) / 2 ** 32;
  };
}

/** Gives a function that draws vectors around some centres, with as much noise as the centres have spread. */
export function clusteredVectors(dimensions, clusters) {
  const random = uniform(1);
  const normal = () => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
  const centres = Array.from({ length: clusters }, () => Float32Array.from({ length: dimensions }, normal));
  return () => centres[Math.floor(random() * clusters)].map((x) => x + normal());
}

/** Gives a function that draws a text of some words, whose frequencies follow Zipf's law. */
export function zipfTexts(vocabulary) {
  const random = uniform(2);
  const letter = () => String.fromCharCode(97 + Math.floor(26 * random()));
  const words = Array.from({ length: vocabulary }, () =>
    Array.from({ length: 3 + Math.floor(7 * random()) }, letter).join(""),
  );
  return (length) =>
    Array.from({ length }, () => words[Math.floor((vocabulary + 1) ** random()) - 1]).join(" ");
}
