"""On Your data, a choice holds for the file or the columns that it was made for."""

import io
import re

import openpyxl
from playwright.sync_api import expect

from tests.browser.actions import choose, file, go_to, type_in, upload

WINES = ("Barbera", "Barolo", "Grignolino")
QUICK = "/your_data?eps=0.2&rho=0.5"


def wines(*counts):
    rows = [
        [3 * kind + row % 5 / 10, row * row % 7 + 0.5, name]
        for kind, (name, count) in enumerate(zip(WINES, counts, strict=True))
        for row in range(count)
    ]
    return [["alcohol", "ash", "wine"], *rows]


def as_csv(rows, encoding="utf-8"):
    return "".join(",".join(map(str, row)) + "\n" for row in rows).encode(encoding)


def as_workbook(**sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


def test_classes_outlast_another_sheet_and_a_sheet_does_not_outlast_its_file(open_app):
    page = open_app(QUICK)
    main = page.get_by_test_id("stMain")
    book = as_workbook(Spring=wines(10, 20, 30), Autumn=wines(8, 12, 14))
    upload(page, "table", file("wines.xlsx", book))
    expect(main).to_contain_text("20 of “Barolo” and 30 of “Grignolino”")
    choose(page, "Class", "Barbera")
    expect(main).to_contain_text("10 of “Barbera” and 30 of “Grignolino”")
    choose(page, "Against", "Barolo")
    expect(main).to_contain_text("10 of “Barbera” and 20 of “Barolo”")
    choose(page, "Sheet", "Autumn")
    expect(main).to_contain_text("8 of “Barbera” and 12 of “Barolo”")

    book = as_workbook(Spring=wines(25, 35, 30), Autumn=wines(9, 11, 14))
    upload(page, "table", file("wines.xlsx", book))
    expect(main).to_contain_text("25 of “Barbera” and 35 of “Barolo”")
    expect(page.get_by_role("combobox", name="Class", exact=True)).to_have_value("Barbera")
    expect(main).to_contain_text("against a goal of 50%")
    type_in(page, "ρ", "0.25")
    expect(main).to_contain_text("against a goal of 75%")
    expect(main).to_contain_text("25 of “Barbera” and 35 of “Barolo”")


def test_features_carry_over_to_a_corrected_file_and_not_to_another(open_app):
    page = open_app(QUICK)
    main, features = page.get_by_test_id("stMain"), page.get_by_test_id("stMultiSelect")
    upload(page, "table", file("wines.csv", as_csv(wines(10, 20, 0))))
    expect(main).to_contain_text("Features: “alcohol”, “ash”.")
    features.get_by_role("button", name="ash").click()
    expect(main).to_contain_text("Features: “alcohol”.")
    upload(page, "table", file("mended.csv", as_csv(wines(12, 20, 0))))
    expect(main).to_contain_text("12 of “Barbera”")
    expect(main).to_contain_text("Features: “alcohol”.")

    features.get_by_role("button", name="alcohol").click()
    expect(main).to_contain_text("No feature is chosen")
    trees = [[2 * (row % 2) + row % 5 / 10, ("dąb", "żółty")[row % 2]] for row in range(12)]
    upload(page, "table", file("trees.csv", as_csv([["girth", "tree"], *trees], "iso-8859-2")))
    expect(main).to_contain_text(re.compile("Features: “girth”|encoding could be"))
    choose(page, "Text encoding", "ISO 8859-2")
    expect(main).to_contain_text("6 of “dąb” and 6 of “żółty”")


def test_a_toss_up_for_the_label_is_asked(open_app):
    page = open_app(QUICK)
    rows = [
        [row % 2 + row % 5 / 10, ("clay", "sand", "loam")[row % 3], row % 2] for row in range(12)
    ]
    upload(page, "table", file("trees.csv", as_csv([["width", "soil_type", "felled"], *rows])))
    main = page.get_by_test_id("stMain")
    expect(main).to_contain_text(
        "The label could be any of “soil_type”, “felled”. Say which it is."
    )
    choose(page, "Label column", "felled")
    expect(main).to_contain_text("6 of “0” and 6 of “1”")


def test_after_clear_no_page_runs_on_the_drawing(open_app):
    page = open_app(QUICK)
    main = page.get_by_test_id("stMain")
    page.get_by_text("Draw points").click()
    pad = page.get_by_role("application", name="Drawing area")
    for key in ["Enter", "ArrowUp", "Enter", "b", *["ArrowRight"] * 5, "Enter", "ArrowUp", "Enter"]:
        pad.press(key)
    expect(main).to_contain_text("2 of “A” and 2 of “B”")
    expect(main.get_by_text("Label: “class”.")).to_have_text("Label: “class”. Features: “x”, “y”.")
    page.wait_for_url(lambda url: "data=own" in url)
    page.get_by_role("button", name="Clear", exact=True).click()
    expect(main).to_contain_text("0 of class A")
    page.wait_for_url(lambda url: "data=own" not in url)
    go_to(page, "Walkthrough")
    expect(page.locator(".rh-player")).to_be_visible()
    expect(main).not_to_contain_text("Your drawing")
