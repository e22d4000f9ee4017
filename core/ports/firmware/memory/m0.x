/* 16 KiB of RAM in all. The stack lies lowest, so an overflow faults before it reaches a static. */
MEMORY {
    FLASH : ORIGIN = 0x00000000, LENGTH = 256K
    STACK : ORIGIN = 0x20000000, LENGTH = 2560
    RAM : ORIGIN = 0x20000000 + 2560, LENGTH = 16K - 2560
}

_stack_end = ORIGIN(STACK);
_stack_start = ORIGIN(STACK) + LENGTH(STACK);

SECTIONS {
    .arena (NOLOAD) : { *(.arena) } > RAM
} INSERT AFTER .uninit;
