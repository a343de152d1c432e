# shellcheck shell=bash
# Drives one MPS2 board in QEMU through its console.

QEMU_PATIENCE=30         # seconds to wait for a line
INSTRUCTIONS_PER_TICK=40 # a 25 MHz timer, with -icount at one instruction a nanosecond

qemu_pid=
trap qemu_stop EXIT

# qemu_start MACHINE BOOTLOADER FLASH_FILE [OPTION...]
qemu_start() {
    qemu_log=$3.log
    rm -f "$3.in" "$3.out"
    mkfifo "$3.in" "$3.out"
    timeout 300 qemu-system-arm -M "$1,memory-backend=flash" -kernel "$2" "${@:4}" \
        -object "memory-backend-file,id=flash,size=16M,share=on,mem-path=$3" \
        -nic none -display none -monitor none -icount shift=0,sleep=off \
        -chardev stdio,id=console,signal=off,mux=on -echr 256 -serial chardev:console \
        <"$3.in" >"$3.out" 2>"$qemu_log" &
    qemu_pid=$!
    exec {qemu_in}>"$3.in" {qemu_out}<"$3.out"
    rm "$3.in" "$3.out"
}

qemu_stop() {
    [[ -n $qemu_pid ]] || return 0
    kill "$qemu_pid" 2>/dev/null || true
    exec {qemu_in}>&- {qemu_out}<&-
    wait "$qemu_pid" || true
    qemu_pid=
}

qemu_send() {
    cat "$@" >&"$qemu_in"
}

# Shows the next line, with a cost in ticks turned into instructions, and leaves it in qemu_line.
qemu_read_line() {
    IFS= read -r -t "$1" -u "$qemu_out" qemu_line || return
    qemu_line=${qemu_line%$'\r'}
    if [[ $qemu_line =~ ^(keelboot:.*)\(([0-9]+)\ ticks\)$ ]]; then
        qemu_line="${BASH_REMATCH[1]}($((BASH_REMATCH[2] * INSTRUCTIONS_PER_TICK)) instructions)"
    fi
    echo "  | $qemu_line"
}

# Shows lines up to one that matches. Fails if the board halts, waits or falls silent before it.
qemu_expect() {
    while qemu_read_line "$QEMU_PATIENCE"; do
        [[ ! $qemu_line =~ $1 ]] || return 0
        [[ ! $qemu_line =~ ^(keelboot: halted|app: ready) ]] || break
    done
    echo "The board did not print \"$1\". QEMU's own messages are in $qemu_log." >&2
    return 1
}

# Shows what unknown firmware prints: 20 lines at most, and only while they keep coming.
qemu_listen() {
    local count=0
    while ((count < 20)) && qemu_read_line 2; do
        count=$((count + 1))
    done
    if ((count < 20)) && [[ -n $qemu_line ]]; then
        echo "  | $qemu_line"
    elif ((count == 0)); then
        echo "  (started; the firmware printed nothing on UART 0)"
    fi
}
