# Guards every return in the assembly that a compiler has made of a bootloader.
#
# A skipped push, pop, add or sub would leave the stack unbalanced, and the function would return
# through a word of data. So each is made to move sp by an odd number of words. Skipping one then
# leaves bit 2 of sp wrong for good, and a function checks that bit before it returns:
#
#     push {r4, lr}    becomes    push {lr}               kb_leave_r4_pc:  mov  r4, sp
#     ...                         push {r4}                                lsls r4, #30
#     pop  {r4, pc}               ...                                      bcs  1f
#                                 bl   kb_leave_r4_pc                      pop  {r4, pc}
#                                 udf                                  1:  udf
#
# This needs sp to be a multiple of 8 at each call, as the ABI has it. The kernels keep the same rule
# by hand (base/kernel.inc). The result must be assembled with -mimplicit-it=always.

BEGIN {
    CONDITION = "(eq|ne|cs|hs|cc|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)?"
    TRAP = "\tudf\t#0"
    BRANCH_REACH = 2000 # bytes, of a 16-bit `b`
    LONGEST_MOVE = 4092 # bytes: an odd number of words that Thumb-2 can encode
    CBZ_REACH = 31      # instructions, if each has 4 bytes

    # A `bx lr` can stand before the pop that it follows.
    while ((getline < ARGV[1]) > 0) {
        seen += $1 == ".thumb_func"
        if (/^\tpop.*lr\}|^\tldr.*\tlr, \[sp\], #4/)
            reloads_lr[seen] = 1
    }
    close(ARGV[1])
}

# The lines are kept, since a later one can change an earlier one.
function emit(text) {
    lines[++count] = text
    if (text ~ /^\t[a-z]/) {
        last_instruction = count
        instructions++
        bytes += text ~ /^\tbl/ ? 4 : 3
    }
}

# The assembler makes the `it` again, for as many instructions as there are then.
function replace_by(text) {
    if (condition != "")
        lines[last_it] = ""
    emit(text)
    changes++
}

function instruction(mnemonic, operands) {
    replace_by("\t" mnemonic condition "\t" operands)
}

function new_label() {
    return ".Lguard" ++label_count
}

function is_odd(list,    registers) {
    return split(list, registers, ", ") % 2
}

function move(mnemonic, size) {
    for (; size > LONGEST_MOVE; size -= LONGEST_MOVE)
        instruction(mnemonic, "sp, sp, #" LONGEST_MOVE)
    if (size % 8 == 0)
        instruction(mnemonic, "sp, sp, #4")
    instruction(mnemonic, "sp, sp, #" (size % 8 ? size : size - 4))
}

# Armv6-M has the size of a large frame in a register, negative at first. With the pushed registers,
# a frame is an even number of words.
function move_by(register) {
    if (pushed_odd)
        return emit($0)
    emit("\t.syntax\tunified")
    instruction(has_grown ? "subs" : "adds", register ", " register ", #4")
    instruction("add", "sp, " register)
    instruction(has_grown ? "add" : "sub", "sp, sp, #4")
    has_grown = 1
}

function push(list) {
    pushed_odd = (pushed_odd + is_odd(list)) % 2
    if (!is_odd(list)) {
        match(list, /, [^,]*$/)
        instruction("push", "{" substr(list, RSTART + 2) "}")
        list = substr(list, 1, RSTART - 1)
    }
    instruction("push", "{" list "}")
}

function pop(list) {
    if (!is_odd(list)) {
        match(list, /, /)
        instruction("pop", "{" substr(list, 1, RSTART - 1) "}")
        list = substr(list, RSTART + 2)
    }
    instruction("pop", "{" list "}")
}

# The return `way_out`, which pops `list`, behind its check. A register that is about to be loaded
# is free, and so is ip.
function checked(way_out, list,    text, free, trap) {
    trap = new_label()
    free = list ~ /^r[0-7],/ ? substr(list, 1, 2) : "r0"
    text = "\tmov\t" free ", sp\n\tlsls\t" free ", " free ", #30\n"
    if (list !~ /^r[0-7],/)
        text = "\tmov\tip, r0\n" text "\tmov\tr0, ip\n"
    return "\t.syntax\tunified\n" text "\t" (is_odd(list) ? "bcc" : "bcs") "\t" trap "\n" \
           way_out "\n" trap ":" TRAP
}

function leave_in_place(way_out, list,    text, taken, onward) {
    text = checked(way_out, list)
    if (condition != "") {
        taken = new_label()
        onward = new_label()
        text = "\tb" condition "\t" taken "\n\tb" condition "\t" taken "\n\tb\t" onward "\n" \
               taken ":" text "\n" onward ":"
    }
    replace_by(text)
    last_instruction = count
    instructions += 10
    bytes += 20
}

