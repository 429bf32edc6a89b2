import io

import pytest
from PIL import Image

VIEWS = {"total": "SELECT 7 AS value", "twice": "SELECT value * 2 AS value FROM total", "broken": "SELECT nothing"}


@pytest.mark.parametrize(
    ("value", "types", "rows"),
    [
        ("np.int32(3)", {"value": "BIGINT"}, [[3]]),
        ("2**62 + 1", {"value": "BIGINT"}, [[2**62 + 1]]),
        ("np.nan", {"value": "DOUBLE"}, [[None]]),
        ("'서울'", {"value": "VARCHAR"}, [["서울"]]),
        ("table('sales').day.max()", {"value": "DATE"}, [["2024-07-18"]]),
        ("pd.Timestamp('2024-01-02 03:04')", {"value": "TIMESTAMP"}, [["2024-01-02T03:04:00"]]),
        ("{'p': np.float64(0.5), 'ok': np.True_}", {"p": "DOUBLE", "ok": "BOOLEAN"}, [[0.5, True]]),
        ("[{'a': 1, 'b': 1}, {'b': 2.5}]", {"a": "BIGINT", "b": "DOUBLE"}, [[1, 1.0], [None, 2.5]]),
        ("np.array([1.5, np.inf])", {"value": "DOUBLE"}, [[1.5], [None]]),
        ("table('sales').groupby('returned').size()", {"returned": "BIGINT", "value": "BIGINT"}, [[0, 100], [1, 100]]),
        ("table('shops').query('area > 200')", {"shop_id": "BIGINT", "area": "BIGINT"}, [[1333, 210]]),
        ("table('shops').agg({'area': ['max']})", {"index": "VARCHAR", "area": "BIGINT"}, [["max", 210]]),
        (
            "table('shops').head(1).groupby('shop_id').agg({'area': ['min', 'max']})",
            {"shop_id": "BIGINT", "area_min": "BIGINT", "area_max": "BIGINT"},
            [[1000, 90, 90]],
        ),
    ],
)
def test_tracked_values_become_typed_tables(run, value, types, rows):
    (tracked,) = run(f"track_calculation('x', {value}, 'about')").calculations
    assert dict(zip(tracked.columns, tracked.types, strict=True)) == types
    assert tracked.rows == rows


def test_labels_and_units_come_back(run):
    total, by_shop = run(
        "from factbound.sandbox.kit import track_calculation as track\n"
        "track('total', 1, 'first try')\n"
        "track('total', 2, 'All sales', 'won', 'high')\n"
        "track('by_shop', table('sales').groupby('shop_id').amount.sum(), 'By shop', 'won')"
    ).calculations
    assert (total.id, total.description, total.importance, total.rows) == ("total", "All sales", "high", [[2]])
    assert (total.units, by_shop.units) == ({"value": "won"}, {"amount": "won"})


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("table('sale')", "Choose from: sales, shops"),
        ("value('shops')", "Read it with table('shops')"),
        ("sql('SELECT amout FROM sales')", "amount"),
        ("track_calculation('a b', 1, '')", "letters, digits and underscores"),
        ("track_calculation('a', 1, '', importance='top')", "high, medium, low"),
        ("track_calculation('a', 1, '', {'b': 'won'})", "the columns are: value"),
        ("track_calculation('a', table('shops'), '', 'won')", "as a dict"),
        ("track_calculation('a', {'b': [1, 2]}, '')", "not list"),
        ("track_calculation('a', pd.Timedelta(days=1), '')", "Divide it by a unit"),
        ("track_calculation('a', pd.Series(range(200_001)), '')", "at most 200,000"),
        ("save_figure('a', '')", "The figure is empty"),
        ("import no_such_package", "Use pandas, NumPy, SciPy"),
    ],
)
def test_misuse_says_what_to_do(sandbox, source, advice):
    assert advice in sandbox.run(source).error


def test_error_names_the_scripts_own_line_and_keeps_the_output(sandbox):
    outcome = sandbox.run("print('so far')\ndef f():\n    return table('sales')['nope']\nf()")
    assert outcome.error == "KeyError: 'nope'\nat line 3: return table('sales')['nope']"
    assert outcome.output == "so far\n"
    assert sandbox.run("x = 1\nx +").error == "SyntaxError: invalid syntax\nat line 2: x +"


def test_only_a_failing_exit_is_an_error(sandbox):
    assert sandbox.run("track_calculation('a', 1, '')\nraise SystemExit(0)").calculations
    assert sandbox.run("raise SystemExit(3)").error.startswith("SystemExit: 3")


def test_output_holds_both_streams_and_no_terminal_codes(run):
    assert run("import sys; print('한\\x1b[2J'); print('two', file=sys.stderr)").output == "한[2J\ntwo\n"


def test_views_build_on_each_other_and_an_unused_one_does_no_harm(run):
    outcome = run("print(repr(value('twice')))", views=VIEWS)
    assert (outcome.output, outcome.read) == ("14\n", {"twice": ["value"]})


def test_read_lists_the_tables_and_the_columns_named(run):
    assert run("df = table('SALES')  # region\ndf.amount, df['unit price']").read == {"sales": ["amount", "unit price"]}
    assert run("sql('SELECT sum(매출) AS shops FROM sales')").read == {"sales": ["매출"]}
    assert run("sql('PIVOT sales ON returned USING sum(id) GROUP BY day')").read == {"sales": ["id", "returned", "day"]}
    assert run("print('sales')").read == {}


def test_figure_with_korean_text_has_every_glyph(run):
    outcome = run("plt.bar(['서울', '부산'], [1, -2]); save_figure('bars', '매출')")
    (figure,) = outcome.figures
    assert (figure.id, figure.description, outcome.output) == ("bars", "매출", "")
    assert Image.open(io.BytesIO(figure.png)).size == (1200, 675)


def test_statistics_and_learning_work_and_repeat_exactly(run):
    source = """
import random
from scipy import stats
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestClassifier
df = table('sales')
x, y = df[['amount']], df.returned
print(stats.pearsonr(df.amount, df.id).statistic.round(6), KMeans(3).fit(x).inertia_, random.random())
print(RandomForestClassifier(3, n_jobs=-1).fit(x, y).predict_proba(x).sum(0))
"""
    first = run(source).output
    assert first.startswith("1.0 ") and first.count("\n") == 2
    assert run(source).output == first


def test_package_installed_beside_factbound_can_be_imported(run):
    assert run("import pytest; print(pytest.__version__)").output == f"{pytest.__version__}\n"


def test_another_warm_process_gives_the_same_chances(run, tight):
    source = "print(hash('a'), np.random.rand(), sql('SELECT random(), sum(amount) FROM sales USING SAMPLE 9'))"
    assert run(source, shaken=True).output == tight.run(source, shaken=True).output
