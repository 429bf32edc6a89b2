"""The web app with no model, in Korean on a phone, and the API's page."""

import re

import pytest
from browser import PHONE, expect, fits, follow, opened, press, report, require_chromium
from served import served

AMBIGUOUS = "주문일,상품,매출\n01/02/2025,녹차,1000\n03/04/2025,홍차,2500\n05/06/2025,녹차,4000\n"
HOW_TO_SET_A_MODEL = "factbound serve --model"


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    require_chromium()
    with served(tmp_path_factory.mktemp("home")) as api, opened(api, "ko-KR", PHONE) as page:
        yield page


def move_a_key_figure_to_a_new_paragraph(page):
    tile = page.locator(".is-kpi").first
    tile.get_by_role("textbox").nth(1).focus()
    page.keyboard.press("ControlOrMeta+A")
    page.keyboard.press("ControlOrMeta+X")
    expect(tile).not_to_contain_text("7,500")
    press(tile, "이 줄 삭제")
    page.get_by_role("textbox", name="제목", exact=True).focus()
    press(page.locator(".is-title"), "아래에 문단 추가")
    page.keyboard.type("합계 ")
    page.keyboard.press("ControlOrMeta+V")


def test_all_that_needs_no_model_works_and_the_rest_says_how_to_set_one(page):
    page.goto("/")
    file = {"name": "판매.csv", "mimeType": "text/csv", "buffer": AMBIGUOUS.encode()}
    page.locator("input[type=file]").set_input_files(file)
    press(page, "일/월/연")
    expect(page.get_by_role("cell", name="2025-02-01")).to_be_visible()
    assert fits(page)

    follow(page, "다음")
    expect(page.get_by_text(HOW_TO_SET_A_MODEL)).to_be_visible()
    page.context.set_offline(True)
    press(page, "보고서 만들기")
    expect(page.locator("#toast")).to_contain_text("서버에 연결할 수 없습니다")
    page.context.set_offline(False)
    press(page, "보고서 만들기")
    expect(report(page)).to_contain_text("7,500")
    press(page, "모든 수치 다시 검증")
    expect(page.get_by_text("결과가 모두 같고")).to_be_visible()
    assert fits(page)

    follow(page, "편집")
    page.get_by_role("textbox", name="제목", exact=True).fill("찻집 보고서")
    move_a_key_figure_to_a_new_paragraph(page)
    press(page, "검증 후 저장")
    expect(report(page).locator("h1")).to_have_text("찻집 보고서")
    expect(report(page).locator(".lead")).to_contain_text(re.compile("합계 .?7,500"))

    for tab in ("업데이트", "질문"):
        follow(page, tab)
        expect(page.get_by_role("link", name=tab)).to_have_attribute("aria-current", "page")
        expect(page.get_by_text(HOW_TO_SET_A_MODEL)).to_be_visible()
    page.get_by_label("SQL").fill('SELECT sum(없는열) FROM "판매"')
    press(page, "실행")
    expect(page.locator("form .warning")).to_contain_text("없는열")
    page.get_by_label("SQL").fill('SELECT 상품, sum(매출) FROM "판매" GROUP BY 1')
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("row", name="녹차")).to_contain_text("5,000")
    assert fits(page)

    press(page, "English")
    expect(page.get_by_label("SQL")).to_have_value(re.compile("GROUP BY 1"))
    expect(page.get_by_text("Query it yourself")).to_be_visible()


def test_common_errors_are_in_korean(page):
    page.goto("/?lang=ko")
    page.locator("input[type=file]").set_input_files({"name": "빈 표.csv", "mimeType": "text/csv", "buffer": b""})
    expect(page.locator(".warning")).to_contain_text("빈 표.csv 파일이 비어 있습니다")
    page.locator("input[type=file]").set_input_files({"name": "이름", "mimeType": "text/csv", "buffer": b"a"})
    expect(page.locator("#toast")).to_contain_text("이 파일 이름은 쓸 수 없습니다")


def test_the_api_page_lists_every_operation(page):
    page.goto("/api/docs")
    paths = page.evaluate("fetch('/api/openapi.json').then((answer) => answer.json())")["paths"]
    expect(page.locator(".method")).to_have_count(sum(map(len, paths.values())))
    assert fits(page)


def blanks(page, lang):
    strings = page.evaluate(f"import('/static/js/strings/{lang}.js').then((module) => module.default)")
    return {key: set(re.findall(r"\{(\w+)\}", words)) for key, words in strings.items() if not key.endswith(".one")}


def test_both_languages_have_the_same_strings_and_blanks(page):
    assert blanks(page, "en")["rows"] == {"count"}
    assert blanks(page, "en") == blanks(page, "ko")
