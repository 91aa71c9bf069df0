// Runs one case in this process, and prints its figures.
import { measure } from "./cases.mjs";

const [name, library, share] = process.argv.slice(2);
const figures = await measure(name, library, Number(share));
console.log(JSON.stringify({ ...figures, peakBytes: 1024 * process.resourceUsage().maxRSS }));
