import io
import json
import re

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.browser.actions import choose, file, go_to, upload

NASTY = "<b>x</b> **y** $z$ :smile: %{y}"


def messy_file(seed=0, rows=400):
    generator = np.random.default_rng(seed)
    lines = ["Field notes, spring", "", f";Länge ; Mass;{NASTY};Kind"]
    for row in range(rows):
        big = row >= rows / 2
        length, mass = generator.uniform(-1, 1, 2) * [1, 200] + np.multiply(big, [5, 900]) + 1100
        numbers = f"{length:,.2f};{mass:,.1f}".translate(str.maketrans(",.", ".,"))
        lines.append(f"{row};{numbers};text;{NASTY if big else ['=1+1', ' =1+1 '][row % 2]}")
    lines += ["", f"{rows};n/a;5;text;=1+1"]
    return file("**notes**.csv", "\r\n".join(lines).encode("utf-16"))


def download(page, label):
    with page.expect_download() as started:
        page.get_by_role("button", name=label).click()
    return started.value.path().read_bytes()


def test_a_messy_file_reaches_a_verdict_and_its_model_goes_to_another_lab(open_app):
    page = open_app("/your_data")
    upload(page, "table", messy_file())
    expect(page.locator(".st-key-own-verdict")).to_contain_text("400 rows in each lab")
    main = page.get_by_test_id("stMain")
    page.get_by_text("Does the paper's guarantee cover your data?").click()
    expect(main).to_contain_text("Yes: a measured margin")
    expect(main).to_contain_text("such as row 405")
    expect(main).to_contain_text(re.compile(r"200 of “<b>x</b> \*\*y\*\* \$z\$ :\W?smile"))
    expect(page.locator(".legendtext").first).to_contain_text("<b>x</b> **y** $z$")
    page.get_by_text("Can the prediction be trusted?").click()
    expect(main).to_contain_text("from only 133 of your rows")
    expect(page.locator(".rh-preview th").nth(3)).to_have_text(NASTY)
    assert "notes" not in page.url
    expect(page.locator(".st-key-own-model")).to_contain_text("Columns: “Länge”, “Mass”, “Kind”.")

    model = download(page, "Download the model")
    assert json.loads(model)["features"] == ["Länge", "Mass"]

    other = open_app("/your_data")
    expect(other.get_by_role("button", name="Try the example")).to_be_visible()
    outcome = other.locator(".st-key-own-outcome")
    upload(other, "model", file("model.json", model))
    upload(other, "rows", messy_file())
    expect(outcome).to_contain_text(f"both have the fingerprint {json.loads(model)['fingerprint']}")
    other.get_by_text("Predict", exact=True).click()
    lines = download(other, "Download the predictions").decode("utf-8-sig").splitlines()
    assert (lines[1], lines[-2], lines[-1]) == ("4,'=1+1", f"403,{NASTY}", "405,")
    upload(other, "model", file("model.json", model[:200]))
    expect(outcome).to_contain_text("cut short")


def test_a_point_and_a_rounding_change_the_answer_and_the_model_until_the_table_changes(open_app):
    page = open_app("/your_data")
    page.get_by_role("button", name="Try the example").click()
    verdict, model = page.locator(".st-key-own-verdict"), page.locator(".st-key-own-model")
    expect(verdict).to_contain_text("Not with 130 rows in each lab")
    expect(page.locator(".st-key-own-side-by-side")).to_contain_text("Ordinary SVM")
    suggested = json.loads(download(page, "Download the model"))["fingerprint"]

    page.get_by_role("slider", name="Pick a point").press("End")
    expect(verdict).to_contain_text("Only at a high error")
    expect(verdict).to_contain_text("Your own model")
    expect(model).not_to_contain_text(suggested)
    choose(page, "Way of rounding", "Foams")
    expect(verdict).to_contain_text("Only the rounding chosen below was tried: Foams")
    choose(page, "Against", "all the rest")
    expect(verdict).to_contain_text("178 rows in each lab")
    expect(verdict).not_to_contain_text("Foams")
    expect(page.get_by_role("combobox", name="Way of rounding")).to_have_value(re.compile("best"))
    expect(page.locator(".st-key-own-trade-off")).to_contain_text("(suggested)")


def test_noise_is_offered_no_model(open_app):
    rows = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 2)), columns=["x", "y"])
    content = rows.assign(label=["ill", "well"] * 50).to_csv(index=False).encode()
    page = open_app("/your_data")
    upload(page, "table", file("noise.csv", content))
    expect(page.locator(".st-key-own-verdict")).to_contain_text("No useful model")
    expect(page.locator(".st-key-own-model")).to_contain_text("no model to send")
    expect(page.get_by_role("button", name="Download the model")).to_have_count(0)


