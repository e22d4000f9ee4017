/* The stack lies below the statics, so that an overflow cannot reach one. */
MEMORY {
    FLASH : ORIGIN = 0x00000000, LENGTH = 256K
    STACK : ORIGIN = 0x20000000, LENGTH = 2560
    RAM : ORIGIN = 0x20000000 + 2560, LENGTH = 16K - 2560
}

_stack_end = ORIGIN(STACK);
_stack_start = ORIGIN(STACK) + LENGTH(STACK);
