// Rebuilds each message with this thread's own copy of the library, and sends it back.
import { parentPort } from "node:worker_threads";
import * as tl from "tensorlane";
import { registerTenths } from "./tenths.mjs";

registerTenths();
parentPort.on("message", (data) => parentPort.postMessage(tl.serialize(tl.deserialize(data))));
