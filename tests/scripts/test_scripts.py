"""scripts/packages against stand-ins for apt, and the total that ends scripts/test."""
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"


@pytest.fixture
def packages(tmp_path):
    """Runs scripts/packages on a machine that has only the programs given as NAME=SHELL_CODE."""
    def run(*groups, **programs):
        for name in ("bash", "env", "echo", "sort", "xargs"):
            (tmp_path / name).symlink_to(shutil.which(name))
        for name, code in programs.items():
            path = tmp_path / name.replace("_", "-")
            path.write_text(f"#!/bin/sh\n{code}\n")
            path.chmod(0o755)
        return subprocess.run([SCRIPTS / "packages", *groups], env={"PATH": str(tmp_path)},
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    return run


def test_only_missing_packages_are_installed_and_the_user_is_told_first(packages):
    result = packages("arm", "qemu", apt_get='echo "apt-get $*" >&2', sudo='"$@"',
                      dpkg_query='case "$*" in *qemu-system-arm) exit 1;; *) echo installed;; esac')
    notice, update, install = result.stdout.splitlines()
    assert result.returncode == 0
    assert notice.startswith("Installing") and notice.endswith(": qemu-system-arm")
    assert ("sudo" in notice) == (os.geteuid() != 0)
    assert update.endswith("update")
    assert install.endswith("install --yes --no-install-recommends qemu-system-arm")


def test_a_complete_machine_is_left_alone(packages):
    result = packages("tool", "test", apt_get="exit 1", dpkg_query="echo installed")
    assert (result.returncode, result.stdout) == (0, "")


def test_a_failed_installation_fails(packages):
    assert packages("arm", apt_get="exit 100", sudo='"$@"', dpkg_query="exit 1").returncode != 0


def test_other_systems_get_the_list(packages):
    result = packages("arm", "qemu")
    assert result.returncode == 0
    assert "gcc-arm-none-eabi qemu-system-arm" in result.stdout


def test_an_unknown_group_is_refused(packages):
    assert packages("everything").returncode == 2


def test_the_total_counts_cmocka_cases_crashes_and_missing_reports(tmp_path):
    (tmp_path / "report.xml").write_text("""<testsuite>
<testcase name="two"><system-out>
[ RUN      ] a
[       OK ] a
[ RUN      ] b
[  SKIPPED ] b
[  SKIPPED ] 1 test(s), listed below:
[  SKIPPED ] b
</system-out></testcase>
<testcase name="crash"><failure/><system-out>
[ RUN      ] a
[       OK ] a
[ RUN      ] b
</system-out></testcase>
<testcase name="plain"/><testcase name="left-out"><skipped/></testcase></testsuite>""")
    result = subprocess.run([sys.executable, SCRIPTS / "lib/count_tests.py", "report.xml", "none"],
                            cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stdout.splitlines()[-1] == "3 passed, 2 failed, 2 skipped"
