/* The stack lies lowest, so an overflow cannot reach a static. The arena has an aligned megabyte to
   itself, and the MPU forbids all of it that is not arena. */
MEMORY {
    FLASH : ORIGIN = 0x00000000, LENGTH = 256K
    STACK : ORIGIN = 0x20000000, LENGTH = 4K
    RAM : ORIGIN = 0x20000000 + 4K, LENGTH = 1M - 4K
    ARENA : ORIGIN = 0x20100000, LENGTH = 1M - 4K
}

_stack_end = ORIGIN(STACK);
_stack_start = ORIGIN(STACK) + LENGTH(STACK);

SECTIONS {
    .arena (NOLOAD) : { *(.arena) } > ARENA
} INSERT AFTER .uninit;
