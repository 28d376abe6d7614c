"""`cmake --install`: the installed program finds its own files, wherever it is moved and called from."""

import subprocess

import runs


def test_an_installed_and_moved_program_makes_frames_and_a_report(tmp_path):
    subprocess.run(["cmake", "--install", runs.BUILD, "--prefix", tmp_path / "first"], check=True)
    prefix = (tmp_path / "first").rename(tmp_path / "moved here")
    assert not any(path.is_symlink() for path in prefix.rglob("*"))
    assert (prefix / "share/doc/emberjet/docs/tutorial.md").is_file()

    program = tmp_path / "emberjet"
    program.symlink_to(prefix / "bin/emberjet")
    subprocess.run([program, "new", "demo"], cwd=tmp_path, check=True)
    rendered = runs.ADAPTOR.exists()
    subprocess.run([program, "run", "demo/case.toml", "--output", "out", "--set", "time.end=0.01 ms",
                    *([] if rendered else ["--no-catalyst"])], cwd=tmp_path, check=True)
    assert (tmp_path / "out/report.html").is_file()
    assert any((tmp_path / "out").glob("images/*/*.png")) == rendered
