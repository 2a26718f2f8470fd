import pytest

PICTURE = '<img src="data:image/png;base64,AA">'


@pytest.mark.parametrize(
    "page",
    [
        '<pre class="r"><code>skor</code></pre><pre><code>## SVC(C=1)</code></pre>',
        '<div class="cell"><div class="sourceCode"><pre>skor</pre><button>Copy</button></div>'
        '<div class="cell-output"><pre>SVC(C=1)</pre></div></div>',
        '<div class="jp-InputPrompt">In [1]:</div><div class="jp-InputArea-editor"><pre>skor</pre></div>'
        '<div class="jp-OutputArea-output"><pre>SVC(C=1)</pre></div>',
        '<div class="prompt">In [1]:</div><div class="input_area"><pre>skor\n</pre></div>'
        '<div class="output_area"><pre>SVC(C=1)</pre></div>',
        '<pre class="r">skor\n#&gt; SVC(C=1)</pre>',
    ],
    ids=["knitr", "quarto", "lab", "classic", "collapsed"],
)
def test_code_and_its_output(read, page):
    (block,) = read("a.html", page).blocks
    assert (block.kind, block.text, [each.text for each in block.outputs]) == ("code", "skor", ["SVC(C=1)"])


def test_only_what_a_reader_sees_is_read(read):
    page = (
        '<script>1</script><div id="TOC"><ul><li>Hasil</ul></div><h2>Hasil<a class="anchor-link">¶</a></h2>'
        '<p>R<sup>2</sup> = <b>0,9</b><!-- a -->1\nsaja</p><ol start="3"><li><p>a</ol>'
        '<div id="rmd-source-code">LS0t</div>'
    )
    assert [block.text for block in read("a.html", page).blocks] == ["Hasil", "R² = 0,91 saja", "3. a"]


def test_tables_figures_and_addresses(read):
    page = (
        "<table><caption>Uji</caption><tr><th><th>MSE<tr><td>A<td>1.5</table>"
        f'<figure>{PICTURE}<figcaption>Figure&nbsp;1: A</figcaption></figure><img src="https://a.example/b.png">'
    )
    title, table, figure, caption, linked = read("a.html", page).blocks
    assert (title.text, table.rows) == ("Uji", (("", "MSE"), ("A", "1.5")))
    assert (caption.kind, caption.text) == ("caption", "Figure 1: A")
    assert (figure.outputs[0].image, linked.outputs[0].image) == ("data:image/png;base64,AA", "")


def test_labelled_alt_text_is_a_caption(read):
    assert [block.kind for block in read("a.html", '<img alt="Gambar 1. A">').blocks] == ["figure", "caption"]


def test_deep_nesting(read):
    assert read("a.html", "<div>" * 3000 + "Isi").blocks[0].text == "Isi"
