find_package(Catch2 3 REQUIRED)

file(GLOB test_sources CONFIGURE_DEPENDS *_test.cc)
add_executable(native_tests ${test_sources})
target_link_libraries(native_tests PRIVATE tensorlane Catch2::Catch2WithMain)

include(Catch)
catch_discover_tests(native_tests)
