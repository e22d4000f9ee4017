# The C library's tests and examples, for this machine or, with --toolchain m4/toolchain.cmake, for QEMU.

cmake_minimum_required(VERSION 3.21)
project(cellcity-tests C)
enable_testing()

# With CMAKE_PREFIX_PATH, these test a built package.
if(CMAKE_PREFIX_PATH)
  find_package(cellcity REQUIRED)
else()
  add_subdirectory(.. cellcity)
endif()
add_compile_options(-std=c99 -O1 -Wall -Wextra -Wpedantic -Werror)
add_link_options(LINKER:--fatal-warnings)

function(add_program source)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE cellcity::cellcity)
  if(CMAKE_CROSSCOMPILING)
    target_sources(${name} PRIVATE m4/startup.c)
    target_link_options(${name} PRIVATE -nostartfiles -T "${CMAKE_CURRENT_SOURCE_DIR}/m4/memory.ld")
  endif()
endfunction()

foreach(source worker.c link.c cache.c cache_jobs.c arena.c ../example.c ../examples/glyphs.c ../examples/dma.c)
  add_program(${source})
  get_filename_component(name ${source} NAME_WE)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 60)
  if(CMAKE_CROSSCOMPILING)
    target_compile_definitions(${name} PRIVATE SEMIHOSTED)
    target_link_options(${name} PRIVATE --specs=rdimon.specs)
  endif()
endforeach()
set_tests_properties(example PROPERTIES PASS_REGULAR_EXPRESSION "bands 99 109 113 116\nls 297, high water 297\n$")

if(CMAKE_CROSSCOMPILING)
  # It gets no system calls, so it links only if the library needs none.
  add_program(../examples/server.c)

  add_executable(bare m4/bare.c)
  target_compile_options(bare PRIVATE -ffreestanding -fno-builtin -fno-tree-loop-distribute-patterns -mno-unaligned-access)
  target_link_libraries(bare PRIVATE cellcity::cellcity gcc)
  target_link_options(bare PRIVATE -nostdlib -T "${CMAKE_CURRENT_SOURCE_DIR}/m4/memory.ld")
  add_test(NAME bare COMMAND bare)
  set_tests_properties(bare PROPERTIES TIMEOUT 60)
endif()
