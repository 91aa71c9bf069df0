import { logged } from "./capture.js";
import "./example.js";
import * as tl from "tensorlane";

self.onmessage = ({ data }) => {
  self.postMessage({ logged, doubled: tl.tensor(data).mul(2).toArray() });
};
