# Defines cellcity::cellcity for find_package(cellcity). It picks the archive by asking your C compiler,
# with CMAKE_C_FLAGS. If your processor's flags are set elsewhere, set CELLCITY_RUST_TARGET to the name of
# a folder in lib.

get_filename_component(cellcity_root "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

function(cellcity_choose target condition)
  if(NOT CELLCITY_RUST_TARGET)
    set(probe "${CMAKE_CURRENT_BINARY_DIR}/cellcity-probe")
    set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
    file(WRITE "${probe}/probe.c" "#if !(${condition})\n#error\n#endif\nint probe;\n")
    try_compile(cellcity_matches "${probe}" "${probe}/probe.c")
    if(cellcity_matches)
      set(CELLCITY_RUST_TARGET ${target} PARENT_SCOPE)
    endif()
  endif()
endfunction()

if(NOT CMAKE_CROSSCOMPILING)
  string(REGEX REPLACE "-.*" "" cellcity_processor "@HOST@")
  cellcity_choose(@HOST@ "__${cellcity_processor}__")
endif()
cellcity_choose(thumbv7em-none-eabihf "__ARM_ARCH_PROFILE == 'M' && __ARM_PCS_VFP && __ARM_FEATURE_DSP")
# Code for the Cortex-M0 runs on every Cortex-M.
cellcity_choose(thumbv6m-none-eabi "__ARM_ARCH_PROFILE == 'M' && !__ARM_PCS_VFP")
cellcity_choose(riscv32imc-unknown-none-elf
  "__riscv_xlen == 32 && __riscv_mul && __riscv_compressed && __riscv_float_abi_soft && !__riscv_32e")

set(cellcity_archive "${cellcity_root}/lib/${CELLCITY_RUST_TARGET}/libcellcity.a")
if(NOT EXISTS "${cellcity_archive}")
  set(cellcity_FOUND FALSE)
  set(cellcity_NOT_FOUND_MESSAGE
    "No archive suits this compiler and its flags. Set CELLCITY_RUST_TARGET to a folder of ${cellcity_root}/lib.")
  return()
endif()

if(NOT TARGET cellcity::cellcity)
  add_library(cellcity::cellcity STATIC IMPORTED)
  set_target_properties(cellcity::cellcity PROPERTIES
    IMPORTED_LOCATION "${cellcity_archive}"
    INTERFACE_INCLUDE_DIRECTORIES "${cellcity_root}/include")

  # The glue is source, since it must be built with your lv_conf.h.
  add_library(cellcity::lvgl INTERFACE IMPORTED)
  set_target_properties(cellcity::lvgl PROPERTIES
    INTERFACE_SOURCES "${cellcity_root}/lvgl/cellcity_lvgl_font.c;${cellcity_root}/lvgl/cellcity_lvgl_image.c"
    INTERFACE_INCLUDE_DIRECTORIES "${cellcity_root}/lvgl"
    INTERFACE_LINK_LIBRARIES cellcity::cellcity)
endif()
