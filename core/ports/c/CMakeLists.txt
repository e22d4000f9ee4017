#   set(CELLCITY_RUST_TARGET thumbv7em-none-eabihf)
#   add_subdirectory(path/to/cellcity/core/ports/c cellcity)
#   target_link_libraries(firmware PRIVATE cellcity::cellcity)
#
# It needs cargo and bash; the package that `build.sh dist` makes needs neither.
# Link with --gc-sections to pay only for what you call.

cmake_minimum_required(VERSION 3.21)
project(cellcity LANGUAGES NONE)

set(CELLCITY_RUST_TARGET "" CACHE STRING "The Rust target with your processor and float ABI")
if(CMAKE_CROSSCOMPILING AND NOT CELLCITY_RUST_TARGET)
  message(FATAL_ERROR "Set CELLCITY_RUST_TARGET, such as to thumbv7em-none-eabihf for a Cortex-M4F "
                      "with -mfloat-abi=hard. `rustc --print target-list` has the names.")
endif()
find_program(CELLCITY_BASH bash REQUIRED)

set(archive "${CMAKE_CURRENT_BINARY_DIR}/libcellcity.a")
set(cargo_dir "$ENV{CARGO_TARGET_DIR}")
if(NOT cargo_dir)
  set(cargo_dir "${CMAKE_CURRENT_BINARY_DIR}/cargo")
endif()

# This always runs, since only cargo knows what is out of date.
add_custom_target(cellcity-archive
  COMMAND "${CMAKE_COMMAND}" -E env "AR=${CMAKE_AR}" "CARGO_TARGET_DIR=${cargo_dir}"
          "${CELLCITY_BASH}" "${CMAKE_CURRENT_SOURCE_DIR}/archive.sh" "${archive}" ${CELLCITY_RUST_TARGET}
  BYPRODUCTS "${archive}"
  COMMENT "Building libcellcity.a"
  VERBATIM)

add_library(cellcity::cellcity STATIC IMPORTED GLOBAL)
set_target_properties(cellcity::cellcity PROPERTIES
  IMPORTED_LOCATION "${archive}"
  INTERFACE_INCLUDE_DIRECTORIES "${CMAKE_CURRENT_SOURCE_DIR}")
add_dependencies(cellcity::cellcity cellcity-archive)
