// What the page and the playground's worker say to each other.
import type { Preview } from "../../shared/preview";

export interface Job {
  code: string;
  /** The addresses that the code sees as the global `samples`. */
  samples: Record<string, string>;
}

export type Report =
  | { kind: "output"; parts: (string | Preview)[] }
  | { kind: "done"; milliseconds: number }
  | { kind: "error"; message: string; line?: number };
