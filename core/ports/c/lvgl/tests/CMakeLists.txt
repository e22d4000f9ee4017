# Builds the glue from the package in CMAKE_PREFIX_PATH, against the LVGL source in LVGL_DIR.

cmake_minimum_required(VERSION 3.21)
project(cellcity-lvgl-tests C)
find_package(cellcity REQUIRED)

file(GLOB_RECURSE lvgl_sources "${LVGL_DIR}/src/*.c")
add_library(lvgl STATIC ${lvgl_sources})
target_include_directories(lvgl SYSTEM PUBLIC "${LVGL_DIR}" .)
target_compile_definitions(lvgl PUBLIC LV_CONF_INCLUDE_SIMPLE)

add_executable(frames frames.c ../example.c)
target_compile_options(frames PRIVATE -O1 -Wall -Wextra -Wpedantic -Werror)
target_link_libraries(frames PRIVATE cellcity::lvgl lvgl)