def test_lab_b_picks_its_own_label_classes_and_sheet(open_app):
    rows = pd.DataFrame(np.random.default_rng(0).uniform(0, 1, (120, 2)), columns=["x", "y"])
    rows = rows.assign(x=rows["x"] + 3 * (rows.index % 2), label=["ill", "well"] * 60)
    page = open_app("/your_data")
    upload(page, "table", file("a.csv", rows.to_csv(index=False).encode()))
    model = file("model.json", download(page, "Download the model"))

    # Here "label" is a decoy, and the true classes have other names.
    theirs = rows.assign(label=["ill"] * 60 + ["well"] * 60, truth=["sick", "fine"] * 60)
    upload(page, "table", file("b.csv", theirs.to_csv(index=False).encode()))
    upload(page, "model", model)
    outcome = page.locator(".st-key-own-outcome")
    expect(outcome).to_contain_text("Not replicated")
    choose(page, "Label column", "truth")
    expect(outcome).to_contain_text("Say which is which")
    # The new label's answer arrives above these boxes, and an open list closes when it is moved.
    expect(page.get_by_role("button", name="Download the model")).to_be_visible()
    expect(page.locator(".st-key-own-trade-off .scatterlayer .point").first).to_be_visible()
    choose(page, "Their name for “ill”", "sick")
    expect(page.get_by_role("combobox", name="Their name for “ill”")).to_have_value("sick")
    choose(page, "Their name for “well”", "fine")
    expect(outcome).to_contain_text("both have the fingerprint")
    expect(page.get_by_test_id("stMain")).not_to_contain_text("could not have matched")
    # The next file may use the same names the other way round.
    upload(page, "table", file("b.csv", theirs[::-1].to_csv(index=False).encode()))
    expect(outcome).to_contain_text("Say which is which")

    content = io.BytesIO()
    with pd.ExcelWriter(content) as book:
        rows[:10].to_excel(book, sheet_name="new", index=False)
        rows.to_excel(book, sheet_name="old", index=False)
    upload(page, "rows", file("c.xlsx", content.getvalue()))
    expect(outcome).to_contain_text("c.xlsx")
    page.get_by_text("Predict", exact=True).click()
    expect(outcome).to_contain_text("60 “ill” and 60 “well”")
    expect(outcome).to_contain_text("Read the sheet “old”")
    choose(page, "Sheet", "new")
    expect(outcome).to_contain_text("5 “ill” and 5 “well”")


def test_choices_survive_an_error_and_a_change_of_page(open_app):
    page = open_app("/your_data?eps=0.2&rho=0.5")
    page.get_by_role("button", name="Try the example").click()
    main = page.get_by_test_id("stMain")
    choose(page, "Against", "all the rest")
    expect(main).to_contain_text("119 of “not cultivar 1”")
    page.get_by_text("How is this model made?").click()
    page.get_by_role("link", name="Watch the algorithm").press("Enter")
    expect(page).to_have_url(re.compile(r"/\?(.*&)?data=own"))
    expect(main).not_to_contain_text("Would another lab get your model?")
    go_to(page, "Your data")
    expect(main).to_contain_text("119 of “not cultivar 1”")

    upload(page, "table", file("broken.csv", b"x,cultivar\n"))
    expect(main).to_contain_text("a header but no rows")
    rows = "".join(f"{i % 3}.{i},cultivar {i % 3 + 1}\n" for i in range(30))
    upload(page, "table", file("mended.csv", f"x,cultivar\n{rows}".encode()))
    expect(main).to_contain_text("20 of “not cultivar 1”")


def test_points_drawn_by_mouse_and_keyboard_reach_a_verdict(open_app):
    page = open_app("/your_data")
    page.get_by_text("Draw points").click()
    pad = page.get_by_role("application", name="Drawing area")
    for y in (60, 120, 180):
        pad.click(position={"x": 60, "y": y})
    for key in ["b", *["ArrowRight"] * 5, "Enter", "ArrowUp", "Enter", "ArrowUp", "Enter"]:
        pad.press(key)
    main = page.get_by_test_id("stMain")
    expect(main).to_contain_text("3 of “A” and 3 of “B”")
    expect(page.locator(".st-key-own-verdict")).to_contain_text("Too early to say, with 6 rows")

    pad.click(position={"x": 60, "y": 120})
    expect(page.locator(".st-key-own-verdict")).to_contain_text("with 7 rows")
    page.get_by_text("Does the paper's guarantee cover your data?").click()
    expect(main).to_contain_text("The theorem's guarantee does not apply")
    page.get_by_role("button", name="Undo").click()
    expect(main).to_contain_text("Yes: a measured margin")


def test_the_table_of_costs_fits_a_narrow_window(open_app, expect_no_sideways_scrolling):
    page = open_app("/your_data?eps=0.2&rho=0.5", width=1024)
    page.get_by_role("button", name="Try the example").click()
    expect(page.locator(".st-key-own-side-by-side table")).to_be_visible()
    expect_no_sideways_scrolling(page)
