"""keelboot as another project gets it. scripts/test-package runs this; scripts/test does not.

The checkout gives a source archive. That is unpacked and built into a .deb, which one project
uses. A second project fetches the same source with git, which makes a second build of everything.
"""
import os
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
OUTPUTS = ("bootloader.elf", "bootloader.bin", "bootloader.cdx.json", "app.elf", "app.signed.bin")

# A compiler cache could hide a difference between two builds, or make one.
ENVIRONMENT = {"PATH": os.environ["PATH"], "SOURCE_DATE_EPOCH": "1700000000",
               "CMAKE_GENERATOR": "Ninja", "CMAKE_BUILD_PARALLEL_LEVEL": str(os.cpu_count())}


def run(folder, *command, status=0, umask=0o022, **variables):
    result = subprocess.run([str(word) for word in command], cwd=folder, text=True, timeout=900,
                            env=ENVIRONMENT | variables, umask=umask, stdin=subprocess.DEVNULL,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert result.returncode == status, result.stdout
    return result.stdout


def build(project, **variables):
    run(project, "cmake", "-B", "build", **variables)
    return run(project, "cmake", "--build", "build", **variables)


def make_package(build_folder, target, pattern, **options):
    run(build_folder, "cmake", "--build", ".", "--target", target, **options)
    package, = build_folder.glob(pattern)
    return package


def boot(project):
    """The console, until the application waits or the bootloader halts."""
    with subprocess.Popen(["timeout", "60", project / "run-qemu"], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as qemu:
        output = b""
        while b"app: ready" not in output and b"halted" not in output:
            more = os.read(qemu.stdout.fileno(), 4096)
            assert more, output
            output += more
        qemu.terminate()
    return output.decode()


def keep(package):
    (ROOT / "build/packages").mkdir(parents=True, exist_ok=True)
    return Path(shutil.copy(package, ROOT / "build/packages"))


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    return tmp_path_factory.mktemp("outside")


@pytest.fixture(scope="module")
def archive(work):
    run(work, "cmake", "-S", ROOT, "-B", "checkout-build")
    return keep(make_package(work / "checkout-build", "package_source", "keelboot-*.tar.gz"))


@pytest.fixture(scope="module")
def source(work, archive):
    run(work, "tar", "xf", archive)
    return work / archive.name.removesuffix(".tar.gz")


@pytest.fixture(scope="module")
def deb(work, source):
    run(work, "cmake", "-S", source, "-B", "package-build")
    return keep(make_package(work / "package-build", "package", "keelboot_*.deb"))


@pytest.fixture(scope="module")
def prefix(work, deb):
    run(work, "dpkg-deb", "--extract", deb, "unpacked")
    return work / "unpacked/usr"


@pytest.fixture(scope="module")
def path(prefix):
    """All that tells a build where keelboot is."""
    return f"{prefix}/bin:{ENVIRONMENT['PATH']}"


@pytest.fixture(scope="module")
def installed_project(work, source, path):
    run(work, "keelboot", "init", "--board", "mps2-an386", "with a package", PATH=path)

    # The package must not lean on the folders that it was made in.
    hidden = source.rename(work / "hidden")
    try:
        build(work / "with a package", PATH=path)
    finally:
        hidden.rename(source)
    return work / "with a package"


@pytest.fixture(scope="module")
def fetching_project(work, source, prefix, installed_project):
    git = ["git", f"--git-dir={work}/keelboot.git", f"--work-tree={source}",
           "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for step in (["init"], ["add", "--all"], ["commit", "--message", "Release"]):
        run(source, *git, *step)
    project = work / "fetching"
    run(work, prefix / "bin/keelboot", "init", "--board", "mps2-an386",
        "--git", f"file://{work}/keelboot.git", project)
    shutil.copytree(installed_project / "keys", project / "keys", dirs_exist_ok=True)
    build(project, CC="arm-none-eabi-gcc", TZ="Asia/Tokyo")
    return project


def test_the_archive_holds_the_source_and_no_build_or_key(archive):
    with tarfile.open(archive) as tar:
        names = {name.partition("/")[2] for name in tar.getnames()}
    assert {"CMakeLists.txt", "LICENSE", "scripts/build", "zephyr/module.yml"} <= names
    assert not [name for name in names
                if name.split("/")[0] in ("build", ".git") or name.endswith((".pem", ".pyc"))]


def test_the_deb_names_its_libraries_and_brings_its_help(work, deb, prefix):
    assert "libssl3" in run(work, "dpkg-deb", "--field", deb, "Depends")
    assert "--security-counter" in run(work, "man", "keelboot", MANPATH=f"{prefix}/share/man")
    for name in ("bash-completion/completions/keelboot", "zsh/vendor-completions/_keelboot",
                 "doc/keelboot/copyright", "keelboot/zephyr/module.yml"):
        assert (prefix / "share" / name).stat().st_size


def test_a_project_boots_from_the_package(installed_project):
    assert "app: version 1.0.0" in boot(installed_project)


def test_a_project_boots_through_fetchcontent(fetching_project):
    assert "app: version 1.0.0" in boot(fetching_project)


@pytest.mark.parametrize("name", OUTPUTS)
def test_firmware_is_reproducible(installed_project, fetching_project, name):
    run(fetching_project, "cmp", installed_project / "build" / name, f"build/{name}")


def test_the_packages_are_reproducible(fetching_project, deb, archive):
    second_build = fetching_project / "build/_deps/keelboot-build/host"
    for target, first in (("package", deb), ("package_source", archive)):
        run(second_build, "cmp", first, make_package(second_build, target, first.name, umask=0o077))


def test_a_new_key_reaches_the_bootloader(installed_project, fetching_project, path):
    project = installed_project
    assert "no work to do" in run(project, "cmake", "--build", "build")
    run(project, "keelboot", "keygen", "--type", "p256", "--key", "other.pem", PATH=path)
    run(project, "keelboot", "getpub", "--key", "other.pem", "--encoding", "pem",
        "--output", "keys/development.pub.pem", PATH=path)
    build(project, PATH=path)
    assert "keelboot: halted" in boot(project)
    assert "kb_p256" in (project / "build/bootloader.cdx.json").read_text()


def test_an_installed_library_verifies_and_any_target_can_be_signed(work, deb, tmp_path):
    prefix = tmp_path / "opt"
    run(work, "cmake", "--install", "package-build", "--prefix", prefix)
    keelboot = prefix / "bin/keelboot"
    example = prefix / "share/doc/keelboot/examples/host/verify.c"
    run(tmp_path, keelboot, "keygen", "--type", "ed25519", "--key", "key.pem")
    run(tmp_path, keelboot, "getpub", "--key", "key.pem", "--encoding", "raw", "-o", "key.der")

    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.22)
        project(server C)
        find_package(keelboot REQUIRED)
        add_executable(verify {example})
        target_link_libraries(verify PRIVATE keelboot::host)
        keelboot_sign(verify KEY key.pem VERSION 2.0.0 OPTIONS -H 32 --pad-header -S 0)
    """)
    build(tmp_path, CMAKE_PREFIX_PATH=str(prefix))
    flags = run(tmp_path, "pkg-config", "--cflags", "--libs", "keelboot",
                PKG_CONFIG_PATH=str(next(prefix.glob("lib*/**/pkgconfig"))))
    run(tmp_path, "cc", example, *flags.split(), "-o", "verify")

    image = bytearray((tmp_path / "build/verify.signed.bin").read_bytes())
    image[-1] ^= 1
    (tmp_path / "altered.bin").write_bytes(image)
    for program in ("./verify", "build/verify"):
        assert run(tmp_path, program, "key.der", "build/verify.signed.bin") == "accepted\n"
        assert "signature" in run(tmp_path, program, "key.der", "altered.bin", status=1)


@pytest.mark.parametrize("old, new, complaint", [
    ("set(CMAKE_TOOLCHAIN_FILE", "set(UNUSED", "this build is for the host"),
    ("app BOARD board.ini SOURCES", "app BOARD m3.ini SOURCES", "its core is m3"),
    ("bootloader BOARD board.ini", "bootloader BOARD typo.ini", "there is no such board file"),
    ("KEY keys/development.pem", "", "give a target that exists, KEY, VERSION"),
])
def test_a_mistake_in_the_project_is_named(path, tmp_path, old, new, complaint):
    run(tmp_path, "keelboot", "init", "--board", "mps2-an386", ".", PATH=path)
    (tmp_path / "m3.ini").write_text("[board]\r\nCore = M3 # saved on Windows\r\n")
    lists = tmp_path / "CMakeLists.txt"
    lists.write_text(lists.read_text().replace(old, new))
    output = run(tmp_path, "cmake", "-B", "build", status=1, PATH=path)
    assert complaint in " ".join(output.split())
