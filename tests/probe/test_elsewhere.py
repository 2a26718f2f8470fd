"""Code that was written on another machine."""

import pytest

TABLE = "a,b\n1,2\n"


def favours(seen):
    return [(each.cell, each.kind) for each in seen.of("accommodation")]


def test_paths_and_addresses_are_resolved_by_name(watch):
    readers = [
        r"pd.read_csv(r'C:\Users\ani\NILAI.csv')",
        "pd.read_csv('/content/drive/My Drive/nilai (1).csv')",
        "pd.read_csv(filepath_or_buffer='https://example.invalid/raw/nilai.csv?raw=true')",
        "pd.read_csv(Path('dataset') / 'nilai.csv')",
        "pd.read_csv(open('D:/nilai.csv'))",
        "np.loadtxt('/kaggle/input/nilai.csv', delimiter=',', skiprows=1)",
        "pd.read_csv(io.StringIO(Path('D:/nilai.csv').read_text()))",
        "pd.read_csv(urlretrieve('https://example.invalid/nilai.csv', 'local.csv')[0])",
    ]
    seen = watch(
        "import io, numpy as np, pandas as pd",
        "from pathlib import Path; from urllib.request import urlretrieve",
        *(f"print(int(np.asarray({reader}).sum()))" for reader in readers),
        files={"data/Nilai.csv": TABLE},
    )
    cells = range(3, len(readers) + 3)
    assert [seen.text(cell) for cell in cells] == ["3"] * len(readers)
    assert favours(seen) == [(cell, "own_file") for cell in cells]


def test_the_students_file_comes_before_the_courses(watch):
    seen = watch(
        "import pandas as pd; len(pd.read_csv('D:/iris.csv')), len(pd.read_csv('iris.csv'))",
        "len(pd.read_csv('D:/mtcars.csv')), len(pd.read_csv('D:/test/x.csv'))",
        "pd.read_csv('D:/absent.csv')",
        files={"Iris.csv": TABLE, "train/x.csv": TABLE, "test/x.csv": TABLE + "3,4\n"},
        data=["iris.csv", "mtcars.csv"],
        clean=False,
    )
    assert (seen.text(1), seen.text(2)) == ("(1, 1)", "(32, 2)")
    assert [each.scalars.get("course_file") for each in seen.of("values", scope="data")][1:3] == [
        None,
        "mtcars.csv",
    ]
    assert list(seen.errors) == [3] and "D:/absent.csv" in seen.errors[3].text


def test_foreign_folders(watch):
    seen = watch(
        "import os, pandas as pd; os.chdir('C:/Users/ani')\n%cd -q /content/drive/MyDrive",
        """
        os.makedirs('/content/out')
        pd.read_csv('nilai.csv').b.to_csv('/content/out/hasil.csv', index=False)
        with open('D:/catatan.txt', 'w') as file: file.write('x')
        print(open('/content/out/hasil.csv').read().split(), sorted(os.listdir('/content/drive')))
        """,
        files={"nilai.csv": TABLE},
    )
    assert seen.text(2) == "['b', '2'] ['catatan.txt', 'hasil.csv', 'nilai.csv']"
    assert {kind for _, kind in favours(seen)} == {"folder"}


def test_colab_installs_and_downloads(watch):
    seen = watch(
        "import sys; print('google.colab' in sys.modules)",
        "!pip install -q absent\n%pip install absent\n!apt-get -y install absent",
        "import subprocess; subprocess.check_call([sys.executable, '-m', 'pip', 'install', 'absent'])",
        """
        from google.colab import drive, files
        drive.mount('/content/drive'); uploaded = files.upload(); files.download('x')
        print(list(uploaded), uploaded['nilai (2).csv'])
        """,
        "!wget -q https://example.invalid/nilai.csv -O salinan.csv\nprint(open('salinan.csv').read())",
        "word = 'lain'\n!echo {word} $word",
        files={"nilai.csv": TABLE},
    )
    assert [seen.text(cell) for cell in (1, 2, 3, 5, 6)] == ["False", "", "0", TABLE.strip(), "lain lain"]
    assert seen.text(4) == f"['nilai.csv'] {TABLE.encode()}"
    assert [cell for cell, kind in favours(seen) if kind == "install"] == [2, 2, 2, 3]


def test_jupyterlite_installs_and_downloads(watch):
    seen = watch(
        "import piplite, micropip\nawait piplite.install(['absent'])\nawait micropip.install('other')",
        """
        from pyodide.http import open_url, pyfetch
        address = 'https://example.invalid/nilai.csv'
        response = await pyfetch(address)
        print(response.status, (await response.bytes()).decode() == open_url(address).read())
        """,
        """
        import io
        from js import fetch
        print(io.BytesIO((await (await fetch(address)).arrayBuffer()).to_py()).read().decode())
        """,
        files={"nilai.csv": TABLE},
    )
    assert [seen.text(cell) for cell in (1, 2, 3)] == ["", "200 True", TABLE.strip()]
    assert [cell for cell, kind in favours(seen) if kind == "install"] == [1, 1]


