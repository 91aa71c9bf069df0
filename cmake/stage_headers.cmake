# Copies the API's headers, and those that they include, from `sources` to `staged`. Their includes
# gain the prefix tensorlane/, so that folders such as base/ stay off a program's include path.
file(REMOVE_RECURSE ${staged})
file(GLOB pending RELATIVE ${sources} ${sources}/ops/*.h ${sources}/nn/*.h ${sources}/io/*.h
     ${sources}/types/*.h)
list(APPEND pending base/error.h exec/codec.h exec/parallel.h exec/recording.h exec/thread_pool.h)

while(pending)
  list(POP_BACK pending header)
  if(NOT EXISTS ${staged}/${header})
    file(READ ${sources}/${header} text)
    string(REGEX MATCHALL "#include \"[^\"]+" included "${text}")
    list(TRANSFORM included REPLACE "#include \"" "")
    list(APPEND pending ${included})
    string(REPLACE "#include \"" "#include \"tensorlane/" text "${text}")
    file(WRITE ${staged}/${header} "${text}")
  endif()
endwhile()
