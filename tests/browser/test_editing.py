import pytest
from playwright.sync_api import expect

import bandit_core as bc
from benchmarks import harness

SMALL = "arms=0.6,0.4&policies=UCB()&horizon=500&runs=50"


def regret(arms, policy, horizon=500, runs=50):
    return list(bc.simulate(arms, [policy], horizon, runs, seed=1)[0].regret)


def test_edit_add_reload_and_go_back(lab):
    lab.open()
    assert any("Lai–Robbins" in name and "8.75" in name for name in lab.curves())
    assert lab.page.evaluate("document.documentElement.scrollHeight") <= 768
    opening = lab.curves()

    lab.field("p", 1).fill("0,55")
    lab.wait()
    lab.click("+ Add policy")
    expected = regret([0.6, 0.55, 0.4, 0.25], bc.KLUCB(), 10_000, 1000)
    assert lab.curves()["KL-UCB (c = 0)"]["y"] == expected
    assert lab.field("p", 1).input_value() == "0,55"
    assert "KL-UCB" in lab.text("#table")

    lab.page.reload()
    lab.wait()
    assert lab.curves()["KL-UCB (c = 0)"]["y"] == expected
    lab.page.go_back()
    expect(lab.page.locator("#table")).not_to_contain_text("KL-UCB")
    lab.page.go_back()
    expect(lab.field("p", 1)).to_have_value("0.5")
    lab.wait()
    assert lab.curves() == opening


def test_an_invalid_form_outlives_back_and_a_reload(lab):
    def typed():
        return [lab.field(name).input_value() for name in ("p", "alpha", "horizon")]

    lab.open(SMALL)
    for name, text, state in [
        ("p", "0.7", "done"),
        ("horizon", "5k", "error"),
        ("alpha", "1", "error"),
    ]:
        lab.field(name).fill(text)
        lab.wait(state)
    lab.page.reload()
    lab.wait("error")
    assert typed() == ["0.7", "1", "5k"]
    lab.page.go_back()
    expect(lab.field("horizon")).to_have_value("500")
    assert typed() == ["0.7", "2", "500"]
    lab.page.go_forward()
    expect(lab.field("horizon")).to_have_value("5k")
    lab.field("horizon").fill("300")
    lab.wait()
    lab.page.go_back()  # the mended form took the invalid one's place
    expect(lab.field("horizon")).to_have_value("500")
    lab.click("Clear", state="error")
    lab.click("+ Add arm")
    assert "arms=0.3&" in lab.page.url


def test_bad_input_is_marked_in_place_and_kept(lab):
    lab.open(SMALL)
    for name, text, message in [
        ("p", "1.2", "from 0 to 1, not 1.2"),
        ("p", "NaN", "must be a number"),
        ("p", "", "is empty"),
        ("alpha", "1,000", "ambiguous"),
        ("horizon", "1e10", "1,000,000,000"),
    ]:
        field = lab.field(name)
        good = field.input_value()
        field.fill(text)
        lab.wait("error")
        expect(field).to_have_attribute("aria-invalid", "true")
        assert message in lab.text(f"#{field.get_attribute('aria-describedby')}")
        assert field.input_value() == text
        assert lab.page.locator("#stage[data-stale]").count() == 1
        assert "UCB (α = 2)" in lab.curves()
        field.fill(good)
        lab.wait()
    lab.field("p").fill("oops")
    lab.click("+ Add arm", state="error")
    lab.click("Paste or edit a list", state="error")
    assert lab.field("p").input_value() == "oops"
    for _ in range(3):
        lab.page.get_by_role("button", name="Remove this arm").first.click()
    expect(lab.page.locator("section.arms")).to_contain_text("at least one arm")


