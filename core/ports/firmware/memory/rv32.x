/* The stack lies below the statics, so an overflow cannot reach one. The arena has a megabyte to
   itself, and the PMP forbids all of it that is not arena. */
MEMORY {
    FLASH : ORIGIN = 0x80000000, LENGTH = 256K
    STACK : ORIGIN = 0x80100000, LENGTH = 4K
    RAM : ORIGIN = 0x80100000 + 4K, LENGTH = 1M - 4K
    ARENA : ORIGIN = 0x80200000, LENGTH = 1M - 4K
}

REGION_ALIAS("REGION_TEXT", FLASH);
REGION_ALIAS("REGION_RODATA", FLASH);
REGION_ALIAS("REGION_DATA", RAM);
REGION_ALIAS("REGION_BSS", RAM);
REGION_ALIAS("REGION_HEAP", RAM);
REGION_ALIAS("REGION_STACK", STACK);

_stack_end = ORIGIN(STACK);

SECTIONS {
    .arena (NOLOAD) : { *(.arena) } > ARENA
} INSERT AFTER .uninit;
