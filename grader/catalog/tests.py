"""The kinds of statistical test. A test with no record is a kind of its own, under its library's name."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class KindOfTest:
    name: str
    methods: Mapping[str, str]  # each with the libraries' names for it
    relatives: str = ""  # kinds that an instructor may accept in its place


_ALL = (
    KindOfTest(
        "t_test",
        {"one_sample": "ttest_1samp ttest_mean", "two_sample": "ttest_ind ttest_ind_from_stats t.test",
         "paired": "ttest_rel"},
        "rank_test z_test anova",
    ),
    KindOfTest("z_test", {"z": "ztest ztest_mean z.test"}, "t_test proportion"),
    KindOfTest(
        "anova",
        {"f": "f_oneway anova_lm anova_oneway oneway.test aov anova Anova", "repeated": "AnovaRM",
         "nested": "compare_f_test"},
        "rank_test t_test",
    ),
    KindOfTest(
        "post_hoc",
        {"tukey": "tukey_hsd pairwise_tukeyhsd tukeyhsd TukeyHSD", "dunnett": "dunnett",
         "pairwise": "pairwise.t.test pairwise.wilcox.test"},
    ),
    KindOfTest(
        "rank_test",
        {"mann_whitney": "mannwhitneyu ranksums wilcox.test", "wilcoxon": "wilcoxon",
         "kruskal": "kruskal kruskal.test", "friedman": "friedmanchisquare friedman.test"},
        "t_test anova",
    ),
    KindOfTest(
        "chi_square", {"independence": "chi2_contingency chisq.test", "goodness_of_fit": "chisquare"},
        "exact_test proportion",
    ),
    KindOfTest(
        "exact_test", {"fisher": "fisher_exact fisher.test", "mcnemar": "mcnemar mcnemar.test"}, "chi_square"
    ),
    KindOfTest(
        "proportion",
        {"binomial": "binomtest binom_test binom.test",
         "approximate": "proportions_ztest proportions_chisquare prop.test"},
        "chi_square z_test",
    ),
    KindOfTest(
        "correlation",
        {"pearson": "pearsonr pointbiserialr linregress cor.test", "spearman": "spearmanr",
         "kendall": "kendalltau"},
    ),
    KindOfTest(
        "normality",
        {"shapiro": "shapiro shapiro.test", "dagostino": "normaltest omni_normtest",
         "kolmogorov": "kstest ks_1samp ks.test lilliefors kstest_fit lillie.test",
         "anderson": "anderson normal_ad ad.test", "jarque_bera": "jarque_bera jarque.bera.test",
         "cramer": "cramervonmises cvm.test", "francia": "sf.test"},
    ),
    KindOfTest(
        "equal_variance",
        {"levene": "levene leveneTest", "bartlett": "bartlett bartlett.test",
         "fligner": "fligner fligner.test", "variance_ratio": "var.test"},
        "heteroscedasticity",
    ),
    KindOfTest(
        "heteroscedasticity",
        {"breusch_pagan": "het_breuschpagan bptest ncvTest", "white": "het_white",
         "goldfeld_quandt": "het_goldfeldquandt gqtest"},
        "equal_variance",
    ),
    KindOfTest(
        "autocorrelation",
        {"durbin_watson": "durbin_watson dwtest durbinWatsonTest", "ljung_box": "acorr_ljungbox Box.test",
         "breusch_godfrey": "acorr_breusch_godfrey bgtest"},
    ),
    KindOfTest(
        "stationarity", {"adf": "adfuller adf.test", "kpss": "kpss kpss.test", "pp": "PP.test pp.test"}
    ),
)  # fmt: skip

TESTS = {kind.name: kind for kind in _ALL}
_BY_METHOD = {method: kind.name for kind in _ALL for method in kind.methods}
_BY_CALL = {call: method for kind in _ALL for method, calls in kind.methods.items() for call in calls.split()}


def kind_and_method(name: str) -> tuple[str, str]:
    """For the name of a kind, of a method or of a library's function. A kind leaves the method open."""
    if name in TESTS:
        return name, ""
    method = name if name in _BY_METHOD else _BY_CALL.get(name, "")
    return _BY_METHOD.get(method, name), method
