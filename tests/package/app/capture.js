/** The text of every `console.log` call since this module was imported. */
export const logged = [];

/** As Node prints the values that an example is likely to show. */
function show(value, nested) {
  if (Array.isArray(value)) return `[${value.map((item) => show(item, true)).join(", ")}]`;
  if (ArrayBuffer.isView(value)) {
    return `${value.constructor.name}(${value.length}) ${show([...value])}`;
  }
  if (typeof value === "bigint") return `${value}n`;
  return typeof value === "string" && nested ? `'${value}'` : String(value);
}

// A browser's console cannot be read back as text.
console.log = (...values) => logged.push(values.map((value) => show(value)).join(" "));
