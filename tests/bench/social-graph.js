import { writeFileSync } from "node:fs";
import { join } from "node:path";

const SYLLABLES = "an bel cor da el fi gu har is jo ka lum mi no or pe ra sol tu vi".split(" ");

/**
 * Writes a seeded social network, as a CSV file for each label and type, and describes it. It has 2.5 posts
 * for each unit of `size`. Popularity follows a power law, and the same members and posts are popular in every way.
 */
export function writeSocialGraph(folder, size) {
  let state = 88172645;
  const fraction = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
  const even = (count) => Math.floor(fraction() * count);
  // The chance of the k-th falls as k to the power of -exponent.
  const popular = (count, exponent) => Math.floor(count * fraction() ** (1 / (1 - exponent)));
  const word = () =>
    Array.from({ length: 2 + even(2) }, () => SYLLABLES[popular(SYLLABLES.length, 0.3)]).join("");
  const scaled = (share) => Math.max(8, Math.round(share * size));

  const counts = {
    Region: 30,
    Town: 600,
    Member: scaled(0.02),
    Club: scaled(0.08),
    Topic: scaled(0.1),
    Post: scaled(2.5),
  };
  const { Region, Town, Member, Club, Topic, Post } = counts;
  const each = (count, target) => Array.from({ length: count }, (_, source) => [source, target(source)]);
  const some = (share, pair) => unique(Array.from({ length: scaled(share) }, pair));
  const friends = some(0.2, () => [popular(Member, 0.45), popular(Member, 0.45)]).filter(([a, b]) => a !== b);
  const edges = {
    LIES_IN: ["Town", "Region", each(Town, () => popular(Region, 0.5))],
    HOME: ["Member", "Town", each(Member, () => even(Town))],
    FRIEND: ["Member", "Member", unique([...friends, ...friends.map(([a, b]) => [b, a])])],
    JOINED: ["Member", "Club", some(0.9, () => [popular(Member, 0.4), popular(Club, 0.6)])],
    WATCHES: ["Member", "Topic", some(0.3, () => [even(Member), popular(Topic, 0.6)])],
    WRITER: ["Post", "Member", each(Post, () => popular(Member, 0.5))],
    POSTED_IN: ["Post", "Club", each(Post, () => popular(Club, 0.5))],
    ANSWERS: ["Post", "Post", each(Post, (post) => popular(post, 0.5)).filter(([post]) => post % 2 === 1)],
    MENTIONS: ["Post", "Topic", some(2, () => [even(Post), popular(Topic, 0.7)])],
    LIKED: ["Member", "Post", some(1.2, () => [popular(Member, 0.4), popular(Post, 0.7)])],
  };

  const write = (name, header, rows) => {
    writeFileSync(join(folder, `${name}.csv`), `${header}\n${rows.join("\n")}\n`);
    return `${name}.csv`;
  };
  const name = (label) => Array.from({ length: label === "Post" ? 2 + even(7) : 1 }, word).join(" ");
  return {
    vertices: Object.entries(counts).map(([label, count]) => {
      const rows = Array.from({ length: count }, (_, id) => [id, name(label), even(10_000)]);
      return { label, file: write(label, "id,name,score", rows) };
    }),
    edges: Object.entries(edges).map(([type, [sourceLabel, targetLabel, rows]]) => {
      return { type, sourceLabel, targetLabel, file: write(type, "source,target", rows) };
    }),
  };
}

const unique = (pairs) => [...new Map(pairs.map((pair) => [String(pair), pair])).values()];
