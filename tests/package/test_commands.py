"""The commands that serve a project: init, sbom, manual and completion."""
import hashlib
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BOARDS = sorted(ROOT.glob("ports/boards/*/board.ini"))
BUILT = ROOT / "build/boards/mps2-an386"


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def sha256(path):
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


@pytest.fixture
def options_by_command(keelboot):
    """As --help gives them."""
    names = re.findall(r"^  (\w+) ", keelboot("--help").stdout, re.M)
    assert {"sign", "init"} <= set(names)
    return {name: set(re.findall(r"^  (?:-\w,|   ) (--\S+)", keelboot(name, "-h").stdout, re.M))
            for name in names}


@pytest.mark.parametrize("board", BOARDS, ids=lambda path: path.parent.name)
def test_init_knows_every_board(keelboot, board):
    keelboot("init", "--board", board.parent.name, "--type", "p256", "new/project")
    project = Path("new/project")
    assert (project / "board.ini").read_bytes() == board.read_bytes()
    assert "CMAKE_C_COMPILER" in (project / "toolchain.cmake").read_text()
    assert (project / "keys/development.pem").stat().st_mode & 0o077 == 0
    assert not [path for path, content in files().items() if re.search(rb"@[A-Z_]+@", content)]


def test_init_replaces_nothing_and_leaves_nothing_after_an_error(keelboot):
    Path("README.md").write_text("mine")
    for words, complaint in [(["."], "README.md: the file exists"),
                             (["--type", "x25519", "new"], "X25519"),
                             (["--type", "des", "new"], "choose one of"),
                             (["--revision", "v1", "new"], "add --git"),
                             (["--board", "pdp11", "new"], "mps2-an386"),
                             (["README.md/new"], "cannot make this folder")]:
        assert complaint in keelboot.error("init", "--board", "microbit", *words)
    assert list(Path().iterdir()) == [Path("README.md")] and files() == {Path("README.md"): b"mine"}


def test_a_new_project_names_what_it_lacks(keelboot):
    keelboot("init", "--board", "microbit", ".")
    for words, complaint in [
            (["./run-qemu"], "nothing is built yet"),
            (["./run-qemu", "--update", "v2.bin"], '"v2.bin" is not a file'),
            (["cmake", "-B", "build", "-G", "Ninja", "-DCMAKE_DISABLE_FIND_PACKAGE_keelboot=ON"],
             "keelboot was not found; put")]:
        result = subprocess.run(words, capture_output=True, text=True)
        assert result.returncode and complaint in result.stderr


def test_init_pins_a_repository(keelboot, tmp_path):
    Path("mirror").mkdir()
    keelboot("init", "--board", "microbit", "--git", "mirror", "--revision", "v0.1.0", "new")
    assert (f"GIT_REPOSITORY [[{tmp_path.resolve()}/mirror]] GIT_TAG [[v0.1.0]]"
            in Path("new/CMakeLists.txt").read_text())


@pytest.mark.parametrize("board", BOARDS, ids=lambda path: path.parent.name)
def test_each_bootloader_has_its_bill(board):
    folder = ROOT / "build/boards" / board.parent.name
    bill = json.loads((folder / "bootloader.cdx.json").read_text())
    firmware = bill["metadata"]["component"]
    assert firmware["hashes"][0]["content"] == sha256(folder / "bootloader.bin")
    components = {each["name"]: each for each in bill["components"]}
    assert components["board.ini"]["hashes"][0]["content"] == sha256(board)
    assert bill["dependencies"][0]["dependsOn"] == [each["bom-ref"] for each in bill["components"]]


def test_a_bill_lists_libraries_sources_and_keys(keelboot):
    shutil.copy(ROOT / "ports/boards/mps2-an386/board.ini", ".")
    keelboot("keygen", "--type", "p256", "--key", "key.pem")
    keelboot("getpub", "--key", "key.pem", "--encoding", "raw", "--output", "key.der")
    Path("driver.c").write_text("int driver;\n")
    Path("link.map").write_text(
        "Archive member included to satisfy reference by file (symbol)\n\n"
        "src/libkeelboot_device.a(boot.c.obj)\n    config.c.obj (kb_boot)\n"
        "/usr/lib/libgcc.a(_udivsi3.o)\n    /elsewhere/libonlyasking.a(x.o) (__aeabi_uidiv)\n"
        "/a b/libmbedcrypto.a(sha256.o) x.o (y)\n/a b/libmbedcrypto.a(ecdsa.o) x.o (z)\n")
    command = ["sbom", "-b", "board.ini", "-k", "key.pem", "--source", "driver.c", "--map"]
    program = BUILT / "bootloader.elf"

    bill = json.loads(keelboot(*command, "link.map", program, "-").stdout)
    components = {each["name"]: each for each in bill["components"]}
    assert [each["name"] for each in bill["components"]] == [
        "keelboot", "libgcc", "libmbedcrypto", "board.ini", "driver.c", "kb_p256_prepared",
        "kb_sha256_fast", "trusted key 0"]
    assert components["libgcc"]["version"] == subprocess.check_output(
        ["arm-none-eabi-gcc", "-dumpversion"], text=True).strip()
    assert components["driver.c"]["hashes"][0]["content"] == sha256("driver.c")
    assert sha256("key.der") in json.dumps(components["trusted key 0"])

    assert "not the map" in keelboot.error(*command, "driver.c", program, "-")
    assert "would replace the input" in keelboot.error(*command, "link.map", program, "driver.c")


def test_the_manual_and_the_shells_know_every_option(keelboot, options_by_command):
    keelboot("manual", "keelboot.1")
    page = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=200n", "keelboot.1"],
                          capture_output=True, text=True, check=True)
    assert page.stderr == ""
    sections = dict(re.findall(r"^   (\w+)\n(.*?)Example:", page.stdout, re.M | re.S))
    keelboot("completion", "--shell", "bash", "bash")
    keelboot("completion", "--shell", "zsh", "zsh")

    def bash(*words):
        script = ('source ./bash; COMP_WORDS=(keelboot "$@"); COMP_CWORD=$#; '
                  '_keelboot keelboot "${@: -1}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}"')
        return set(subprocess.check_output(["bash", "-c", script, "-", *words], text=True).split())

    def zsh(name):
        script = f"_arguments() {{ print -l $@ }}; words=(keelboot {name} -) CURRENT=3; . ./zsh"
        specifications = subprocess.check_output(["zsh", "-fc", script], text=True)
        return set(re.findall(r"^\*?(--[\w-]+)", specifications, re.M))

    assert bash("") == {*options_by_command, "help", "version"}
    for name, options in options_by_command.items():
        assert set(re.findall(r"^ {7}(?:-\w, )?(--[\w-]+)", sections[name], re.M)) >= options
        assert bash(name, "--") == options | {"--help"}
        assert zsh(name) == options
    assert bash("create", "--sha", "3") == bash("sign", "--sha", "=", "3") == {"384"}
    assert bash("sign", "--key", "") == set()
