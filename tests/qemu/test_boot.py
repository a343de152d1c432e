"""What boots and what is refused, on every board."""
import pytest

from machine import BOARDS, ROOT, Board

every_board = pytest.mark.parametrize("name", BOARDS)


def boot(start, board, image):
    return start(board, board.flash(image)).run().settle()


@every_board
def test_the_application_that_the_build_signed_boots(start, name):
    board = Board(name)
    output = boot(start, board, (board.folder / "app.signed.bin").read_bytes())
    assert f"keelboot: run 1.0.0 at {board.primary.start:#010x}: accepted (" in output
    assert "app: version 1.0.0\n" in output


@every_board
@pytest.mark.parametrize("offset, reason", [(0x300, "do not match the digest"),
                                            (-40, "signature does not match")])
def test_an_altered_image_is_refused(start, name, offset, reason):
    board = Board(name)
    image = bytearray((board.folder / "app.signed.bin").read_bytes())
    image[offset] ^= 1
    output = boot(start, board, image)
    assert reason in output and "keelboot: halted" in output


@every_board
def test_another_key_is_refused(keelboot, sign, start, name):
    keelboot("keygen", "--type", "ed25519", "--key", "other.pem")
    board = Board(name)
    output = boot(start, board, sign(board, "1.0.0", key="other.pem"))
    assert "key that is not trusted" in output and "keelboot: halted" in output


@every_board
def test_blank_flash_halts(start, name):
    assert "keelboot: halted: there is no image header" in boot(start, Board(name), b"")


def test_a_binary_that_is_linked_for_another_address_is_refused(keelboot, start, tmp_path):
    board = Board("mps2-an386")
    keelboot("sign", "--key", ROOT / "build/keys/development.pem", "--version", "1", "-s", "1",
             "--header-size", "0x200", "--slot-size", "0", "--pad-header",
             Board("mps2-an500").folder / "app.bin", "out.bin")
    assert "built for another address" in boot(start, board, (tmp_path / "out.bin").read_bytes())


@pytest.mark.parametrize("name, machine, key", [
    ("overwrite", "mps2-an385", "p256"), ("overwrite", "mps2-an385", "rsa2048"),
    ("direct", "mps2-an386", "p256"), ("direct", "mps2-an386", "rsa3072")])
def test_one_bootloader_trusts_keys_of_several_schemes(sign, start, name, machine, key):
    board = Board(name, machine)
    image = sign(board, "1.0.0", "--confirm", key=board.folder / f"{key}.pem")
    assert "app: version 1.0.0" in boot(start, board, image)


@pytest.mark.parametrize("options", [(), ("--sha", "512"), ("--pure",)])
def test_a_key_can_be_used_with_several_hashes(sign, start, options):
    board = Board("ram-load", "mps2-an500")
    image = sign(board, "1.0.0", "--confirm", *options)
    assert "app: version 1.0.0" in boot(start, board, image)


def test_the_logged_cost_follows_the_size_of_the_image(sign, start, tmp_path):
    board = Board("mps2-an386")
    ticks = []
    for padding in (0, 1 << 17, 1 << 18):
        (tmp_path / "app.bin").write_bytes((board.folder / "app.bin").read_bytes() + bytes(padding))
        machine = start(board, board.flash(sign(board, "1.0.0", program="app.bin")),
                        options=["-icount", "shift=0,sleep=off"])
        ticks.append(int(machine.run().expect("ticks").rsplit("(")[-1].split()[0]))
        machine.kill()
    assert 0 < ticks[0] < ticks[1]
    assert ticks[2] - ticks[1] == pytest.approx(ticks[1] - ticks[0], rel=0.05)