@pytest.mark.parametrize(
    ("link", "place", "message"),
    [
        ("arms=0.5,Betta(1,2)", "section.arms", "no arm 'Betta'"),
        ("runs=5&x=sideways", "#status", "x must be one of linear, log"),
        ("horizn=5", "#status", "unknown key, 'horizn'"),
        ("arms", "#status", "no value"),
    ],
)
def test_a_mangled_link_says_what_is_wrong_and_can_be_mended(lab, link, place, message):
    lab.open(link, "error")
    assert message in lab.text(place)
    assert lab.page.url.endswith(link)
    assert not lab.curves()
    if "Betta" in link:
        assert lab.field("text").input_value() == "0.5,Betta(1,2)"
        lab.field("text").fill("0.5,Beta(1,2)")
    lab.field("runs").fill("7")
    lab.wait()


def test_rows_lists_and_a_nested_casino(lab):
    lab.open(SMALL)
    lab.field("p").fill("0.7")
    lab.click("Duplicate this arm")
    lab.page.get_by_label("Kind of arm").nth(1).select_option("Casino")
    lab.wait()
    lab.field("horizon").fill("9")
    lab.page.locator(".nested").get_by_label("Kind of policy").select_option("Greedy")
    lab.wait()
    lab.click("+ Add arm")
    lab.page.locator(".nested [data-field=p]").last.fill("0.9")
    lab.wait()
    arms = [0.7, bc.Casino([0.3, 0.6, 0.9], bc.Greedy(), 9), 0.4]
    assert lab.curves()["UCB (α = 2)"]["y"] == regret(arms, bc.UCB())

    lab.click("Paste or edit a list", position=1)
    assert lab.field("text").input_value().startswith("0.7\nCasino([")
    lab.field("text").fill("0,2\n0,3\n")
    lab.click("Edit as rows")
    assert lab.field("p", 1).input_value() == "0.3"
    assert lab.curves()["UCB (α = 2)"]["y"] == regret([0.2, 0.3], bc.UCB())


def test_a_slow_network_loses_no_keystroke_and_no_click(lab):
    lab.open(SMALL)
    network = lab.page.context.new_cdp_session(lab.page)
    slow = {"offline": False, "latency": 250, "downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.enable")
    network.send("Network.emulateNetworkConditions", slow)
    lab.page.get_by_role("button", name="+ Add arm").dblclick()
    lab.field("p").clear()
    lab.page.keyboard.type("0.123456", delay=120)
    lab.wait()
    assert "arms=0.123456,0.4,0.3,0.3&" in lab.page.url


def test_partial_curves_cancel_and_resume(lab):
    lab.open("arms=0.5,0.49&policies=Thompson()&horizon=1e6&runs=1e6", "running")
    expect(lab.page.locator("#status")).to_contain_text("left", timeout=60_000)
    expect(lab.page.locator("#figure")).to_contain_text("unfinished")
    lab.click("Cancel", state="stopped")
    lab.click("Draws", "tab", state="stopped")
    assert "Draws of each arm" in lab.text("#figure")
    assert lab.page.request.get(f"{lab.url}health").json()["jobs"] == 0
    lab.click("Resume", state="running")
    expect(lab.page.locator("#status")).to_contain_text("Running")


def test_a_plugin_a_prefix_and_a_restart(lab, tmp_path):
    plugin = tmp_path / "mine.py"
    plugin.write_text(
        "import bandit_core as bc\n"
        "class Timid(bc.IndexPolicy):\n"
        "    weight: float = 0.5\n"
        "    def index(self, arm, game):\n"
        "        return arm.mean + self.weight / arm.draws\n"
    )
    options = ["--plugin", str(plugin), "--prefix", "/class/bandits"]
    with harness.server(*options) as (lab.url, process):
        lab.open(SMALL)
        lab.page.get_by_label("Kind of policy").select_option("Timid")
        lab.wait()
        before = lab.curves()["Timid (weight = 0.5)"]["y"]
    assert process.returncode == 0  # SIGTERM is a clean stop
    lab.page.select_option("#option-band", "runs")
    with harness.server(*options, "--port", lab.url.split(":")[2].split("/")[0]):
        lab.wait()
        assert lab.curves()["Timid (weight = 0.5)"]["y"] == before
        assert "5–95%" in lab.text("#figure")
    lab.faults.clear()  # the browser logs the requests that found no server
