"""What DuckDB 1.0 needs of the published file."""

from pipeline.storage.warehouse import Warehouse


def test_the_warehouse_is_in_the_oldest_format_with_no_column_of_empty_lists(demo_home):
    warehouse = Warehouse.open(demo_home)
    assert warehouse.column(
        "select tags['storage_version'] from duckdb_databases() where not internal"
    ) == ["v1.0.0+"]
    lists = warehouse.rows("from duckdb_columns() where not internal and data_type like '%[]'")
    assert lists
    for column in lists:
        longest = "select max(len({column_name})) from {table_name}".format(**column)
        assert warehouse.column(longest)[0], longest
