import pandas as pd
import pytest


@pytest.fixture
def frame(run):
    def frame(expression, **options):
        (tracked,) = run(f"track_calculation('x', {expression}, '')", **options).calculations
        return pd.DataFrame(tracked.rows, columns=tracked.columns)

    return frame


def test_a_fifth_of_the_rows_go_and_only_measures_move(frame):
    shaken = frame("table('sales')", shaken=True)
    plain = frame("table('sales')").set_index("id").loc[shaken.id].reset_index()
    measures = ["amount", "매출", "unit price"]
    assert len(shaken) == 160 and shaken.region.nunique() == 5
    assert shaken.dtypes.equals(plain.dtypes)
    assert shaken.drop(columns=measures).equals(plain.drop(columns=measures))
    assert (shaken[measures] / plain[measures] - 1).abs().stack().between(0.009, 0.053).all()


def test_sql_sees_the_same_shaken_rows_every_time(frame):
    assert frame("sql('FROM Sales')", shaken=True).equals(frame("table('sales')", shaken=True))


def test_small_tables_keep_their_rows_and_joins_hold(frame):
    joined = frame("sql('SELECT DISTINCT shop_id, area FROM sales JOIN shops USING (shop_id) ORDER BY 1')", shaken=True)
    assert list(joined.shop_id) == [1000, 1111, 1222, 1333]
    assert (joined.area != [90, 130, 170, 210]).all()


def test_numeric_cells_of_views_move(frame):
    views = {"best": "SELECT 3 AS orders, 0.25 AS share, 1111 AS shop_id, 'north' AS region"}
    ((orders, share, *labels),) = frame("table('best')", views=views, shaken=True).to_numpy()
    assert orders in (2, 4) and 0.002 < abs(share - 0.25) < 0.013
    assert labels == [1111, "north"]
