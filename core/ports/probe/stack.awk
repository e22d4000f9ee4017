# Reads `llvm-objdump --disassemble --no-show-raw-insn` of Thumb code, and prints the deepest that its
# stack can get: every push of a function counts, and so does every call, whether or not it is taken.
# It fails on what it cannot bound: recursion, a call through a register, or a frame of variable size.

function fail(why) {
    print "cannot bound the stack: " why > "/dev/stderr"
    failed = 1
    exit 1
}

function registers(line) {
    sub(/.*\{/, "", line)
    if (line ~ /-/) fail("a register range in " current)
    return gsub(/,/, ",", line) + 1
}

function immediate(line,    digits, value, i) {
    sub(/.*#-?/, "", line)
    if (line !~ /^0x/) return line + 0
    digits = "0123456789abcdef"
    for (i = 3; i <= length(line) && index(digits, substr(line, i, 1)); i++)
        value = 16 * value + index(digits, substr(line, i, 1)) - 1
    return value
}

function depth(name,    callees, count, i, below, deepest) {
    if (name in known) return known[name]
    if (!(name in frame)) fail("no code for " name)
    if (entered[name]++) fail("recursion through " name)
    count = split(calls[name], callees, " ")
    for (i = 1; i <= count; i++)
        if ((below = depth(callees[i])) > deepest) deepest = below
    return known[name] = frame[name] + deepest
}

# Names that begin with $ only mark data inside a function.
/^[0-9a-f]+ <[^$].*>:$/ { current = substr($2, 2, length($2) - 3); frame[current] = 0; next }
!/^ *[0-9a-f]+:/ { next }

$2 ~ /^push/ { frame[current] += 4 * registers($0) }
$2 ~ /^vpush/ { frame[current] += ($3 ~ /d/ ? 8 : 4) * registers($0) }
/\[sp, #-[0-9a-fx]+\]!/ { frame[current] += immediate($0) }
$2 ~ /^sub/ && $3 == "sp," {
    if (!/#/) fail("a frame of variable size in " current)
    frame[current] += immediate($0)
}
$2 ~ /^blx/ || ($2 ~ /^bx/ && $3 != "lr") { fail("a call through a register in " current) }
$2 ~ /^b/ && $4 ~ /^<[^$+]*>$/ {
    callee = substr($4, 2, length($4) - 2)
    if (callee != current || $2 == "bl") calls[current] = calls[current] " " callee
}

END {
    if (failed) exit 1
    for (name in frame)
        if (depth(name) > worst) worst = depth(name)
    if (!worst) fail("no code")
    print worst
}
