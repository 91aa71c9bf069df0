// This goes at the top of Emscripten's glue. The function that it replaces would compile the module
// itself and keep it private, but the workers need it too.
instantiateSync = (_file, imports) => [new WebAssembly.Instance(Module.wasmModule, imports)];
