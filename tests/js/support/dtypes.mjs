// Dtype names by class, written out so that they do not depend on the code under test.

const SIGNED_INTEGERS = ["int8", "int16", "int32", "int64"];
export const UNSIGNED = ["uint8", "uint16", "uint32", "uint64"];
export const INTEGERS = [...SIGNED_INTEGERS, ...UNSIGNED];
export const HALVES = ["float16", "bfloat16"];
export const FLOATS = [...HALVES, "float32", "float64"];
export const COMPLEX = ["complex64", "complex128"];
export const REALS = [...INTEGERS, ...FLOATS];
export const NUMBERS = [...REALS, ...COMPLEX];
export const DTYPES = ["bool", ...NUMBERS];
