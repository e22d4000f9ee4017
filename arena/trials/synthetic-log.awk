# Prints `count` lines of key,size: requests for 4,000 glyphs, of which the first are the most common.
BEGIN {
    for (seed = 1; count--;) {
        seed = seed * 16807 % 2147483647
        key = int(4000 ^ (seed / 2147483647))
        print key "," 32 + key * 7919 % 320
    }
}
