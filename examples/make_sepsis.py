"""Write sepsis_synthetic.xlsx: invented patients, laid out as a clinic's workbook often is."""

import datetime
from pathlib import Path

import numpy as np
import xlsxwriter

PATIENTS = 180
NOTICE = "架空のデータです。実在の患者とは関係ありません。 Synthetic data: no real patients."


def patient(number, rng):
    diagnosis = str(rng.choice(["敗血症", "非敗血症", "判定保留"], p=[0.35, 0.6, 0.05]))
    shift = {"敗血症": 1, "非敗血症": 0, "判定保留": 0.5}[diagnosis]
    pct = round(rng.lognormal(-1.8 + 2.3 * shift, 1.4), 2)
    crp = round(rng.lognormal(1.5 + 0.6 * shift, 0.7), 1)
    albumin = round(rng.normal(3.6 - 0.45 * shift, 0.5), 1)
    sex = str(rng.choice(["男", "女"]))
    is_measured = rng.random() > 0.03
    pct, crp = "<0.05" if pct < 0.05 else pct, crp if is_measured else None
    return [number, sex, diagnosis, pct, crp, albumin]


def main():
    rng = np.random.default_rng(0)
    with xlsxwriter.Workbook(Path(__file__).with_name("sepsis_synthetic.xlsx")) as book:
        # A fixed date, so that each run writes the same bytes.
        book.set_properties({"created": datetime.datetime(2024, 4, 1)})
        book.add_worksheet("説明").write("A1", NOTICE)
        sheet = book.add_worksheet("症例")
        head = book.add_format({"bold": True, "align": "center", "text_wrap": True, "border": 1})
        sheet.set_column("A:F", 13)
        sheet.write("A1", "発熱患者の入院時検査（架空のデータ）")
        for column, name in zip("ABC", ["症例番号", "性別", "最終診断"], strict=True):
            sheet.merge_range(f"{column}3:{column}4", name, head)
        sheet.merge_range("D3:F3", "入院時検査", head)
        sheet.write_row("D4", ["PCT\n(ng/mL)", "CRP\n(mg/dL)", "Alb\n(g/dL)"], head)
        for number in range(1, PATIENTS + 1):
            sheet.write_row(3 + number, 0, patient(number, rng))
        sheet.write(PATIENTS + 5, 0, "※ PCT の検出限界は 0.05 ng/mL。空欄は未測定。")


if __name__ == "__main__":
    main()
