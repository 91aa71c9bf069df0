cmake_minimum_required(VERSION 3.25)
project(tensorlane VERSION 0.1.0 LANGUAGES CXX)

option(TENSORLANE_TESTS "Build the native tests, under ASan and UBSan" OFF)

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# Only Highway's headers are used. They are linked into a folder of their own, because the host's
# other headers beside them must not reach a wasm build.
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED NO_CMAKE_FIND_ROOT_PATH)
set(highway_headers ${PROJECT_BINARY_DIR}/highway)
file(MAKE_DIRECTORY ${highway_headers})
file(CREATE_LINK ${HIGHWAY_INCLUDE_DIR}/hwy ${highway_headers}/hwy SYMBOLIC)

# How every file of ours is compiled. Without contraction, each target rounds as wasm does.
add_compile_options(-Wall -Wextra -ffp-contract=off -fno-math-errno)
add_compile_definitions(HWY_HEADER_ONLY HWY_COMPILE_ONLY_STATIC)
include_directories(SYSTEM ${highway_headers})

if(EMSCRIPTEN)
  add_compile_options(-msimd128 -matomics -fwasm-exceptions)
  add_link_options(-fwasm-exceptions)
elseif(TENSORLANE_TESTS)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.cc)
add_library(tensorlane STATIC ${core_sources})
add_library(tensorlane::tensorlane ALIAS tensorlane)
target_compile_features(tensorlane PUBLIC cxx_std_20)
target_include_directories(tensorlane PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
else()
  # A parent project includes <tensorlane/...>, as it would from an installed copy.
  set(linked_headers ${PROJECT_BINARY_DIR}/include)
  file(MAKE_DIRECTORY ${linked_headers})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src ${linked_headers}/tensorlane SYMBOLIC)
  target_include_directories(tensorlane INTERFACE $<BUILD_INTERFACE:${linked_headers}>)
endif()

if(EMSCRIPTEN)
  add_subdirectory(bindings)
elseif(TENSORLANE_TESTS)
  enable_testing()
  add_subdirectory(tests/native)
endif()
