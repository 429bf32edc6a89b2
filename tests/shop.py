"""A small shop whose figures can be checked by hand, as an open ledger."""

from contextlib import contextmanager

from factbound.data import load
from factbound.ledger import Ledger, Spec
from factbound.sandbox import Sandbox

ORDERS = """id,day,product,size,age,qty,amount,spend,roas
1,2025-05-01,Tea,500ml,50s,1,1000,400,2.5
2,2025-05-02,Tea,250ml,20s,2,2500,2000,1.25
3,2025-05-03,Soup,300g,50s,3,6100,8000,0.76
4,2025-05-08,Soup,300g,20s,1,2400,3100,0.77
5,2025-05-09,Rice,300g,30s,4,9300,3000,3.1
6,2025-05-10,Tea,500ml,30s,2,3150,900,3.5
7,2025-05-11,Rice,300g,50s,1,2350,2600,0.9
8,2025-05-12,Soup,300g,20s,2,4200,1000,4.2
"""
TAGS = "id,tag\n1,gift\n1,promo\n2,promo\n5,gift\n5,promo\n"
PRODUCTS = "product,price,line\nTea,1100,Drinks\nSoup,2100,Food\nRice,2300,Food\n"


def write_shop(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in {"orders": ORDERS, "tags": TAGS, "products": PRODUCTS}.items():
        (folder / f"{name}.csv").write_text(text, encoding="utf-8")
    return folder


@contextmanager
def shop_ledger(folder):
    (folder / "run").mkdir()
    with load([str(write_shop(folder / "shop"))], folder / "run") as dataset, Sandbox(dataset.database) as sandbox:
        yield Ledger(folder / "run", dataset, sandbox)


def record(ledger, id, formula, description="A figure", origin="step 1", **units):
    return ledger.record(Spec(id=id, description=description, formula=formula, units=units, origin=origin))
