"""The explorer in headless Chromium."""

from xml.etree import ElementTree

import numpy as np
import pytest

import fcakit


@pytest.fixture(scope="module")
def diagram(animals):
    return fcakit.draw(animals)


def centre(page, index):
    box = page.locator(f'.concept[data-index="{index}"] .disc').bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def having(page, mark):
    return page.eval_on_selector_all(f".concept.{mark}", "all => all.map(e => +e.dataset.index)")


def listed(page, side):
    return set(page.locator(f"#details .{side} span").all_text_contents())


def drag(page, start, by):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*(start + by), steps=2)
    page.mouse.up()


def test_a_click_shows_the_concept_and_lights_its_filter_and_ideal(show, diagram):
    page, lattice = show(diagram), diagram.poset
    concept = lattice.find(["swims", "lays eggs"])
    page.mouse.click(*centre(page, lattice.index(concept)))
    assert (listed(page, "objects"), listed(page, "attributes")) == tuple(map(set, concept))
    assert page.text_content("#status") == "3 objects (42.9%), 2 attributes"
    assert having(page, "filter") == [k for k, c in enumerate(lattice) if concept <= c]
    assert having(page, "ideal") == [k for k, c in enumerate(lattice) if c <= concept]
    page.click("#details .below button:text-is('hunts')")
    assert listed(page, "objects") == {"penguin", "platypus"}
    page.mouse.click(5, 300)
    assert not having(page, "lit")


def test_pan_zoom_drag_and_save(show, diagram):
    page, lattice = show(diagram), diagram.poset
    index, top = lattice.index(lattice.find("flies")), lattice.index(lattice.find([]))
    start, above = centre(page, index), centre(page, top)
    drag(page, np.array([5.0, 300.0]), [30, 40])
    assert centre(page, index) == pytest.approx(np.add(start, [30, 40]), abs=1)
    page.click("#fit")
    page.mouse.move(*start)
    fitted = page.get_attribute("#stage svg", "viewBox")
    page.mouse.wheel(0, 300)
    page.wait_for_selector(f"#stage svg:not([viewBox='{fitted}'])")
    assert centre(page, index) == pytest.approx(start, abs=1)
    assert centre(page, top)[1] > above[1] + 10
    page.click("#fit")
    drag(page, start, [-60, 20 - start[1]])
    assert centre(page, index)[0] == pytest.approx(start[0] - 60, abs=1)
    assert above[1] < centre(page, index)[1] < start[1], "it stops below its upper neighbour"
    with page.expect_download() as download:
        page.click("#save")
    saved = ElementTree.parse(download.value.path())
    edge = saved.find(f".//*[@data-lower='{index}']")
    assert len(saved.findall(".//*[@class='concept']")) == len(lattice)
    assert float(edge.get("x1")) < diagram.positions[index, 0] - 20
    dragged = centre(page, index)
    page.click("#reset")
    assert centre(page, index) == pytest.approx(start, abs=1)
    page.keyboard.press("Control+z")
    assert centre(page, index) == pytest.approx(dragged, abs=1)
    drag(page, dragged, [-dragged[0] - 200, 0])
    page.click("#fit")
    assert centre(page, index)[0] > 0


def test_dragged_nodes_reach_every_format_through_the_layout(show, animals):
    context = animals.rename(attributes={"flies": "can  fly\t"})  # which prints otherwise
    diagram = fcakit.draw(context)
    page, index = show(diagram), diagram.poset.locate("can  fly\t")
    drag(page, centre(page, index), [-90, 0])
    with page.expect_download() as download:
        page.click("#layout")
    moved = fcakit.draw(context, layout=download.value.path()).positions - diagram.positions
    moved -= moved[0]
    assert moved[index, 0] < -40
    assert np.allclose(np.delete(moved, index, axis=0), 0, atol=0.2)


def test_the_keyboard_and_the_themes(show, diagram):
    page, lattice = show(diagram), diagram.poset
    page.keyboard.type("/PLAT")
    home = lattice.index(lattice.object_concept("platypus"))
    assert having(page, "match") == [home]
    page.keyboard.press("Enter")
    page.keyboard.press("ArrowUp")
    assert having(page, "selected")[0] in map(lattice.index, lattice.upper_neighbours(home))
    page.keyboard.press("Escape")
    seen = set()
    for _ in lattice:
        page.keyboard.press("ArrowRight")
        seen.update(having(page, "selected"))
    assert len(seen) == len(lattice)
    before = centre(page, having(page, "selected")[0])
    page.keyboard.press("Shift+ArrowLeft")
    assert centre(page, having(page, "selected")[0])[0] < before[0] - 5
    paper = "() => getComputedStyle(document.body).backgroundColor"
    assert page.evaluate(paper) == "rgb(255, 255, 255)"
    page.emulate_media(color_scheme="dark")
    page.wait_for_selector("html.dark")
    assert page.evaluate(paper) == "rgb(20, 24, 30)"
    page.press("#theme", "Enter")
    assert page.evaluate(paper) == "rgb(255, 255, 255)"


