// Builds an ONNX model in memory from a case's graph function.
import proto from "onnx-proto";
import { typedArrayOf } from "../inputs.mjs";

const { onnx } = proto;
const { AttributeType } = onnx.AttributeProto;

function elementType(dtype) {
  const name = { float32: "FLOAT", float64: "DOUBLE" }[dtype] ?? dtype.toUpperCase();
  return onnx.TensorProto.DataType[name];
}

function attribute([name, value]) {
  if (typeof value === "string") {
    return { name, type: AttributeType.STRING, s: new TextEncoder().encode(value) };
  }
  if (Array.isArray(value)) return { name, type: AttributeType.INTS, ints: value };
  if (typeof value === "object") return { name, type: AttributeType.FLOAT, f: value.float };
  return { name, type: AttributeType.INT, i: value };
}

/** The model's bytes. Its outputs are "result", and "done", which is a single number. */
export function buildModel(describe, inputs) {
  const graph = { name: "case", node: [], initializer: [], input: [], output: [] };

  function store({ dtype, shape, data, constant }) {
    const name = `stored${graph.initializer.length}`;
    const elemType = elementType(dtype);
    const rawData = new Uint8Array(data.buffer);
    graph.initializer.push({ name, dataType: elemType, dims: shape, rawData });
    // An initializer that is also an input lives in the wasm heap but is never constant-folded.
    if (!constant) {
      const dim = shape.map((dimValue) => ({ dimValue }));
      graph.input.push({ name, type: { tensorType: { elemType, shape: { dim } } } });
    }
    return name;
  }

  function op(opType, input, attributes = {}, outputCount = 1) {
    const output = Array.from({ length: outputCount }, (_, i) => `node${graph.node.length}_${i}`);
    graph.node.push({
      opType,
      input,
      output,
      attribute: Object.entries(attributes).map(attribute),
    });
    return outputCount === 1 ? output[0] : output;
  }

  function constant(dtype, values) {
    const shape = Array.isArray(values) ? [values.length] : [];
    return store({ dtype, shape, data: typedArrayOf(dtype, [values].flat()), constant: true });
  }

  function expose(name, value) {
    const { output } = graph.node.find((node) => node.output.includes(value));
    output[output.indexOf(value)] = name;
    graph.output.push({ name });
  }

  const cast = (x, dtype) => op("Cast", [x], { to: elementType(dtype) });
  expose("result", describe({ op, constant, cast }, ...inputs.map(store)));
  expose("done", op("Identity", [constant("float32", 0)]));
  return onnx.ModelProto.encode({ irVersion: 9, opsetImport: [{ version: 20 }], graph }).finish();
}
