import pytest

from board.templatetags.speech import markdown


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("**结论：**先不要签。", "<strong>结论：</strong>先不要签。"),
        ("これは**「家賃」**です", "これは<strong>「家賃」</strong>です"),
        ("**15%**입니다", "<strong>15%</strong>입니다"),
        ("価格 * 数量 * 2", "価格 * 数量 * 2"),
        ("| a |\n|---|\n| flour<BR/>salt |", "<td>flour<br>\nsalt</td>"),
        ("`<br>` and <br onload=x>", "<code>&lt;br&gt;</code> and &lt;br onload=x&gt;"),
    ],
)
def test_markdown_as_models_write_it(text, html):
    assert html in markdown(text)