def test_names_stay_text_and_fit_their_boxes(show, awkward):
    page = show(awkward)
    for name in awkward.poset.context.attributes:
        page.fill("#search", name)
        page.keyboard.press("Enter")
        assert listed(page, "objects") == listed(page, "attributes") == {name}
    assert page.title() == "<script>alert(1)</script>"
    overhangs = """all => all.map(text =>
        text.getComputedTextLength() - text.parentNode.querySelector('rect').getBBox().width)"""
    assert max(page.eval_on_selector_all(".label text", overhangs)) < 0


@pytest.mark.parametrize(
    ("objects", "status"),
    [("counts", "3 objects (42.9%), 2 attributes"), ("none", "2 attributes")],
)
def test_without_names_everything_else_works(show, animals, objects, status):
    diagram = fcakit.draw(animals, objects=objects)
    page, index = show(diagram), diagram.poset.locate(["swims", "lays eggs"])
    page.mouse.click(*centre(page, index))
    assert page.text_content("#status") == status
    assert listed(page, "attributes") == {"swims", "lays eggs"}
    assert "Extent" not in page.text_content("#details")
    page.click("#details .below button:text-is('hunts')")
    assert listed(page, "attributes") == {"swims", "lays eggs", "hunts"}
    page.fill("#search", "platypus")
    assert page.text_content("#status") == "0 names found"
    page.fill("#search", "fur")
    page.keyboard.press("Enter")
    assert having(page, "selected") == [diagram.poset.locate("has fur")]


def test_by_default_only_the_printed_names_are_listed(show):
    diagram = fcakit.draw(fcakit.Context([[1]] * 50, [f"person {k}" for k in range(50)]))
    page = show(diagram)
    page.keyboard.press("ArrowDown")
    assert listed(page, "objects") == set(diagram.objects)
    assert f"and {50 - len(diagram.objects)} more" in page.text_content("#details")


def test_a_long_extent_is_listed_in_part_and_says_so(show):
    page = show(
        fcakit.draw(fcakit.Context(np.arange(30_000)[:, None] % [2, 3] == 0), objects="names")
    )
    page.keyboard.press("ArrowDown")
    page.click("#details .objects button")
    rest = 30_000 - len(listed(page, "objects"))
    assert f"and {rest:,} more that this page does not hold" in page.text_content("#details")


def test_a_search_takes_several_names_any_order_and_no_accents(show, animals):
    diagram = fcakit.draw(animals.rename({"otter": "Loutre d'été"}))
    page = show(diagram)
    assert not page.locator("#part").count()
    for typed, intent in {
        "swims, lays eggs": {"swims", "lays eggs"},
        "eggs lays": {"lays eggs"},
        "hunts flies": {"flies", "hunts"},
        "ete loutre": {"swims", "has fur", "hunts"},
        "bat, eagle": {"flies", "hunts"},
    }.items():
        page.fill("#search", typed)
        page.keyboard.press("Enter")
        assert listed(page, "attributes") == intent
    page.fill("#search", "has")
    for key in "ArrowDown", "ArrowDown", "Enter":
        page.keyboard.press(key)
    assert listed(page, "attributes") == {"has fur"}


def test_a_part_says_that_it_is_one(show, animals):
    page = show(fcakit.draw(animals, min_support=4, objects="names"))
    assert "fcakit open" in page.text_content("#part")
    page.fill("#search", "penguin")
    page.keyboard.press("Enter")
    assert page.text_content(".warning") == "penguin may have more attributes than these."
    assert "The data may have others" in page.text_content("#details")
    page.fill("#search", "swims")
    page.keyboard.press("Enter")
    assert listed(page, "attributes") == {"swims"} and not page.locator(".warning").count()


def test_a_large_picture_on_a_phone(show):
    context = fcakit.Context(np.arange(256)[:, None] >> np.arange(8) & 1, attributes="abcdefgh")
    diagram = fcakit.draw(context, max_concepts=300, objects="names", highlight="h")
    page = show(diagram)
    page.set_viewport_size({"width": 375, "height": 700})
    page.click("#fit")
    assert page.locator(".concept .disc").first.bounding_box()["width"] >= 7.9
    page.fill("#search", "h")
    page.keyboard.press("Enter")
    ring, highlight = (
        page.locator(f".selected .{n}").bounding_box() for n in ("ring", "highlight")
    )
    assert ring["width"] > highlight["width"] > 15
    assert 0 < ring["x"] < 375
    assert page.locator("#details h2").all_text_contents()[-1] == "Extent"
    page.eval_on_selector("#panel", "panel => panel.scrollTop = 200")
    page.keyboard.press("ArrowUp")
    assert page.eval_on_selector("#panel", "panel => panel.scrollTop") == 0
