"""Writes the binary files of this folder, with openpyxl and pyarrow, so that they come from other programs than those that read them."""

import datetime as dt
import decimal

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq


def people(book: openpyxl.Workbook) -> None:
    sheet = book.active
    sheet.title = "People"
    sheet.append(["Our people"])
    sheet.append([])
    sheet.append(["ID", "Name", "Born", "Seen", "Pay", "Active", "Zip", "Lat", "At", "Share"])
    sheet.append([1, 'Łukasz, "L"', dt.date(1990, 5, 21), dt.datetime(2024, 1, 31, 9, 30, 15), 1234.5, True, "007", 30.1944999694824, dt.time(9, 30), 0.25])
    sheet.append([2, " Bob ", dt.date(2001, 1, 2), dt.datetime(2024, 2, 1), 1e-7, False, "12345", None, None, 1])
    for row in (4, 5):
        for column, code in {3: "d/m/yy", 5: '"$"#,##0.00', 10: "0%"}.items():
            sheet.cell(row, column).number_format = code


def shifts() -> None:
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(["id", "worked", "week", "since"])
    sheet.append([1, 1.5, 2.25, dt.date(1900, 1, 1)])
    sheet.append([2, 0.25, 0.5, dt.date(1900, 3, 1)])
    for row in (2, 3):
        for column, code in {2: "[h]:mm", 3: "[h]:mm:ss"}.items():
            sheet.cell(row, column).number_format = code
    book.save("shifts.xlsx")


def main() -> None:
    shifts()
    book = openpyxl.Workbook()
    people(book)
    book.create_sheet("Empty")
    book.save("one.xlsx")
    book.epoch = openpyxl.utils.datetime.CALENDAR_MAC_1904
    knows = book.create_sheet("Knows")
    knows.append(["source", "target", "since"])
    knows.append([1, 2, dt.date(2020, 2, 29)])
    book.save("two.xlsx")

    moment = dt.datetime(2024, 1, 31, 9, 30, 1, 123456)
    table = pa.table({
        "id": [2**63 - 1, -5],
        "name": ["Zoë", None],
        "f": [1.0, float("-inf")],
        "day": [dt.date(1969, 7, 20), None],
        "local": pa.array([moment, None], pa.timestamp("us")),
        "utc": pa.array([moment, None], pa.timestamp("ns", "UTC")),
        "clock": [dt.time(9, 30), None],
        "exact": pa.array([decimal.Decimal("-12345678901234567890.10"), decimal.Decimal("0.05")], pa.decimal128(22, 2)),
        "tags": [["a", None], []],
        "inner": [{"x": 1.0, "y": [[1], [2, 3]]}, None],
        "map": pa.array([[("k", 1)], None], pa.map_(pa.string(), pa.int32())),
        "ok": [True, False],
        "u": pa.array([2**32 - 1, 1], pa.uint32()),
        "bytes": [b"\xff\x00", b"ok"],
    })
    pq.write_table(table, "kinds.parquet", compression="zstd", row_group_size=1, store_schema=False, write_statistics=False)


main()
