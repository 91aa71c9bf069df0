/** An order of dims in memory. */
export interface MemoryFormat {
  readonly name: "preserveFormat" | "contiguousFormat" | "channelsLast" | "channelsLast3d";
}

class NamedFormat implements MemoryFormat {
  constructor(readonly name: MemoryFormat["name"]) {
    Object.freeze(this);
  }

  toString(): string {
    return this.name;
  }

  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return `tl.${this.name}`;
  }
}

/** Keeps the order of dims that the source has. */
export const preserveFormat: MemoryFormat = new NamedFormat("preserveFormat");
/** Row-major order. */
export const contiguousFormat: MemoryFormat = new NamedFormat("contiguousFormat");
/** [N, C, H, W], stored with the channels innermost. */
export const channelsLast: MemoryFormat = new NamedFormat("channelsLast");
/** [N, C, D, H, W], stored with the channels innermost. */
export const channelsLast3d: MemoryFormat = new NamedFormat("channelsLast3d");

/** @internal In the order of the C++ enum. */
export const memoryFormats = [preserveFormat, contiguousFormat, channelsLast, channelsLast3d];