def test_an_address_gets_the_edition_that_is_named_after_its_folder(watch):
    seen = watch(
        "import seaborn as sns; print(*sns.load_dataset('iris').iloc[:1].to_csv().split())",
        "import pandas as pd; print(*pd.read_csv('https://example.invalid/other/iris.csv'))",
        "print(*pd.read_csv('D:/seaborn-data/iris.csv'))",
        files={"Iris.csv": TABLE},
        data=["iris.csv", "iris.seaborn-data.csv"],
    )
    assert seen.text(2) == seen.text(3) == "a b"
    assert (
        seen.text(1) == ",sepal_length,sepal_width,petal_length,petal_width,species 0,5.1,3.5,1.4,0.2,setosa"
    )


def test_the_bundled_course_holds_ucis_download(watch):
    seen = watch(
        """
        import pandas as pd
        flowers = pd.read_csv("https://example.invalid/iris/iris.data", header=None)
        print(len(flowers), *flowers.iloc[37])
        """,
        data=["iris.csv", "iris.data"],
    )
    assert seen.text(1) == "150 4.9 3.1 1.5 0.1 Iris-setosa"
    assert favours(seen) == [(1, "course_file")]


def test_what_older_libraries_accepted_still_works(watch):
    seen = watch(
        "import pandas as pd; table = pd.DataFrame({'a': [1, 2], 'b': ['x', 'y']})",
        "print(*table.drop(columns='a', axis=1), *table.corr())",
        """
        from sklearn.metrics import plot_confusion_matrix
        from sklearn.svm import SVC
        plot_confusion_matrix(SVC().fit(table[["a"]], table.b), table[["a"]], table.b);
        """,
    )
    assert seen.text(2) == "b a"
    assert seen.of("plot")[0].layers[0].kind == "grid"


def test_renamed_arguments_still_work(watch):
    seen = watch(
        """
        import pandas as pd
        from sklearn import cluster, metrics
        print(metrics.mean_squared_error([0], [3], squared=False))
        print(pd.DataFrame([[-1]]).applymap(abs).iloc[0, 0])
        model = cluster.AgglomerativeClustering(affinity="manhattan", linkage="single")
        print(model.fit_predict([[0], [1]]).sum())
        """
    )
    assert seen.text(1).split()[:3] == ["3.0", "1", "1"]
    assert [each.metric for each in seen.of("metric")] == ["rmse"]


@pytest.mark.parametrize(
    ("code", "printed"),
    [
        ("print(plt.hist([0, 0, 0, 4], bins=2, normed=True)[0])", "[0.375 0.125]"),
        ("print(plt.cm.get_cmap('viridis', 3).N)", "3"),
        ("print(table.groupby('a')['b', 'c'].sum().to_numpy())", "[[5 9]]"),
        ("print(table.astype({'b': 'category'}).groupby('a').mean().to_numpy())", "[[4.5]]"),
        ("print(RandomForestClassifier(2, max_features='auto').fit(table, [0, 1]).max_features)", "sqrt"),
    ],
)
def test_a_dropped_spelling_means_what_it_did(watch, code, printed):
    imports = "import pandas as pd, matplotlib.pyplot as plt; from sklearn.ensemble import *"
    seen = watch(imports, "table = pd.DataFrame({'a': [1, 1], 'b': [2, 3], 'c': [4, 5]})", code)
    assert seen.text(3).splitlines()[0] == printed


def test_a_test_for_a_file_agrees_with_reading_it(watch):
    seen = watch(
        "import os; from pathlib import Path",
        "os.path.exists('/content/nilai.csv'), Path('../data/nilai.csv').is_file()",
        "os.path.exists('/content/lain.csv'), os.path.isdir('hasil'), Path('D:/model.pkl').exists()",
        files={"nilai.csv": TABLE},
    )
    assert (seen.text(2), seen.text(3)) == ("(True, True)", "(False, False, False)")


PICTURES = {"foto/latih/daun/a.png": "", "foto/latih/daun/b.png": "", "foto/uji/daun/c.png": ""}


def test_a_folder_is_found_by_the_end_of_its_path(watch):
    listings = [
        "os.listdir('/content/drive/MyDrive/foto/latih/daun')",
        r"glob.glob('D:\\kuliah\\Foto\\latih\\*\\*.png')",
        "Path('../data/foto/latih/').rglob('*.png')",
        "(Path('/kaggle/input/foto') / 'latih' / 'daun').iterdir()",
    ]
    seen = watch(
        "import glob, os; from pathlib import Path",
        *(f"sorted(Path(each).name for each in {listing})" for listing in listings),
        files=PICTURES,
    )
    assert [seen.text(cell) for cell in range(2, 6)] == ["['a.png', 'b.png']"] * 4


def test_no_guess_is_made_between_two_folders_of_one_name(watch):
    seen = watch("import glob; glob.glob('/content/train/daun/*')", files=PICTURES)
    assert seen.text(1) == "[]"


def test_a_zip_stands_for_the_folder_that_it_was_unpacked_to(watch):
    seen = watch(
        "import os, shutil; shutil.make_archive('foto', 'zip', 'sumber'); shutil.rmtree('sumber')",
        "os.listdir('/content/drive/foto/uji/daun'), os.path.isdir('/content/lain/bunga')",
        files={"foto.zip": "", "sumber/uji/daun/c.png": ""},
    )
    assert seen.text(2) == "(['c.png'], False)"
