// Prints the milliseconds from importing an engine's package to its first answer, in a new process.
import { ENGINES } from "./engines/index.js";

const began = performance.now();
const engine = await ENGINES[process.argv[2]].open(".");
const [[answer]] = await engine.query(`${engine.dialect === "sql" ? "SELECT" : "RETURN"} 1 + 1`);
const ms = performance.now() - began;
if (String(answer) !== "2") throw new Error(`1 + 1 gave ${answer}`);
console.log(ms);
process.exit();
