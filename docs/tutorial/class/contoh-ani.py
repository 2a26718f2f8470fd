# %% [markdown]
# # Praktikum DBSCAN
#
# Contoh pekerjaan yang benar, dengan seed dan gaya yang lain dari solusi.

# %%
import pandas as pd
import seaborn as sns
from sklearn import cluster, datasets, metrics

bulan = pd.DataFrame(datasets.make_moons(400, noise=0.09, random_state=2027)[0], columns=["x1", "x2"])
baku = (bulan - bulan.mean()) / bulan.std()

# %%
model = cluster.DBSCAN(0.25, min_samples=6).fit(baku)
bulan["cluster"] = model.labels_
anggota = bulan[bulan.cluster != -1]
print(f"Jumlah cluster = {anggota.cluster.nunique()}, jumlah titik noise = {len(bulan) - len(anggota)}")
print(anggota.cluster.value_counts())
print("skor silhouette", round(metrics.silhouette_score(baku, model.labels_), 3))

# %%
sns.scatterplot(bulan, x="x1", y="x2", hue="cluster")

# %% [markdown]
# ## Kesimpulan
#
# Kedua bulan sabit terpisah dengan baik, walaupun silhouette hanya 0,15.
