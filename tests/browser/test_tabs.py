import re

from playwright.sync_api import expect

import bandit_core as bc

SMALL = "arms=0.6,0.4&policies=UCB(),Thompson()&horizon=500&runs=50"


def test_presets_and_options_live_in_the_link(lab):
    lab.open(SMALL)
    lab.page.select_option("#preset", label="Hard")
    lab.wait()
    assert "no policy can lose more than 150" in lab.text("#notes")
    assert lab.text("#look-at")
    lab.page.locator("#option-x").get_by_text("Log").click()
    lab.page.get_by_role("switch", name="UCB1's guarantee").check()
    lab.click("Spread", "tab")
    lab.page.reload()
    lab.wait()
    assert "Locked on" in lab.text("#table")
    lab.click("Regret", "tab")
    expect(lab.page.get_by_role("switch", name="UCB1's guarantee")).to_be_checked()
    assert lab.page.evaluate("document.querySelector('.js-plotly-plot').layout.xaxis.type") == "log"
    assert lab.page.locator("[data-title*=Share]").count() == 0


def test_sweep(lab):
    lab.open(f"{SMALL}&tab=sweep")
    lab.page.select_option("#option-grid", "typed")
    lab.page.fill("#option-values", "0.1, 0.5, -2")
    lab.wait("error")
    expect(lab.page.locator("#option-values")).to_have_attribute("aria-invalid", "true")
    lab.page.fill("#option-values", "0.1, 0.5, 2")
    lab.wait()
    points = bc.sweep([0.6, 0.4], [bc.UCB()], "policies[0].alpha", [0.1, 0.5, 2], 500, 50, 1)
    assert lab.curves()["UCB"]["y"] == [point[0].regret[-1] for point in points]
    lab.click("Remove this policy")  # what was being swept is gone
    assert "a of Thompson" in lab.text("#figure")


def test_replay_steps_without_the_server(lab):
    lab.open(f"{SMALL}&tab=replay&player=2")
    asked = len(lab.requests)
    lab.click("Next step")
    assert lab.text("#notes").startswith("Pull 2:")
    lab.page.get_by_role("slider").press("End")
    expect(lab.page.locator("#notes")).to_contain_text("of 100 pulls")
    lab.click("Play or pause")
    expect(lab.page.locator("#notes")).to_contain_text(re.compile(r"^Pull ([3-9]|\d\d):"))
    lab.click("Play or pause")
    assert len(lab.requests) == asked
    step = lab.text("#notes").split(":")[0].split()[1]
    assert f"pull {step}".encode() in lab.export("SVG")


def test_play(lab):
    lab.open("arms=1,0&policies=Greedy()&length=4")
    lab.click("Play", "tab")
    expect(lab.field("p")).to_be_hidden()
    for lever in "AAAB":
        lab.click(f"Pull {lever}")
    expect(lab.field("p")).to_be_visible()
    best = lab.page.inner_text("#table tbody td")
    assert f"regret of {1 if best == 'A' else 3}." in lab.text("#notes")
    lab.click("New game")
    expect(lab.field("p")).to_be_hidden()


def test_a_phone_needs_no_sideways_scrolling(lab):
    lab.page.set_viewport_size({"width": 375, "height": 700})
    lab.open("arms=Beta(3,7),Finite([0,1],[0.5,0.5]),0.2&runs=20&horizon=99")
    for tab in ("Draws", "Spread", "Sweep", "Replay", "Play", "Regret"):
        lab.click(tab, "tab")
        assert lab.page.evaluate("document.documentElement.scrollWidth") <= 375


def test_by_keyboard_alone(lab):
    def tab_to(selector, *keys):
        for _ in range(60):
            if lab.page.evaluate("(s) => document.activeElement.matches(s)", selector):
                break
            lab.page.keyboard.press("Tab")
        for key in keys:
            lab.page.keyboard.press(key)

    lab.open(SMALL)
    tab_to("[data-field=p]", "End", "5", "Enter")
    expect(lab.page).to_have_url(re.compile("arms=0.65,"))
    tab_to("#option-x input", "ArrowRight")
    tab_to("#option-guarantee", "Space")
    tab_to("[role=tab]", "ArrowRight")
    expect(lab.page).to_have_url(re.compile("tab=draws&x=log&guarantee=on"))
    lab.wait()
    tab_to("[aria-haspopup=menu]", "Enter")
    expect(lab.page.get_by_role("menuitem", name="SVG")).to_be_focused()
    with lab.page.expect_download() as download:
        lab.page.keyboard.press("Enter")
    assert download.value.suggested_filename == "bandit-draws.svg"
