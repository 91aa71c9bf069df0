file(GLOB_RECURSE binding_sources CONFIGURE_DEPENDS *.cc)
add_executable(core ${binding_sources})
set_target_properties(core PROPERTIES SUFFIX .mjs LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/instantiate.js)
target_include_directories(core PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(core PRIVATE tensorlane embind)

# Outside the kernels, copying a few dims or a small struct must not become `memory.copy`, which is
# a call into the runtime. Small code matters more there than unrolled code, except on the way that
# every op takes.
# Link-time optimization saves the calls between that way's many small functions.
set(glue_options -Os -flto -fno-vectorize -fno-slp-vectorize -fno-unroll-loops -mno-bulk-memory-opt
                 "SHELL:-mllvm -disable-loop-idiom-all")
target_compile_options(core PRIVATE ${glue_options})
target_compile_options(tensorlane PRIVATE ${glue_options})
set(src ${PROJECT_SOURCE_DIR}/src)
set(kernel_options -O2 -fno-lto -funroll-loops -mbulk-memory-opt)
file(GLOB_RECURSE kernel_sources ${src}/kernels/*.cc)
set_source_files_properties(${kernel_sources} TARGET_DIRECTORY tensorlane
                            PROPERTIES COMPILE_OPTIONS "${kernel_options};-mllvm=-unroll-runtime=false")
# V8 unrolls vector loops well enough by itself, but not these scalar ones.
set_source_files_properties(${src}/kernels/gather.cc TARGET_DIRECTORY tensorlane
                            PROPERTIES COMPILE_OPTIONS "${kernel_options}")
file(GLOB hot_sources ${src}/tensor/*.cc ${src}/schema/typing.cc ${src}/exec/tile_*.cc ${src}/exec/*_pass.cc
     ${src}/ops/single_kernel.cc)
set_source_files_properties(${hot_sources} TARGET_DIRECTORY tensorlane PROPERTIES COMPILE_OPTIONS -O2)
set_source_files_properties(module.cc wire.cc PROPERTIES COMPILE_OPTIONS -O2)
# These only parse text or chain other ops, which then take the time.
file(GLOB cold_sources ${src}/io/*.cc ${src}/ops/counting.cc ${src}/ops/svd.cc ${src}/types/device.cc
     ${src}/nn/convolution.cc ${src}/nn/linear.cc ${src}/nn/normalization.cc ${src}/nn/pad.cc
     ${src}/nn/pool.cc ${src}/ops/einsum.cc ${src}/ops/tracer.cc ${src}/shape/symbols.cc
     ${src}/types/registry.cc ${src}/exec/chaining.cc ${src}/exec/table_pass.cc)
set_source_files_properties(${cold_sources} TARGET_DIRECTORY tensorlane PROPERTIES COMPILE_OPTIONS -Oz)
file(GLOB cold_bindings api/*.cc describe.cc dtype_rules.cc stand_ins.cc text.cc tracing.cc)
set_source_files_properties(${cold_bindings} PROPERTIES COMPILE_OPTIONS -Oz)

target_link_options(
  core
  PRIVATE
  -O2
  -Wno-version-check
  -Wl,-mllvm,-disable-loop-idiom-all
  # It would replace the zeros in the data, which cost nothing after gzip, with code that does.
  -sBINARYEN_EXTRA_PASSES=--skip-pass=memory-packing
  -sMODULARIZE
  -sEXPORT_ES6
  # Loading is synchronous, from bytes that the bundle holds; this glue runs in Node as well.
  -sWASM_ASYNC_COMPILATION=0
  -sENVIRONMENT=web,worker
  -sINCOMING_MODULE_JS_API=wasmMemory,locateFile
  --pre-js=${CMAKE_CURRENT_SOURCE_DIR}/instantiate.js
  # No `eval`, so that a strict content security policy is met.
  -sDYNAMIC_EXECUTION=0
  -sEMBIND_AOT
  -sFILESYSTEM=0
  # Workers run only kernels, which need neither pthreads nor this glue.
  -sSHARED_MEMORY
  -sIMPORTED_MEMORY
  # Phones refuse large reservations, so the heap starts small.
  -sALLOW_MEMORY_GROWTH
  -sINITIAL_MEMORY=3MB
  # js/memory/pressure.ts allows for this much beyond what was asked for.
  -sMEMORY_GROWTH_GEOMETRIC_CAP=16MB
  -sMAXIMUM_MEMORY=4GB
  -sSTACK_SIZE=1MB
  -sEXPORTED_RUNTIME_METHODS=HEAPU8,HEAP32,HEAPF64,stringToUTF8,UTF8ToString,stackRestore)
