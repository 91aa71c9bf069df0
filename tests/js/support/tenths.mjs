import * as tl from "tensorlane";

const decode = (stored) => stored / 10;
const encode = (value) => Math.round(value * 10);

/** A fixed-point dtype, which each thread has to register for itself. */
export const registerTenths = () =>
  tl.registerDType({
    name: "tenths",
    storage: tl.int16,
    compute: tl.float32,
    classes: ["number"],
    decode,
    encode,
  });
