"""Goes on where the code uses a well-known name that it has not imported, and reports the error all the same.

Each time, a `values` event of the function `import` gives the name and what stood in for it.
"""

import ast
import dis
import importlib
import sys
import traceback
from collections.abc import Callable, Collection
from types import CodeType, FrameType, TracebackType
from typing import Any

from ..instrument import SLOTS
from ..patching import is_students
from ..recorder import record
from ..sites import add_slot

_MODULES = {
    "math": "math", "np": "numpy", "pd": "pandas", "plt": "matplotlib.pyplot", "sm": "statsmodels.api",
    "sns": "seaborn",
}  # fmt: skip
_IN_SKLEARN = {
    "cluster": "AgglomerativeClustering DBSCAN KMeans",
    "compose": "ColumnTransformer",
    "datasets": "load_breast_cancer load_diabetes load_digits load_iris load_wine",
    "decomposition": "PCA",
    "ensemble": """AdaBoostClassifier AdaBoostRegressor BaggingClassifier BaggingRegressor
        GradientBoostingClassifier GradientBoostingRegressor RandomForestClassifier RandomForestRegressor""",
    "feature_extraction.text": "CountVectorizer TfidfVectorizer",
    "feature_selection": "RFE SelectKBest",
    "impute": "SimpleImputer",
    "linear_model": "ElasticNet Lasso LinearRegression LogisticRegression Ridge",
    "metrics": """ConfusionMatrixDisplay accuracy_score auc classification_report confusion_matrix f1_score
        mean_absolute_error mean_squared_error precision_score r2_score recall_score roc_auc_score roc_curve
        silhouette_score""",
    "model_selection": """GridSearchCV KFold RandomizedSearchCV StratifiedKFold cross_val_score
        train_test_split""",
    "naive_bayes": "BernoulliNB GaussianNB MultinomialNB",
    "neighbors": "KNeighborsClassifier KNeighborsRegressor",
    "neural_network": "MLPClassifier MLPRegressor",
    "pipeline": "Pipeline make_pipeline",
    "preprocessing": """LabelEncoder MinMaxScaler OneHotEncoder OrdinalEncoder PolynomialFeatures RobustScaler
        StandardScaler""",
    "svm": "SVC SVR",
    "tree": "DecisionTreeClassifier DecisionTreeRegressor plot_tree",
}
_MEMBERS = {name: f"sklearn.{module}" for module, names in _IN_SKLEARN.items() for name in names.split()}
_HANDLES_AN_ERROR = dis.opmap["PUSH_EXC_INFO"]  # in a `try` or a `with`


class ForgottenImports:
    def __init__(self, report: Callable[[BaseException], None]) -> None:
        self.report = report
        self.slot = add_slot(self._stand_in)
        self.reported: dict[str, CodeType] = {}  # for each name, the statement that last lacked it

    def prepare(self, tree: ast.AST, defined: Collection[str]) -> None:
        """A cell is left as it is unless it uses such a name, which neither it nor an earlier one sets."""
        if lacking := {*_MODULES, *_MEMBERS} - {*defined, *map(_name_set_by, ast.walk(tree))}:
            _Asking(lacking, self.slot).visit(tree)

    def _stand_in(self, name: str) -> Any:
        """With None, the name is looked up as ever."""
        caller = sys._getframe(1)
        if name in caller.f_globals or name in caller.f_builtins or not (stack := _sure_to_fail(caller)):
            return None
        try:
            module = importlib.import_module(_MODULES.get(name) or _MEMBERS[name])
        except ImportError:
            return None
        if self.reported.get(name) is not stack[-1].f_code:
            self.reported[name] = stack[-1].f_code
            origin = module.__name__ if name in _MODULES else f"{module.__name__}.{name}"
            record.event("values", scope="cell", function="import", scalars={name: origin})
            self.report(_name_error(name, stack))
        return module if name in _MODULES else getattr(module, name)


class _Asking(ast.NodeTransformer):
    """Writes `(stand_in("pd") or pd)` where a name is used as a library's, and not as a variable."""

    def __init__(self, names: set[str], slot: int) -> None:
        self.names, self.slot = names, slot

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if getattr(node.func, "id", "") in _MEMBERS:
            node.func = self._asked(node.func)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        name = getattr(node.value, "id", "")
        if name in _MODULES or name.endswith("Display"):
            node.value = self._asked(node.value)
        return node

    def visit_MatchValue(self, node: ast.pattern) -> ast.AST:
        return node  # a pattern takes only names

    visit_MatchClass = visit_MatchMapping = visit_MatchValue

    def _asked(self, name: Any) -> Any:
        if name.id not in self.names:
            return name
        function = ast.Subscript(ast.Name(SLOTS, ast.Load()), ast.Constant(self.slot), ast.Load())
        stand_in = ast.Call(function, [ast.Constant(name.id)], [])
        return ast.copy_location(ast.BoolOp(ast.Or(), [stand_in, name]), name)


def _name_set_by(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name):
        return None if isinstance(node.ctx, ast.Load) else node.id
    if isinstance(node, ast.arg):
        return node.arg
    return getattr(node, "asname", None) or getattr(node, "name", None)


def _sure_to_fail(caller: FrameType) -> list[FrameType]:
    """The frames out to the cell's statement, or none if any of them might catch the error."""
    stack: list[FrameType] = []
    for frame, _ in traceback.walk_stack(caller):
        if not is_students(frame):
            return stack if frame.f_code.co_name == "run_code" else []  # IPython's, and no library's
        if _HANDLES_AN_ERROR in frame.f_code.co_code[::2]:
            break
        stack.append(frame)
    return []


def _name_error(name: str, stack: list[FrameType]) -> NameError:
    trace = None
    for frame in stack:
        trace = TracebackType(trace, frame, frame.f_lasti, frame.f_lineno)
    return NameError(f"name {name!r} is not defined").with_traceback(trace)