# Returns share a routine for each list. One near an earlier call of it branches there, in 2 bytes.
function leave(list,    name) {
    if (section !~ /^\.text/) # code in RAM must not need the flash
        return leave_in_place("\tpop\t{" list "}", list)
    name = "kb_leave_" list
    gsub(/, /, "_", name)
    if (!(name in lists)) {
        lists[name] = list
        names[++name_count] = name
    }
    if (condition != "") {
        instruction("bl", name)
        return instruction("bl", name)
    }
    if (call_section[name] == section && bytes - call_bytes[name] < BRANCH_REACH) {
        instruction("b", call_label[name])
    } else {
        call_section[name] = section
        call_bytes[name] = bytes
        emit((call_label[name] = new_label()) ":")
        instruction("bl", name)
    }
    emit(TRAP)
}

# The compiler has measured a cbz's reach, but not with what was added since.
function widen_cbz(label,    i, fields, onward) {
    for (i = 1; i <= cbz_count; i++) {
        if (cbz_label[i] != label || changes == cbz_changes[i] ||
            instructions - cbz_instructions[i] <= CBZ_REACH)
            continue
        split(lines[cbz_line[i]], fields, /[\t,]/)
        onward = new_label()
        lines[cbz_line[i]] = "\t" (fields[2] == "cbz" ? "cbnz" : "cbz") "\t" fields[3] \
                             ", " onward "\n\tb\t" label "\n" onward ":"
        changes++
    }
}

# Also sets `condition`.
function is(mnemonic) {
    if ($1 !~ "^" mnemonic CONDITION "(\\.w)?$")
        return 0
    match($1, "^" mnemonic)
    condition = substr($1, RLENGTH + 1)
    sub(/\.w$/, "", condition)
    return 1
}

function listed() {
    match($0, /\{.*\}/)
    return substr($0, RSTART + 1, RLENGTH - 2)
}

$1 == ".text" || $1 == ".section" { section = $1 == ".text" ? $1 : $2 }
$1 == ".thumb_func" { function_count++ }
/^\t@ args = |^\t\.fnstart/ {
    is_compiled = 1
    cbz_count = pushed_odd = has_grown = 0
    last_popped = ""
}
section ~ /^\.text/ && $1 ~ /^\.(word|long|[24]?byte|short|inst.*|(p2)?align)$/ { bytes += 4 }
section ~ /^\.text/ && $1 ~ /^\.(space|zero|fill|rept|irp|asci[iz]|ltorg)$/ { bytes += BRANCH_REACH }

# Inline assembly stays as its author wrote it.
/^@ [0-9]+ ".*" 1$|^\t@APP/ { is_inline = 1 }
/^@ 0 "" 2$|^\t@NO_APP/ { is_inline = 0 }
is_inline || !is_compiled {
    lines[++count] = $0
    if (is_inline && NF && $1 !~ /^@/) {
        last_instruction = 0
        instructions += /;/ ? CBZ_REACH : 1
        bytes += /;/ ? BRANCH_REACH : 4
    }
    next
}

# Clang's assembler would cut an entry short that has outgrown its byte.
/^\.LJTI/ {
    print "keelboot: a switch has a jump table; compile its file with -fno-jump-tables" >"/dev/stderr"
    has_failed = 1
}

/^[^\t ]+:/ { widen_cbz(substr($1, 1, length($1) - 1)) }

# Or a skip of its last instruction would run a function into its constants, and into the next.
$1 == ".size" {
    if (last_instruction && lines[last_instruction] !~ /udf/)
        lines[last_instruction] = lines[last_instruction] "\n" TRAP
    is_compiled = last_instruction = 0
    bytes += 2
}

$1 ~ /^it[te]*$/ { last_it = count + 1 }
$1 ~ /^cbn?z$/ {
    cbz_line[++cbz_count] = count + 1
    cbz_label[cbz_count] = $3
    cbz_changes[cbz_count] = changes
    cbz_instructions[cbz_count] = instructions
}

!/^\t[a-z]/ { emit($0); next }
is("push") { push(listed()); next }
is("pop") && /pc\}/ { leave(listed()); next }
is("ldr") && /\tpc, \[sp\], #4/ { leave("pc"); next }
is("pop") { pop(last_popped = listed()); next }
is("bx") && ($2 == "lr" ? function_count in reloads_lr : $2 == last_popped) {
    leave_in_place("\tbx\t" $2, "")
    next
}
(is("add") || is("sub") || is("addw") || is("subw")) && /\tsp, (sp, )?#[0-9]+([\t ]|$)/ {
    match($0, /#[0-9]+/)
    move(substr($1, 1, 3), substr($0, RSTART + 1, RLENGTH - 1) + 0)
    next
}
is("add") && /\tsp, (sp, )?r[0-7]$/ { move_by($NF); next }
{ emit($0) }

END {
    if (has_failed)
        exit 1
    for (i = 1; i <= count; i++)
        print lines[i]
    print "\t.section\t.text.kb_leave,\"ax\",%progbits\n\t.thumb\n\t.balign\t2"
    for (i = 1; i <= name_count; i++) {
        name = names[i]
        print "\t.type\t" name ", %function\n" name ":"
        print checked("\tpop\t{" lists[name] "}", lists[name])
        print "\t.size\t" name ", . - " name
    }
}
