-- The shapes of the 22 TPC-H queries, with parameters that also match the tiny tables of test_guards.py.
SELECT l_returnflag, sum(l_quantity) q, sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)) charge,
  avg(l_discount) discount, count(*) n
FROM lineitem WHERE l_shipdate <= DATE '1998-12-01' - INTERVAL 90 DAY GROUP BY 1 ORDER BY 1;

SELECT s_acctbal, n_name, p_partkey FROM part, supplier, partsupp, nation, region
WHERE p_partkey = ps_partkey AND s_suppkey = ps_suppkey AND p_size < 15 AND s_nationkey = n_nationkey
  AND n_regionkey = r_regionkey AND r_name = 'ASIA' AND ps_supplycost = (
    SELECT min(ps_supplycost) FROM partsupp, supplier, nation, region
    WHERE p_partkey = ps_partkey AND s_suppkey = ps_suppkey AND s_nationkey = n_nationkey
      AND n_regionkey = r_regionkey AND r_name = 'ASIA')
ORDER BY s_acctbal DESC LIMIT 100;

SELECT l_orderkey, sum(l_extendedprice * (1 - l_discount)) revenue, o_orderdate FROM customer, orders, lineitem
WHERE c_mktsegment = 'BUILDING' AND c_custkey = o_custkey AND l_orderkey = o_orderkey
  AND o_orderdate < DATE '1995-03-15' AND l_shipdate > DATE '1995-03-15'
GROUP BY l_orderkey, o_orderdate ORDER BY revenue DESC, o_orderdate LIMIT 10;

SELECT o_orderpriority, count(*) n FROM orders
WHERE o_orderdate < DATE '1995-07-01' + INTERVAL 3 MONTH
  AND EXISTS (SELECT * FROM lineitem WHERE l_orderkey = o_orderkey AND l_commitdate < l_receiptdate)
GROUP BY 1 ORDER BY 1;

SELECT n_name, sum(l_extendedprice * (1 - l_discount)) revenue FROM customer, orders, lineitem, supplier, nation, region
WHERE c_custkey = o_custkey AND l_orderkey = o_orderkey AND l_suppkey = s_suppkey AND c_nationkey = s_nationkey
  AND s_nationkey = n_nationkey AND n_regionkey = r_regionkey AND r_name = 'ASIA'
GROUP BY n_name ORDER BY revenue DESC;

SELECT sum(l_extendedprice * l_discount) revenue FROM lineitem
WHERE l_discount BETWEEN 0.06 - 0.01 AND 0.06 + 0.01 AND l_quantity < 24;

SELECT seller, buyer, l_year, sum(volume) revenue FROM (
  SELECT n1.n_name seller, n2.n_name buyer, extract(year FROM l_shipdate) l_year, l_extendedprice * (1 - l_discount) volume
  FROM supplier, lineitem, orders, customer, nation n1, nation n2
  WHERE s_suppkey = l_suppkey AND o_orderkey = l_orderkey AND c_custkey = o_custkey AND s_nationkey = n1.n_nationkey
    AND c_nationkey = n2.n_nationkey
    AND ((n1.n_name = 'CHINA' AND n2.n_name = 'JAPAN') OR (n1.n_name = 'JAPAN' AND n2.n_name = 'CHINA'))) shipping
GROUP BY seller, buyer, l_year ORDER BY seller, buyer, l_year;

SELECT o_year, sum(CASE WHEN nation = 'JAPAN' THEN volume ELSE 0 END) / sum(volume) AS share FROM (
  SELECT extract(year FROM o_orderdate) o_year, l_extendedprice * (1 - l_discount) volume, n2.n_name nation
  FROM part, supplier, lineitem, orders, customer, nation n1, nation n2, region
  WHERE p_partkey = l_partkey AND s_suppkey = l_suppkey AND l_orderkey = o_orderkey AND o_custkey = c_custkey
    AND c_nationkey = n1.n_nationkey AND n1.n_regionkey = r_regionkey AND r_name = 'ASIA'
    AND s_nationkey = n2.n_nationkey AND p_type LIKE 'PROMO%') everyone
GROUP BY o_year ORDER BY o_year;

SELECT nation, o_year, sum(amount) profit FROM (
  SELECT n_name nation, extract(year FROM o_orderdate) o_year,
    l_extendedprice * (1 - l_discount) - ps_supplycost * l_quantity amount
  FROM part, supplier, lineitem, partsupp, orders, nation
  WHERE s_suppkey = l_suppkey AND ps_suppkey = l_suppkey AND ps_partkey = l_partkey AND p_partkey = l_partkey
    AND o_orderkey = l_orderkey AND s_nationkey = n_nationkey AND p_type LIKE '%TIN') earned
GROUP BY nation, o_year ORDER BY nation, o_year DESC;

SELECT c_custkey, sum(l_extendedprice * (1 - l_discount)) revenue, c_acctbal, n_name FROM customer, orders, lineitem, nation
WHERE c_custkey = o_custkey AND l_orderkey = o_orderkey AND l_returnflag = 'R' AND c_nationkey = n_nationkey
GROUP BY c_custkey, c_acctbal, n_name ORDER BY revenue DESC LIMIT 20;

