"""What each page takes the reader to have already, as the commands that make it."""
from pages import ROOT

# `$trusted` holds the key options for checking an `ini` block, if not `--key key.pub.pem`.
COMMON = f"""
checkout='{ROOT}'
sign='keelboot sign --board board.ini'
cp "$checkout/tests/manual/board.ini" .

key() {{ # TYPE NAME
    keelboot keygen --type "$1" --key "$2.pem"
    keelboot getpub --key "$2.pem" --encoding pem --output "$2.pub.pem"
}}

firmware() {{ # NAME ADDRESS: a vector table and a filling
    echo ".global _start; _start: .word 0x20001000, _start + 9; .fill 40000, 1, 0x55" |
        arm-none-eabi-as -o firmware.o
    arm-none-eabi-ld -n -Ttext="$2" -o "$1.elf" firmware.o
    arm-none-eabi-objcopy -O binary "$1.elf" "$1.bin"
}}

firmware app 0x08010200
"""

DEFAULT = "key ed25519 key"

# The pages whose commands are typed in the checkout get a folder that looks like it.
CHECKOUT = """
mkdir build
ln -s "$checkout/examples" .
ln -s "$checkout"/build/{keelboot,keys,boards,examples} build/
"""

PREMISES = {
    "docs/reference/audit-log.md": """
        key ed25519 key
        sed 's/^state = 8K/state = 24K/; $a [audit]\\nsize = 16K' board.ini >audited.ini
        $sign --key key.pem --version 1 app.elf app.signed.bin
        keelboot sim --board audited.ini --key key.pem --flash dump.bin program app.signed.bin
        keelboot sim --board audited.ini --key key.pem --flash dump.bin boot
    """,
    "docs/reference/board-file.md": "rm board.ini; key ed25519 key",
    "docs/reference/boards.md": CHECKOUT,
    "docs/guide/bootloader-updates.md": "key ed25519 key; trusted=",
    "docs/reference/chips.md":
        'key ed25519 key; cp "$checkout/ports/boards/nucleo-l476rg/board.ini" .',
    "docs/guide/choosing-a-scheme.md":
        "key ed25519 ed25519; trusted='--key ed25519.pem --key pq.pem'",
    "docs/internals/crypto/mldsa.md": "",
    "docs/internals/crypto/qdsa.md": "head -c 32 /dev/urandom >seed.bin",
    "docs/reference/encryption.md": """
        key ed25519 key; key x25519 other
        trusted='--key key.pem --decrypt-key other.pem'
    """,
    "docs/guide/factory.md": r"""
        key ed25519 key
        sed -i 's/^secondary = .*/secondary = 320K at 0 in spi/; s/^waives/production-&/' board.ini
        printf '%s\n' '[flash spi]' 'driver = my_spi' 'mapped = no' 'sectors = 80 x 4K' \
            'write-size = 8' '[key release]' 'file = key.pub.pem' 'purpose = production' >>board.ini
        $sign --key key.pem --version 1 app.elf app.signed.bin
        $sign --key key.pem --version 2 app.elf product.signed.bin

        # The bootloader's constants stand in for it.
        keelboot configure --board board.ini --production boot
        printf %b '\0\x40\0\x20\x09\0\0\x08' \
            $(grep -ow '0x..' boot/config.c | sed 's/0/\\/') >boot.elf
    """,
    "docs/guide/fielded-devices.md": "key ed25519 key; trusted=",
    "docs/guide/getting-started.md": "rm ./*",
    "docs/guide/keys.md": """
        mkdir keys
        for name in spare root; do key ed25519 keys/$name; done
        key mldsa87 keys/quantum
        cp keys/{spare,quantum}.pem .
        $sign --key keys/root.pem --version 1 app.elf signed-by-root.bin
        trusted=
    """,
    "docs/guide/moving-from-mcuboot.md": """
        key p256 key
        firmware app 0x0800c200
        keelboot sign --key key.pem --version 1.0.0 --header-size 0x200 --pad-header --align 8 \\
            --slot-size 0x70000 app.bin shipped.bin
    """,
    "docs/reference/operating-systems.md": CHECKOUT,
    "docs/reference/remote-signing.md": "key p256 p256",
    "docs/reference/sealed-boot.md": """
        key ed25519 key
        grep -v '^waives' "$checkout/ports/boards/virt-rv32/board.ini" >board.ini
    """,
    "docs/reference/tool.md": "key p256 p256; key ed25519 ci; SIGNING_KEY=$(cat ci.pem)",
    "docs/guide/updates.md": "key ed25519 key; $sign --key key.pem --version 1 app.elf v1.bin",
    "docs/guide/patches.md": """
        key ed25519 key
        $sign --key key.pem --version 1.0.0 app.elf v1.bin
        $sign --key key.pem --version 2.0.0 app.elf v2.bin
    """,
    "docs/reference/simulator.md": """
        key ed25519 key
        $sign --key key.pem --version 1.0.0 app.elf v1.bin
        $sign --key key.pem --version 2.0.0 app.elf v2.bin
    """,
}


def premises_of(page):
    return COMMON + PREMISES.get(page.name, DEFAULT)
