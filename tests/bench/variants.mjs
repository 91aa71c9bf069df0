// Turns a case's entry for one library into things that can be checked and timed.
// A variant has `compute()` for its shape and values, `repeat(count)` and `close()`.

/** The variants of one function, for a library whose tensors are JS objects. */
async function tensorVariants(library, way, inputs) {
  const { upload, bind, finish, read, free } = library;
  const temporaries = [];
  function temp(x) {
    temporaries.push(x);
    return x;
  }
  function release(result) {
    free(result);
    while (temporaries.length > 0) free(temporaries.pop());
  }

  const tensors = inputs.map(upload);
  const close = () => {
    for (const x of [...temporaries.splice(0), ...tensors.splice(0)]) free(x);
  };
  const context = { ...library.context, temp };
  const fn = way.setup ? await way.setup(context, ...tensors) : way.bind(null, context);
  const calls = bind ? bind(fn, tensors) : [fn.bind(null, ...tensors)];

  return calls.map((call) => ({
    async compute() {
      const result = call();
      await finish?.(result);
      const contents = read(result);
      release(result);
      return contents;
    },
    // Only lazy libraries pay for an await.
    repeat: finish
      ? async (count) => {
          for (let i = 0; i < count; i++) release(await finish(call()));
        }
      : (count) => {
          for (let i = 0; i < count; i++) release(call());
        },
    close,
  }));
}

/** Every way in which the library can run the case. Throws if there is none. */
export async function variantsOf(library, entry, inputs) {
  if (!entry) throw new Error("no such op");
  const lacking = inputs.find(({ dtype }) => library.dtypes?.includes(dtype) === false);
  if (lacking) throw new Error(`no ${lacking.dtype}`);

  const variants = [];
  for (const way of [entry].flat()) {
    if (library.prepare) variants.push(await library.prepare(way, inputs));
    else variants.push(...(await tensorVariants(library, way, inputs)));
  }
  return variants;
}
