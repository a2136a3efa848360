import re

import pytest
from playwright.sync_api import expect

import mcexam
from tests.web.student import ADDRESS, box, fill, returns, sheet


def check(page):
    page.get_by_role("button", name="Controlla").click()
    expect(page.locator("#summary")).not_to_be_empty()


def tally(page, table):
    return page.locator(f"#{table} tbody tr:visible > *")


def test_a_mistake_is_named_and_counted_once(page):
    page.goto(f"/practise?{ADDRESS}")
    fill(page, sheet(returns(gamma=1)))
    check(page)
    expect(page.locator('[data-verdict="wrong"] .verdict').first).to_have_text("Sbagliato")
    expect(page.locator(".feedback", has_text="sconto dimenticato")).to_have_count(2)
    check(page)
    fill(page, sheet(returns()))
    expect(page.locator("#summary")).to_be_empty()
    check(page)
    expect(page.locator("#summary")).to_have_text("Tutto giusto!")
    expect(page.locator(".feedback:visible")).to_have_count(0)
    page.reload()
    expect(tally(page, "kinds")).to_have_text(["V: first-visit ed every-visit", "1", "0"])
    expect(tally(page, "mistakes")).to_have_text(["sconto dimenticato", "1"])


def test_answers_survive_leaving_the_page_and_count_when_right(page):
    page.goto(f"/practise?{ADDRESS}")
    fill(page, sheet(returns()))
    page.get_by_role("link", name="Risolvi").click()
    expect(page.locator("#solution h1")).to_be_visible()
    page.get_by_role("link", name="Esercitati").click()
    page.wait_for_url("**/practise?*")
    page.locator("input:visible").last.press("Enter")
    expect(tally(page, "kinds")).to_have_text(["V: first-visit ed every-visit", "1", "1"])
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Azzera").click()
    expect(page.locator("#kinds")).to_be_hidden()


def test_a_slip_in_the_working_is_carried_forward(page):
    page.goto(f"/practise?{ADDRESS}")
    page.get_by_text("Passaggi intermedi").click()
    slipped = returns()
    slipped[1, 0] += 17
    fill(page, sheet(slipped, working=True))
    check(page)
    expect(box(page, "returns", "G(1,0)")).to_contain_text("Sbagliato")
    expect(page.locator('[data-verdict="carried"] .verdict')).to_have_text(
        ["Errore trascinato"] * 2
    )


def test_markup_in_an_answer_is_unreadable_text(page):
    page.goto(f"/practise?{ADDRESS}")
    page.locator("input:visible").first.fill("<b>boh</b>")
    check(page)
    expect(page.locator(".verdict:visible").first).to_have_text("Non leggibile")
    expect(page.locator(".verdict:visible").last).to_have_text("Senza risposta")
    expect(page.locator("main b")).to_have_count(0)


def test_hints_come_a_line_at_a_time_and_the_solution_on_request(page):
    page.goto(f"/practise?{ADDRESS}&lang=en")
    lines = page.locator(".mcexam-equations > div")
    expect(lines).to_have_count(0)
    page.get_by_role("button", name="Hint").first.press("Enter")
    expect(lines).to_have_count(1)
    page.keyboard.press("Enter")
    expect(lines).to_have_count(2)
    page.get_by_role("button", name="Show the solution").click()
    expect(page.locator("#solution")).to_be_focused()
    expect(page.get_by_role("heading", name="Results")).to_be_visible()


def test_a_kind_is_picked_and_true_or_false_is_marked(page):
    page.goto("/")
    page.get_by_role("link", name="Esercitati").click()
    page.get_by_label("Tipo").select_option("theory")
    page.get_by_role("button", name="Nuovo esercizio").click()
    page.wait_for_url("**/practise?kind=theory&difficulty=medium&seed=*")
    page.goto("/practise?kind=theory&difficulty=medium&seed=1")
    for number, own in enumerate(mcexam.solve(mcexam.generate("theory", seed=1)).values(), 1):
        claim = page.get_by_role("group", name=re.compile(rf"^{number}\. "))
        claim.get_by_role("radio", name="vero" if own["holds"] else "falso").check()
    check(page)
    expect(page.locator("#summary")).to_have_text("Tutto giusto!")


@pytest.mark.parametrize("path", ["/", "/practise?kind=control&difficulty=hard&seed=1"])
def test_a_page_fits_a_phone_and_names_its_fields(page, path):
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(path)
    expect(page.locator(".mcexam-chain").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    fields = page.locator("input:visible, select:visible, textarea:visible").all()
    assert fields
    for field in fields:
        assert field.evaluate("field => field.ariaLabel || field.labels[0].innerText")
