import { report } from "./report.js";

self.onmessage = async ({ data }) => self.postMessage(await report(data));
