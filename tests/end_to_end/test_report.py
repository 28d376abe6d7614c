"""report.html in a browser, from output folders made up here so that the right picture is known."""

import html
import json
import os
import re
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image

MARKUP = '</pre></script><img src=x onerror="document.title=1">&amp;'

# Uses the page as a reader would, and leaves what it saw in the title.
READER = """<script>
const errors = [];
addEventListener("error", event => errors.push(event.message ?? event.target.src), true);
addEventListener("load", async () => {
  const texts = selector => [...document.querySelectorAll(selector)].map(node => node.textContent.trim());
  const slider = document.querySelector("input"), images = [...document.querySelectorAll(".view:not([hidden]) img")];
  slider.value = 1;
  slider.dispatchEvent(new Event("input"));
  await Promise.all(images.map(image => new Promise(done => { image.onload = image.onerror = done; })));
  document.title = JSON.stringify({
    errors, stops: Number(slider.max) + 1, clock: texts(".controls output")[0],
    widths: images.map(image => image.naturalWidth), all_images: document.images.length,
    plots: Object.fromEntries([...document.querySelectorAll(".plot")].map(plot => [
      plot.querySelector("svg").ariaLabel, [...plot.querySelectorAll("li")].map(item => item.textContent.trim())])),
    rows: [...document.querySelectorAll("tr")].map(row => [...row.cells].map(cell => cell.textContent)),
    cards: texts("#results div"), blocks: texts("pre"), heading: texts("h1")[0],
    overflows: document.documentElement.scrollWidth > innerWidth});
});
</script>"""


@pytest.fixture
def read_in_browser(tmp_path):
    browser = shutil.which("chromium") or pytest.skip("chromium is not installed")

    def read(page):
        text = page.read_text()
        assert not re.search(r"https?:|(src|href)=\"/", text)
        probed = page.with_name("probed.html")
        probed.write_text(text.replace("<head>", "<head>" + READER, 1))
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
                 "--disable-component-update", "--disable-sync", f"--user-data-dir={tmp_path / 'profile'}",
                 "--virtual-time-budget=10000", "--dump-dom"] + ["--no-sandbox"] * (os.geteuid() == 0)
        dom = subprocess.run([browser, *flags, probed.as_uri()], capture_output=True, text=True, timeout=120).stdout
        seen = json.loads(html.unescape(re.search("<title>(.*?)</title>", dom)[1]))
        assert seen["errors"] == [] and not seen["overflows"]
        return seen
    return read


def make_run(folder, columns, summary, case="", frames=()):
    """Each frame is as many pixels wide as its step, plus one."""
    (folder / "images/flame").mkdir(parents=True)
    np.savetxt(folder / "history.csv", np.column_stack(list(columns.values())), fmt="%.12g", delimiter=",",
               header=",".join(columns), comments="")
    (folder / "summary.json").write_text(json.dumps({"status": "finished", **summary}))
    (folder / "case.toml").write_text(case)
    for step in frames:
        Image.new("RGB", (step + 1, 2)).save(folder / f"images/flame/{step:06}.png")
    return folder


def vessel(steps, time_step):
    step = np.arange(steps + 1)
    return {"step": step, "time": step * time_step, "temperature_max": 1000 + step * time_step * 1e6}


def test_an_engine_run_of_100000_steps(emberjet, read_in_browser, tmp_path):
    step = np.arange(100_001)
    angle = step / 400 - 125
    volume = 1e-4 + 1e-3 * (1 - np.cos(np.radians(angle)))
    columns = {"step": step, "time": step / 400 / 9000, "crank_angle": angle, "volume": volume,
               "pressure": 80e5 * (1e-4 / volume)**1.35, "heat_release_rate": np.full(step.size, 9e5),
               "no_mass": step * 1e-11, "soot_mass": np.random.default_rng(1).uniform(0, 1e-7, step.size)}
    run = make_run(tmp_path / "diesel/output", columns, {"engine": {"imep": 12.34e5, "ca50": None}},
                   frames=[0, 400, 800])
    (run / "measured_pressure.csv").write_text("crank_angle,pressure\n-300,1e5\n-125,2e5\n-123,4e5\n0,80e5\n")
    emberjet("report", run)
    assert (run / "report.html").stat().st_size < 150_000

    seen = read_in_browser(run / "report.html")
    assert (seen["heading"], seen["cards"]) == ("diesel/output", ["Closed-cycle IMEP12.34 bar"])
    assert (seen["stops"], seen["clock"], seen["widths"]) == (3, "-124 deg", [401])
    assert set(seen["plots"]) == {"Cylinder pressure", "Heat release rate", "p-V diagram", "p-V diagram, logarithmic",
                                  "NO", "Soot"}
    computed, measured = seen["plots"]["Cylinder pressure"]
    assert float(computed.split()[1]) == pytest.approx(columns["pressure"][400] / 1e5, abs=0.02)
    assert measured == "measured 3"
    assert seen["plots"]["Heat release rate"] == ["chemical 100"]  # J per degree


def test_runs_compared_with_users_text_kept_as_text(emberjet, read_in_browser, tmp_path):
    odd_name = "<b>hot & 100% #1 \"é\"?"
    cold = make_run(tmp_path / "cold", vessel(100, 1e-5), {"ignition_delay": 4e-4},
                    "[gas]\ntemperature = '900 K'\ndensity = 22.8", frames=[0, 30, 100])
    hot = make_run(tmp_path / odd_name, vessel(50, 2e-5), {"status": "failed", "message": MARKUP},
                   f"# {MARKUP}\n[gas]\ntemperature = '{MARKUP}'\ndensity = 22.8", frames=[0, 10, 50])
    emberjet("report", cold, hot, cwd=tmp_path)

    seen = read_in_browser(tmp_path / "comparison.html")
    assert (seen["stops"], seen["clock"], seen["widths"], seen["all_images"]) == (4, "0.2 ms", [1, 11], 2)
    assert seen["plots"] == {"Temperature": ["cold: peak 1200", f"{odd_name}: peak 1200"]}
    assert seen["rows"][:4] == [["Results", "cold", odd_name], ["Ignition delay", "0.4 ms", "–"],
                                ["Where the cases differ", "cold", odd_name], ["gas.temperature", "900 K", MARKUP]]
    assert seen["blocks"] == [MARKUP, (cold / "case.toml").read_text(), (hot / "case.toml").read_text()]


def test_what_is_not_a_run_is_refused_by_name(emberjet, tmp_path):
    assert "no history.csv" in emberjet("report", tmp_path, expect=2).stderr
    run = make_run(tmp_path / "run", vessel(3, 1e-6), {})
    assert "not a report" in emberjet("report", run, "--output", run / "case.toml", expect=2).stderr
    for name, text, words in [("case.toml", "\n[gas", "case.toml:2:"),
                              ("summary.json", "{", "summary.json"),
                              ("history.csv", "step,time\n0,0\n1,soon\n", "history.csv:3"),
                              ("history.csv", "step;time\n0;0,5\n", "commas")]:
        (run / name).write_text(text)
        assert words in emberjet("report", run, expect=2).stderr
