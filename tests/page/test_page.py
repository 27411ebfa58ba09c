"""Plays the built page as its users would."""

import base64
import json
import zlib

from conftest import ROOT, Tab
from playwright.sync_api import expect

ROOM = "format = 1\n[arena]\nsize = [16, 10]\n[view]\ntool = 'ball'\n"
MIDDLE = (450, 300)


def fragment(scene):
    return "#v=1&paused&data=" + base64.urlsafe_b64encode(zlib.compress(scene.encode())).decode().rstrip("=")


def room_with_balls(profile, site, count):
    tab = Tab(profile, site.address + fragment(ROOM)).ready()
    for ball in range(count):
        tab.click(MIDDLE[0] + 80 * ball, MIDDLE[1])
    return tab


def fnv(text):
    value = 0xCBF29CE484222325
    for byte in text.encode():
        value = (value ^ byte) * 0x100000001B3 % 2**64
    return f"{value:016x}"


def test_a_click_makes_a_ball_and_a_shared_link_opens_the_same_scene_in_a_fresh_profile(profile, site):
    tab = room_with_balls(profile(), site, 1)
    link, scene = tab.shared(), tab.saved()
    assert len(scene["ball"]) == 1 and link.startswith(site.address + "#v=1")
    assert Tab(profile(), link).ready().saved() == scene


def test_a_short_link_carries_settings_and_the_language(profile, site):
    link = site.address + "#scene=orbit&set=world.drag=0.25&lang=zh&paused"
    tab = Tab(profile(), link).ready()
    assert tab.shared() == link and not tab.page.title().isascii()
    assert tab.saved()["world"]["drag"] == 0.25


def test_each_built_in_scene_comes_to_the_state_that_is_pinned_for_the_desktop(profile, site):
    page = Tab(profile(), site.address + fragment(ROOM)).ready().page
    heap = "format = 1\n[world]\nrestitution = 0.2\nfriction = 0.3\n[arena]\nsize = [12, 12]\n"
    heap += "[[scatter]]\ncount = 2500\nradius = 0.1"
    differing = []
    for line in (ROOT / "tests/fixtures/hashes.txt").read_text().splitlines():
        *pinned, name = line.split()
        link = fragment(heap) if name == "scene.toml" else f"#scene={name}"
        if [fnv(table) for table in page.evaluate("link => sloshbox.run(link, 3)", link)] != pinned:
            differing.append(name)
    assert differing == []


def test_a_bad_link_gets_its_reason_and_the_sandbox(profile, site):
    tab = Tab(profile(), site.address + fragment(ROOM)[:-9]).ready()
    expect(tab.notice).to_contain_text("cut short")
    for link, reason in [
        ("#v=1&data=AAAAAAAA", "damaged"),
        ("#v=9&data=AAAA", "newer"),
        (fragment(" " * 5_000_000), "4 MB"),
        ("#scene=<img src=x>", "<img src=x>"),
    ]:
        tab.page.goto(site.address + link)
        expect(tab.notice).to_contain_text(reason)
    assert tab.page.title() == "Sandbox - Sloshbox" and tab.page.locator("img").count() == 1


def test_unsaved_work_survives_a_reload_and_two_tabs_keep_their_own(profile, site):
    shared = profile()
    first, second = room_with_balls(shared, site, 1), room_with_balls(shared, site, 2)
    second.page.close(run_before_unload=True)
    first.page.bring_to_front()
    first.page.reload()
    assert len(first.ready().saved()["ball"]) == 1
    [kept] = first.page.evaluate("Object.values(localStorage)")
    assert kept.count("[[ball]]") == 2


def test_a_lost_graphics_context_is_told_and_loses_nothing(profile, site):
    tab = room_with_balls(profile(), site, 1)
    tab.page.evaluate("game.getContext('webgl2').getExtension('WEBGL_lose_context').loseContext()")
    expect(tab.message).to_contain_text("Your work is kept")
    with tab.page.expect_navigation():
        tab.page.click("#reload")
    assert len(tab.ready().saved()["ball"]) == 1


def test_full_storage_is_told_and_the_work_can_still_be_saved(profile, site):
    tab = room_with_balls(profile(), site, 0)
    tab.page.evaluate("""for (let size = 1 << 22; size >= 1; size >>= 1) {
        try { localStorage.setItem(size, "x".repeat(size)) } catch {} }""")
    expect(tab.click(*MIDDLE).notice).to_contain_text("storage is full")
    assert len(tab.saved()["ball"]) == 1


def test_a_browser_without_webgl2_is_told_so_in_its_language(profile, site):
    without = profile(locale="zh-CN")
    without.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
    expect(Tab(without, site.address).message).to_contain_text("需要 WebGL2")


def test_it_works_offline_after_the_first_visit(profile, site):
    visited = profile()
    first = room_with_balls(visited, site, 0)
    first.page.evaluate("navigator.serviceWorker.ready")
    first.page.close()
    site.close()
    assert len(room_with_balls(visited, site, 1).saved()["ball"]) == 1


def test_files_open_by_picker_and_by_drop(profile, site):
    tab = room_with_balls(profile(), site, 0)
    with tab.page.expect_file_chooser() as chooser:
        # It takes the browser a moment to begin passing its picker on.
        tab.settle().press("Control+o")
    chooser.value.set_files(ROOT / "scenes/orbit.toml")
    expect(tab.page).to_have_title("orbit.toml - Sloshbox")
    tab.page.evaluate(f"""const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([{json.dumps(ROOM)}], "小球.toml"));
        game.dispatchEvent(new DragEvent("drop", {{ dataTransfer, bubbles: true }}))""")
    expect(tab.page).to_have_title("小球.toml - Sloshbox")


def test_a_finger_and_a_pen_make_balls_on_a_phone(profile, site):
    phone = profile(viewport={"width": 390, "height": 660}, device_scale_factor=2, is_mobile=True, has_touch=True)
    tab = room_with_balls(phone, site, 0)
    tab.page.touchscreen.tap(140, 330)
    device = phone.new_cdp_session(tab.page)
    for kind in ["mouseMoved", "mousePressed", "mouseReleased"]:
        tab.settle()
        pen = {"type": kind, "x": 260, "y": 330, "pointerType": "pen", "clickCount": 1}
        device.send("Input.dispatchMouseEvent", pen | {"button": "none" if kind == "mouseMoved" else "left"})
    left, right = (ball["position"][0] for ball in tab.settle().saved()["ball"])
    assert 2 < left < 8 < right < 14


def test_chinese_is_typed_with_an_input_method(profile, site):
    typist = profile()
    tab = room_with_balls(typist, site, 0).press("t").click(*MIDDLE)
    expect(tab.page.locator("#typing")).to_be_focused()
    device = typist.new_cdp_session(tab.page)
    tab.press("Control+a").press("a")
    for composed in ["x", "xiao", "xiaoqiu"]:
        device.send("Input.imeSetComposition", {"text": composed, "selectionStart": 1, "selectionEnd": 1})
        tab.settle()
    device.send("Input.insertText", {"text": "小球"})
    assert [label["text"] for label in tab.settle().press("Enter").saved()["label"]] == ["a小球"]
