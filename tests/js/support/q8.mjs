// A registered dtype for tests: fixed point, with eight bits on each side.
import * as tl from "tensorlane";

export const Q8_DEFINITION = {
  name: "q8_8",
  storage: tl.int16,
  compute: tl.float32,
  classes: ["number", "ord"],
  decode: (bits) => bits / 256,
  encode: (value) => Math.round(value * 256),
};

export const q8 = tl.registerDType(Q8_DEFINITION);
