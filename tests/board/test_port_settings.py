"""What a board file says of its chip: interrupts, and memory that code may run from."""
import re
import subprocess

import pytest


def refusal(keelboot, *options):
    return keelboot("configure", "--board", "board.ini", *options, "out", status=2).stderr


@pytest.mark.parametrize("interrupts, header, unit", [(48, 0x80, 256), (82, 0x100, 512),
                                                      (150, 0x200, 1024)])
def test_the_vector_table_is_aligned_to_its_size(keelboot, board, interrupts, header, unit):
    core = ("core = m4", f"core = m4\ninterrupts = {interrupts}")
    board(*core, "= 0x200\n", f"= {header}\n")
    assert f"multiple of {unit};" in refusal(keelboot, "--application")
    board(*core, "= 0x200\n", f"= {unit}\n")
    keelboot("configure", "--board", "board.ini", "--application", "out")


@pytest.mark.parametrize("rom", ["4K at 0x20001000", "4K at 0x08020000"])
def test_rom_cannot_be_memory_that_an_application_writes(keelboot, board, rom):
    board("[bootloader]", f"[bootloader]\nrom = {rom}")
    assert "rom: this overlaps" in refusal(keelboot, "--key", "key.pem")


@pytest.mark.parametrize("driver, refused, taken, reason", [
    ("kb_stm32f4_flash", 2999, 3000, "at least 3000"), ("kb_stm32l4_flash", 20, 37, "at least 37"),
    ("my_flash", 32769, 32768, "at most 32768")])
def test_a_watchdog_outlasts_an_erase_and_has_its_period(keelboot, board, driver, refused, taken,
                                                         reason):
    def with_period(period):
        board("inner_flash", driver, "[bootloader]",
              f"watchdog = kb_stm32_watchdog\n[bootloader]\nwatchdog-ms = {period}")

    with_period(refused)
    assert reason in refusal(keelboot, "--key", "key.pem")
    with_period(taken)
    keelboot("configure", "--board", "board.ini", "--key", "key.pem", "out")


def link(folder, root, source, vectors):
    (folder / "own.c").write_text(source + "void kb_cortex_m_halt(void) {}\n"
                                  "void kb_cortex_m_start(void) {}\n")
    arch = root / "ports/arch/cortex-m"
    return subprocess.run(["arm-none-eabi-gcc", "-mcpu=cortex-m4", "-nostdlib", "-Wl,--gc-sections",
                           f"-I{root}/src", f"-L{arch}", "-Tout/link.ld", "own.c", arch / vectors],
                          cwd=folder, text=True, capture_output=True)


def test_a_handler_is_in_the_table_or_fails_the_link(keelboot, board, tmp_path, pytestconfig):
    source = "void IRQ81_Handler(void) {}\n"
    for interrupts in 81, 82:
        board("core = m4", f"core = m4\ninterrupts = {interrupts}")
        keelboot("configure", "--board", "board.ini", "--application", "out")
        linked = link(tmp_path, pytestconfig.rootpath, source, "application_vectors.S")
        assert ("IRQ81_Handler would never run" in linked.stderr) == (interrupts == 81)
    subprocess.run(["arm-none-eabi-objcopy", "-Obinary", "-j.vectors", "a.out", "table"],
                   cwd=tmp_path, check=True)
    table = memoryview((tmp_path / "table").read_bytes()).cast("I")
    assert len(table) == 16 + 82 and table[-1] != table[-2] == table[16] and table[16] % 2


def test_a_bootloader_with_code_for_ram_needs_tcm(keelboot, board, tmp_path, pytestconfig):
    board()
    keelboot("configure", "--board", "board.ini", "--key", "key.pem", "out")
    source = '__attribute__((section(".ramfunc"))) void kb_cortex_m_nmi(void) {}\n'
    assert "add a line such as `tcm =" in link(tmp_path, pytestconfig.rootpath, source,
                                               "vectors.S").stderr


@pytest.mark.parametrize("driver, buffered, checked", [
    ("inner_flash", True, False), ("kb_my_flash", True, False), ("kb_mps2_flash", False, False),
    ("inner_flash\ndriver-maps = yes", False, True)])
def test_a_driver_that_may_lack_map_gets_a_buffer(keelboot, board, tmp_path, driver, buffered,
                                                  checked):
    board("inner_flash", driver)
    keelboot("configure", "--board", "board.ini", "--key", "key.pem", "out")
    config = (tmp_path / "out/config.c").read_text()
    assert (".buffer = " in config, "if (!inner_flash.map)" in config) == (buffered, checked)


def test_the_tool_knows_each_driver_that_has_map(pytestconfig):
    root = pytestconfig.rootpath
    sources = "".join(path.read_text() for folder in ("ports", "zephyr")
                      for path in (root / folder).rglob("*.c"))
    drivers = re.findall(r"^const struct kb_flash_driver (\w+) = \{[^}]*map\};", sources, re.M)
    known = re.search(r"mapping_drivers\[\] =([^;]+);", (root / "tool/board/port.c").read_text())
    assert drivers and set(drivers) == set(re.findall(r"\w+", known[1]))


@pytest.mark.parametrize("heading, line", [("[bootloader]", "rom"), ("[board]", "secret")])
def test_a_slot_that_names_its_mapped_flash_is_not_free(keelboot, board, heading, line):
    taken = heading, f"{heading}\n{line} = 4K at 0x08020000"
    board(*taken, "64K at 0x08020000", "64K at 0x08020000 in inner")
    assert f"{line}: this overlaps" in refusal(keelboot, "--key", "key.pem")
