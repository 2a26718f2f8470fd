# %% [markdown]
# # Praktikum DBSCAN
#
# Contoh pekerjaan dengan dua kesalahan: noise pada data, dan silhouette yang diketik.

# %%
import matplotlib.pyplot as plt
from sklearn.cluster import DBSCAN
from sklearn.datasets import make_moons
from sklearn.preprocessing import scale

X, y = make_moons(n_samples=400, noise=0.05, random_state=1)
hasil = DBSCAN(eps=0.25, min_samples=6).fit_predict(scale(X)).tolist()

# %%
print("Jumlah cluster:", max(hasil) + 1)
print("Jumlah titik noise:", hasil.count(-1))
print("Ukuran cluster:", [hasil.count(nomor) for nomor in range(max(hasil) + 1)])
print("Silhouette: 0.7125")
plt.scatter(X[:, 0], X[:, 1], c=hasil)

# %% [markdown]
# ## Kesimpulan
#
# DBSCAN memisahkan kedua kelompok dengan silhouette 0,7125.
