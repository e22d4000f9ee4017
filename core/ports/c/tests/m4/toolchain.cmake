# A bare Cortex-M4F: QEMU's mps2-an386.

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_C_FLAGS_INIT "-mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16")
set(CMAKE_EXE_LINKER_FLAGS_INIT "--specs=nano.specs -Wl,--gc-sections")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-system-arm -M mps2-an386 -nic none -display none -monitor none
    -serial null -semihosting-config enable=on,target=native -kernel)

# A built package finds this out by itself.
if(NOT CMAKE_PREFIX_PATH)
  set(CELLCITY_RUST_TARGET thumbv7em-none-eabihf)
endif()
