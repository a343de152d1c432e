"""The check before decryption knows which keys the device has retired."""
import pytest

RETIRABLE = "retirable = yes\nsignature = manifest"


@pytest.mark.parametrize("verify_first", ["no", "yes"])
def test_a_retired_key_no_longer_gets_an_image_decrypted(product, verify_first):
    for name in "device", "stranger":
        product.keelboot("keygen", "--type", "x25519", "--key", f"{name}.pem")
    product.describe(
        "slot-lock", "read-lock", old=RETIRABLE, new=RETIRABLE,
        extra=f"[decrypt]\nmethod = x25519\nkey = device.pem\nverify-first = {verify_first}\n")

    def sign(version, signers, *options, device="device.pem"):
        return product.sign(version, signers, "--manifest", "--encrypt", device, *options)

    product.start(sign(1, "old", "--clear"))
    assert "for another key" in product.refusal(sign(2, "old", device="stranger.pem"), running=1)
    product.install(sign(2, "new", "--retire", "old"))
    assert "has retired" in product.refusal(sign(3, "old", device="stranger.pem"), running=2)
    product.install(sign(3, "old new"))
