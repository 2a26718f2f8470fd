"""Makes the three made-up data sets. To write them again: python -m reference.synthetic"""

from pathlib import Path

import numpy as np
import pandas as pd

PRAISE = ["bagus", "rapi", "cepat", "awet", "murah", "ramah", "puas", "mantap"]
BLAME = ["rusak", "lambat", "mahal", "kotor", "kecewa", "tipis", "bocor", "kasar"]
THINGS = [
    "barang",
    "kemasan",
    "pengiriman",
    "penjual",
    "bahan",
    "warna",
    "ukuran",
    "harga",
    "jahitan",
    "kurir",
]
LINKS = ["sangat", "agak", "cukup", "ternyata", "memang", "lumayan"]


def students(rows: int = 400) -> pd.DataFrame:
    """With gaps, categories, an identifier, and twenty rows that were entered twice."""
    random = np.random.RandomState(1)
    table = pd.DataFrame({"id": [f"CONTOH-{number:03}" for number in range(1, rows + 1)]})
    table["ipk"] = random.normal(3, 0.4, rows).clip(1.5, 4).round(2)
    table["kehadiran"] = random.uniform(50, 100, rows).round(1)
    table["jarak_km"] = random.gamma(2, 5, rows).round(1)
    table["jalur"] = random.choice(["prestasi", "tes", "mandiri"], rows)
    table["bekerja"] = random.choice(["ya", "tidak"], rows, p=[0.3, 0.7])
    risk = 12 - 2.8 * table["ipk"] - 0.06 * table["kehadiran"] + 1.2 * (table["bekerja"] == "ya")
    table["terlambat"] = (risk + random.logistic(size=rows) > 0).astype(int)
    for column in ("ipk", "jarak_km"):
        table.loc[random.choice(rows, 25, replace=False), column] = np.nan
    return pd.concat([table, table.sample(20, random_state=random)]).sort_values("id", kind="stable")


def reviews(rows: int = 400) -> pd.DataFrame:
    """Three remarks each, of which most agree with the label."""
    random = np.random.RandomState(2)
    labels = random.choice(["positif", "negatif"], rows, p=[0.65, 0.35])

    def remark(label: str) -> str:
        is_praise = (label == "positif") == (random.rand() < 0.82)
        return " ".join(random.choice(words) for words in (THINGS, LINKS, PRAISE if is_praise else BLAME))

    return pd.DataFrame(
        {"ulasan": [", ".join(remark(label) for _ in range(3)) for label in labels], "label": labels}
    )


def power(months: int = 72) -> pd.DataFrame:
    """A trend, a yearly season and noise."""
    time = np.arange(months)
    use = (
        500 + 2.5 * time + 45 * np.sin(2 * np.pi * time / 12) + np.random.RandomState(3).normal(0, 9, months)
    )
    return pd.DataFrame(
        {"bulan": pd.date_range("2001-01-01", periods=months, freq="MS"), "mwh": use.round(1)}
    )


if __name__ == "__main__":
    for name, made in {"students": students(), "reviews": reviews(), "power": power()}.items():
        made.to_csv(
            Path(__file__).parent / "data" / f"synthetic_{name}.csv", index=False, lineterminator="\n"
        )