SELECT ps_partkey, sum(ps_supplycost * ps_availqty) worth FROM partsupp, supplier, nation
WHERE ps_suppkey = s_suppkey AND s_nationkey = n_nationkey AND n_name = 'JAPAN' GROUP BY ps_partkey
HAVING sum(ps_supplycost * ps_availqty) > (
  SELECT sum(ps_supplycost * ps_availqty) * 0.0001 FROM partsupp, supplier, nation
  WHERE ps_suppkey = s_suppkey AND s_nationkey = n_nationkey AND n_name = 'JAPAN')
ORDER BY worth DESC;

SELECT l_returnflag, sum(CASE WHEN o_orderpriority IN ('1-URGENT', '2-HIGH') THEN 1 ELSE 0 END) high,
  sum(CASE WHEN o_orderpriority <> '1-URGENT' AND o_orderpriority <> '2-HIGH' THEN 1 ELSE 0 END) low
FROM orders, lineitem WHERE o_orderkey = l_orderkey AND l_commitdate < l_receiptdate GROUP BY 1 ORDER BY 1;

SELECT c_count, count(*) customers FROM (
  SELECT c_custkey, count(o_orderkey) FROM customer
  LEFT OUTER JOIN orders ON c_custkey = o_custkey AND o_orderpriority NOT LIKE '%HIGH' GROUP BY c_custkey
) AS placed (c_custkey, c_count) GROUP BY c_count ORDER BY customers DESC, c_count DESC;

SELECT 100.00 * sum(CASE WHEN p_type LIKE 'PROMO%' THEN l_extendedprice * (1 - l_discount) ELSE 0 END)
  / sum(l_extendedprice * (1 - l_discount)) promoted
FROM lineitem, part WHERE l_partkey = p_partkey AND l_shipdate >= DATE '1995-03-01';

WITH earned (seller, revenue) AS (SELECT l_suppkey, sum(l_extendedprice * (1 - l_discount)) FROM lineitem GROUP BY 1)
SELECT s_suppkey, revenue FROM supplier, earned
WHERE s_suppkey = seller AND revenue = (SELECT max(revenue) FROM earned) ORDER BY s_suppkey;

SELECT p_type, p_size, count(DISTINCT ps_suppkey) suppliers FROM partsupp, part
WHERE p_partkey = ps_partkey AND p_type NOT LIKE 'PROMO%' AND p_size IN (49, 14, 23, 3, 9)
  AND ps_suppkey NOT IN (SELECT s_suppkey FROM supplier WHERE s_acctbal < 0)
GROUP BY p_type, p_size ORDER BY suppliers DESC, p_type, p_size;

SELECT sum(l_extendedprice) / 7.0 yearly FROM lineitem, part
WHERE p_partkey = l_partkey AND p_size < 9
  AND l_quantity < (SELECT 0.2 * avg(l_quantity) FROM lineitem WHERE l_partkey = p_partkey);

SELECT c_custkey, o_orderkey, o_orderdate, o_totalprice, sum(l_quantity) FROM customer, orders, lineitem
WHERE o_orderkey IN (SELECT l_orderkey FROM lineitem GROUP BY l_orderkey HAVING sum(l_quantity) > 130)
  AND c_custkey = o_custkey AND o_orderkey = l_orderkey
GROUP BY c_custkey, o_orderkey, o_orderdate, o_totalprice ORDER BY o_totalprice DESC, o_orderdate LIMIT 100;

SELECT sum(l_extendedprice * (1 - l_discount)) revenue FROM lineitem, part
WHERE (p_partkey = l_partkey AND l_quantity BETWEEN 1 AND 1 + 10 AND p_size BETWEEN 1 AND 5)
  OR (p_partkey = l_partkey AND l_quantity BETWEEN 20 AND 20 + 10 AND p_size BETWEEN 1 AND 15);

SELECT s_suppkey FROM supplier, nation
WHERE s_suppkey IN (
  SELECT ps_suppkey FROM partsupp WHERE ps_partkey IN (SELECT p_partkey FROM part WHERE p_type LIKE 'PROMO%')
    AND ps_availqty > (SELECT 0.5 * sum(l_quantity) FROM lineitem WHERE l_partkey = ps_partkey AND l_suppkey = ps_suppkey))
  AND s_nationkey = n_nationkey AND n_name = 'JAPAN'
ORDER BY s_suppkey;

SELECT s_suppkey, count(*) waiting FROM supplier, lineitem l1, orders, nation
WHERE s_suppkey = l1.l_suppkey AND o_orderkey = l1.l_orderkey AND l1.l_receiptdate > l1.l_commitdate
  AND EXISTS (SELECT * FROM lineitem l2 WHERE l2.l_orderkey = l1.l_orderkey AND l2.l_suppkey <> l1.l_suppkey)
  AND NOT EXISTS (SELECT * FROM lineitem l3 WHERE l3.l_orderkey = l1.l_orderkey AND l3.l_suppkey <> l1.l_suppkey
    AND l3.l_receiptdate > l3.l_commitdate)
  AND s_nationkey = n_nationkey AND n_name = 'JAPAN'
GROUP BY s_suppkey ORDER BY waiting DESC, s_suppkey LIMIT 100;

SELECT initial, count(*) n, sum(c_acctbal) balance FROM (
  SELECT substring(c_mktsegment FROM 1 FOR 2) initial, c_acctbal FROM customer
  WHERE c_acctbal > (SELECT avg(c_acctbal) FROM customer WHERE c_acctbal > 0.00)
    AND NOT EXISTS (SELECT * FROM orders WHERE o_custkey = c_custkey)) idle
GROUP BY initial ORDER BY initial
