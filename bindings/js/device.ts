/** Where a tensor lives. `tl.device("cpu")` makes one. */
export interface Device {
  readonly type: string;
  readonly index: number | null;
  equals(other: unknown): boolean;
  toString(): string;
}

/** A device or its name. */
export type DeviceLike = Device | string;

/** @internal */
export class ParsedDevice implements Device {
  constructor(
    readonly type: string,
    readonly index: number | null,
  ) {
    Object.freeze(this);
  }

  equals(other: unknown): boolean {
    return other instanceof ParsedDevice && other.type === this.type && other.index === this.index;
  }

  toString(): string {
    return this.index === null ? this.type : `${this.type}:${this.index}`;
  }

  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return `device("${this}")`;
  }
}

/** @internal */
export const cpu: Device = new ParsedDevice("cpu", null);
/** @internal */
export const meta: Device = new ParsedDevice("meta", null);
