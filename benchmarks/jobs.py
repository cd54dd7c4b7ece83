"""The comparison: what is timed, on which data, against whom, and what counts as fast enough."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from sklearn.model_selection import LeaveOneOut, ShuffleSplit

from contenders import Compilation, Contender, Glmnet, Glum, Program
from datasets import Cars, Labelled, Recipe, Synthetic, Tabular
from duality_gap import Objective
from logistic_objective import LogisticObjective
from peers import by_hand, scikit, scikit_logistic, scikit_workflow


@dataclass(frozen=True)
class Speedup:
    """foldwise is at least this many times as fast as the fastest peer."""

    factor: float


@dataclass(frozen=True)
class Cost:
    """foldwise takes at most this multiple of the fastest peer's time. Without a factor, it is only reported."""

    factor: float | None = None


TWICE_AS_FAST = Speedup(2)


@dataclass(frozen=True)
class Job:
    title: str
    data: Recipe
    foldwise: Contender
    peers: Sequence[Contender]
    target: Speedup | Cost = TWICE_AS_FAST
    objective: Objective | LogisticObjective | None = None  # If given, both sides' gaps are reported.
    heap_limit: float | None = None  # Extra peak heap memory, as a share of X.
    peer_data: Recipe | None = None  # For foldwise against itself on other data.


TALL = Synthetic(100_000, 200)
TALL_FLOAT = replace(TALL, single_precision=True)
ILL_CONDITIONED = replace(TALL, correlation=1 - 1e-12, smallest_ridge_alpha=1e-9)  # Condition number 2e7.
MILLION = replace(TALL, rows=1_000_000)
WIDE = Synthetic(500, 20_000, smallest_lasso_ratio=0.01)
VERY_WIDE = replace(WIDE, rows=100, columns=200_000)
CORRELATED = Synthetic(5_000, 1_000, correlation=0.9, support=100)
SPARSE = Synthetic(20_000, 50_000, support=200, density=0.002, smallest_lasso_ratio=0.02)
SQUARE = Synthetic(2_000, 2_000, smallest_lasso_ratio=0.01)
NARROW = Synthetic(20_000, 6, support=6)
MEDIUM = Synthetic(20_000, 100)
SMALL = Synthetic(500, 20, support=5)
TINY = Synthetic(20, 2, support=2)
TWENTY_FEATURES = Synthetic(10_000, 20, support=5)
POINTS = Synthetic(100_000, 20, correlation=0)
LONG_NUMBERS = Synthetic(116_000, 50, csv_format="%.6f")
SHORT_NUMBERS = Synthetic(1_000_000, 10, support=5, csv_format="%.2f")

TABLE = Tabular(500_000, 10, levels=(3, 5, 10, 20, 50, 100, 300, 500))
SMALL_TABLE = Tabular(20_000, 8, levels=(5,), curved=True)
CURVES = Tabular(200_000, 8, curved=True)

# glmnet's own alphas: 100 down to a ratio of 1e-4, of which it stops after these when the deviance has settled.
GLMNET_ALPHAS = 66
TWO_CLASSES = Labelled(
    50_000, 100, lasso_alpha_count=GLMNET_ALPHAS, smallest_lasso_ratio=1e-4 ** ((GLMNET_ALPHAS - 1) / 99)
)
TEN_CLASSES = replace(TWO_CLASSES, classes=10)
WIDE_LABELLED = Labelled(500, 20_000, smallest_lasso_ratio=0.01)
SPARSE_LABELLED = Labelled(20_000, 50_000, support=200, density=0.002, smallest_lasso_ratio=0.05)
TINY_LABELLED = Labelled(100, 4, support=4)

linear = partial(Program, "benchmark_linear")
linear_o2 = partial(Program, "benchmark_linear_o2")
linear_debug = partial(Program, "benchmark_linear_debug")
tables = partial(Program, "benchmark_tables")
pipelines = partial(Program, "benchmark_pipelines")
generic = partial(Program, "benchmark_generic")
logistic = partial(Program, "benchmark_logistic")
workflow = partial(Program, "benchmark_workflow")
mlpack = partial(Program, "benchmark_mlpack", name="mlpack")

LASSO = Objective()
NET = Objective(l1_ratio=0.5)
L2 = LogisticObjective(l1_ratio=0)
L1 = LogisticObjective(l1_ratio=1)

RIDGE_SEARCH = linear("ridge_search")
LASSO_SEARCH = linear("lasso_search")
LASSO_PATH = linear("lasso_path")
NET_SEARCH = linear("elastic_net_search")
NET_PATH = linear("elastic_net_path")

LASSO_CV = [scikit.lasso_search(), scikit.lasso_search(jobs=-1)]
NET_CV = [scikit.lasso_search(l1_ratio=0.5, jobs=-1)]
GLMNET_PATH = Glmnet("lasso_path", "glmnet")
PATH_PEERS: list[Contender] = [GLMNET_PATH, scikit.lasso_path()]
# scikit-learn measures its gap against twice the intercept-only objective, so this is our default tolerance.
EQUAL_GAP_PATH = [scikit.lasso_path(tol=5e-8, max_iter=100_000)]
RIDGE_PEERS: list[Contender] = [*scikit.RIDGE_FIT, mlpack("ridge_fit")]
NUMPY = [by_hand.RIDGE_SEARCH]
RIDGE_CV = [scikit.RIDGE_LEAVE_ONE_OUT]
MLPACK_COMPILATION = [Compilation("mlpack_ridge_fit.cpp", "mlpack")]
PROGRAMS_TO_COMPILE = {
    "the header alone": "header.cpp",
    "a Ridge fit": "ridge_fit.cpp",
    "a Ridge fit, including only its header": "narrow_ridge_fit.cpp",
    "a polynomial search": "polynomial_search.cpp",
}
HOLDOUT = ShuffleSplit(1, test_size=0.25, random_state=0)
GLMNET_LOGISTIC_PATH = [Glmnet("logistic_path", "glmnet")]


def one_thread(task: str) -> list[Contender]:
    return [linear(task, "one_thread", "foldwise, one thread")]


# Unless its title says otherwise, a search is 10 shuffled folds x 100 alphas and a refit. A logistic search is by log
# loss, on 5 stratified folds that all sides share.
# fmt: off
JOBS = [
    Job("Lasso search, tall", TALL, LASSO_SEARCH, [*LASSO_CV, Glmnet("lasso_search")], Speedup(30), LASSO, 0.1),
    Job("Lasso search behind a scaler, tall", TALL, pipelines("scaled_lasso_search"), [scikit.SCALED_LASSO_SEARCH],
        Speedup(30), Objective(scaled=True), 0.1),
    Job("Lasso search against one syrk, tall", TALL, LASSO_SEARCH, [by_hand.SYRK], Cost()),
    Job("Ridge search, tall", TALL, RIDGE_SEARCH, [Glmnet("ridge_search")], Speedup(300), heap_limit=0.1),
    Job("Ridge search against NumPy, tall", TALL, RIDGE_SEARCH, NUMPY),
    Job("Ridge search against one syrk, tall", TALL, RIDGE_SEARCH, [by_hand.SYRK], Cost()),
    Job("Ridge leave-one-out, tall", TALL, linear("ridge_leave_one_out"), RIDGE_CV, Speedup(50)),
    Job("Ridge, 10 folds at one alpha, tall", TALL, linear("ridge_folds"), [mlpack("ridge_folds")], heap_limit=0.1),
    Job("Ridge out-of-fold predictions, tall", TALL, linear("ridge_out_of_fold"), [scikit.RIDGE_OUT_OF_FOLD]),
    Job("OLS fit, tall", TALL, linear("ols_fit"), scikit.OLS_FIT, Speedup(2.5)),
    Job("Ridge fit, tall", TALL, linear("ridge_fit"), RIDGE_PEERS, Speedup(2.5)),
    Job("Lasso fit, tall", TALL, linear("lasso_fit"), scikit.LASSO_FIT, Speedup(2.5), LASSO),
    Job("Predict, tall", TALL, linear("predict"), [scikit.PREDICT]),
    Job("Scaler fit and transform, tall", TALL, pipelines("scale"), [scikit.SCALE]),
    Job("Polynomial search, 4 degrees x 20 alphas x 5 folds", NARROW, pipelines("polynomial_search"),
        scikit.POLYNOMIAL_SEARCH, Speedup(200)),
    Job("Polynomial features of degree 4", NARROW, pipelines("expand"), [scikit.EXPAND]),
    Job("35 cars, 7 degrees, leave-one-out", Cars(), pipelines("degree_search"), scikit.DEGREE_SEARCH, Speedup(2000)),

    Job("Lasso path, wide", WIDE, LASSO_PATH, [GLMNET_PATH], Speedup(5), LASSO),
    Job("Lasso path by coordinate descent, tall", TALL, linear("lasso_descent_path"), EQUAL_GAP_PATH, objective=LASSO),
    Job("Lasso path by coordinate descent, wide", WIDE, linear("lasso_descent_path"), EQUAL_GAP_PATH, objective=LASSO),
    Job("Lasso search, wide", WIDE, LASSO_SEARCH, [Glmnet("lasso_search")], Speedup(8), LASSO),
    Job("Ridge leave-one-out, wide", WIDE, linear("ridge_leave_one_out"), RIDGE_CV, Speedup(3)),
    Job("Lasso search, correlated", CORRELATED, LASSO_SEARCH, LASSO_CV, Speedup(5), LASSO),
    Job("Lasso path, sparse", SPARSE, generic("sparse_lasso_path"), [GLMNET_PATH], objective=LASSO),
    Job("Ridge fit, sparse", SPARSE, generic("sparse_ridge_fit"), scikit.RIDGE_FIT[:1], heap_limit=3),
    Job("Ridge fit, sparse, at equal accuracy", SPARSE, generic("sparse_ridge_fit"), [scikit.TIGHT_RIDGE_FIT]),
    Job("Lasso search, sparse", SPARSE, generic("sparse_lasso_search"), [Glmnet("lasso_search")], objective=LASSO,
        heap_limit=3),

    Job("ElasticNet search, tall", TALL, NET_SEARCH, NET_CV, Speedup(30), NET, 0.1),
    Job("ElasticNet path, wide", WIDE, NET_PATH, [Glmnet("elastic_net_path", "glmnet")], Speedup(5), NET),
    Job("ElasticNet search, correlated", CORRELATED, NET_SEARCH, NET_CV, Speedup(5), NET),
    Job("ElasticNet search against Lasso, tall", TALL, NET_SEARCH, [LASSO_SEARCH], Cost()),
    Job("ElasticNet path against Lasso, wide", WIDE, NET_PATH, [LASSO_PATH], Cost()),
    Job("ElasticNet search against Lasso, correlated", CORRELATED, NET_SEARCH, [LASSO_SEARCH], Cost()),

    Job("Ridge search, ill-conditioned against tall", ILL_CONDITIONED, RIDGE_SEARCH, [RIDGE_SEARCH], Cost(6),
        peer_data=TALL),
    Job("Ridge search, ten times the rows", MILLION, RIDGE_SEARCH, [RIDGE_SEARCH], Cost(11), peer_data=TALL),
    Job("Lasso search, ten times the rows", MILLION, LASSO_SEARCH, [LASSO_SEARCH], Cost(11), peer_data=TALL),
    Job("Threads: Ridge search, tall", TALL, RIDGE_SEARCH, one_thread("ridge_search"), Speedup(1.7)),
    Job("Threads: Lasso search, tall", TALL, LASSO_SEARCH, one_thread("lasso_search"), Speedup(1.7)),
    Job("Threads: Lasso search, wide", WIDE, LASSO_SEARCH, one_thread("lasso_search"), Speedup(1.7)),
    Job("Threads: Lasso search, correlated", CORRELATED, LASSO_SEARCH, one_thread("lasso_search"), Speedup(1.7)),

    Job("Ridge fit, 20 x 2", TINY, linear("ridge_fit"), RIDGE_PEERS),
    Job("Lasso search, 20 x 2", TINY, LASSO_SEARCH, LASSO_CV, objective=LASSO),
    Job("Ridge fit, 1,000,000 x 200", MILLION, linear("ridge_fit"), scikit.RIDGE_FIT),
    Job("Ridge search, 1,000,000 x 200", MILLION, RIDGE_SEARCH, NUMPY),
    Job("Ridge fit, square", SQUARE, linear("ridge_fit"), RIDGE_PEERS),
    Job("Ridge leave-one-out, square", SQUARE, linear("ridge_leave_one_out"), RIDGE_CV),
    Job("Lasso path, square", SQUARE, LASSO_PATH, PATH_PEERS, objective=LASSO),
    Job("Ridge fit, 100 x 200,000", VERY_WIDE, linear("ridge_fit"), scikit.RIDGE_FIT[:1]),
    Job("Lasso path, 100 x 200,000", VERY_WIDE, LASSO_PATH, [GLMNET_PATH], objective=LASSO),
    Job("Ridge fit, tall, float", TALL_FLOAT, generic("float_ridge_fit"), scikit.RIDGE_FIT),
    Job("Lasso search, tall, float", TALL_FLOAT, generic("float_lasso_search"), LASSO_CV, objective=LASSO),
    Job("Ridge fit, tall, row-major", TALL, generic("row_major_ridge_fit"), RIDGE_PEERS),
    Job("Lasso search, tall, row-major", TALL, generic("row_major_lasso_search"), LASSO_CV, objective=LASSO),
    Job("Ridge fit, tall, weighted", TALL, linear("weighted_ridge_fit"), scikit.WEIGHTED_RIDGE_FIT),
    Job("Lasso search, tall, weighted", TALL, linear("weighted_lasso_search"),
        [scikit.lasso_search(weighted=True, jobs=-1)], objective=Objective(weighted=True)),
    Job("Lasso holdout search, tall", TALL, linear("lasso_holdout"), [scikit.lasso_search(cv=HOLDOUT)],
        objective=LASSO),
    Job("Lasso search by absolute error, tall", TALL, linear("absolute_error_search"),
        [Glmnet("absolute_error_search")], objective=LASSO),
    Job("Lasso leave-one-out, 500 x 20", SMALL, linear("lasso_leave_one_out"), [scikit.lasso_search(cv=LeaveOneOut())],
        objective=LASSO),
    Job("Ridge leave-one-out behind a scaler, 20,000 x 100", MEDIUM, pipelines("scaled_ridge_leave_one_out"),
        [scikit.SCALED_RIDGE_LEAVE_ONE_OUT]),
    Job("A user's estimator, 10 settings x 5 folds, 20,000 x 100", MEDIUM, generic("custom_search"),
        scikit.CUSTOM_SEARCH),
    Job("Debug against Release: Ridge search, tall", TALL, linear_debug("ridge_search"), [linear("ridge_search")],
        Cost(1.5)),
    Job("Debug against Release: Lasso search, tall", TALL, linear_debug("lasso_search"), [linear("lasso_search")],
        Cost(1.5)),
    Job("-O2: Ridge search, tall", TALL, linear_o2("ridge_search"), NUMPY),
    Job("-O2: Lasso path, wide", WIDE, linear_o2("lasso_path"), [GLMNET_PATH], objective=LASSO),
    Job("AVX2 kernel: Ridge search, tall", TALL, linear("ridge_search", kernel="avx2"), NUMPY),

    Job("Logistic L2 fit, 50,000 x 100", TWO_CLASSES, logistic("l2_fit"), scikit_logistic.TALL_FIT, Speedup(3), L2),
    Job("Logistic L2 search, 10 alphas, 50,000 x 100", TWO_CLASSES, logistic("l2_search"), scikit_logistic.TALL_SEARCH,
        Speedup(4), L2),
    Job("Logistic L1 path, 50,000 x 100", TWO_CLASSES, logistic("l1_path"), GLMNET_LOGISTIC_PATH, Speedup(3), L1),
    Job("Logistic L1 search, 50,000 x 100", TWO_CLASSES, logistic("l1_search"), [Glmnet("logistic_search")],
        Speedup(3), L1),
    Job("Logistic L2 fit, ten classes, 50,000 x 100", TEN_CLASSES, logistic("l2_fit"), scikit_logistic.MULTINOMIAL_FIT,
        objective=L2),
    Job("Logistic L2 fit, wide", WIDE_LABELLED, logistic("l2_fit"), scikit_logistic.WIDE_FIT, objective=L2),
    Job("Logistic L1 fit, wide", WIDE_LABELLED, logistic("l1_fit"), scikit_logistic.L1_FIT, objective=L1),
    Job("Logistic L1 path, wide", WIDE_LABELLED, logistic("l1_path"), GLMNET_LOGISTIC_PATH, objective=L1),
    Job("Logistic L2 fit, sparse", SPARSE_LABELLED, logistic("sparse_l2_fit"), scikit_logistic.WIDE_FIT, objective=L2),
    Job("Logistic L1 fit, sparse", SPARSE_LABELLED, logistic("sparse_l1_fit"), scikit_logistic.L1_FIT, objective=L1),
    Job("Logistic L1 path, sparse", SPARSE_LABELLED, logistic("sparse_l1_path"), GLMNET_LOGISTIC_PATH, objective=L1),
    Job("Logistic L2 fit, 100 x 4", TINY_LABELLED, logistic("l2_fit"), scikit_logistic.TALL_FIT, objective=L2),
    Job("Logistic L2 search, 10 alphas, 100 x 4", TINY_LABELLED, logistic("l2_search"), scikit_logistic.TINY_SEARCH,
        objective=L2),

    Job("Approximate leave-one-out against the Lasso path, tall", TALL, logistic("approximate_lasso"), [LASSO_PATH],
        Cost(3)),
    Job("Approximate leave-one-out against the logistic L1 path, 50,000 x 100", TWO_CLASSES, logistic("approximate_l1"),
        [logistic("l1_path")], Cost(3)),
    Job("Approximate leave-one-out against the logistic L2 path, 50,000 x 100", TWO_CLASSES, logistic("approximate_l2"),
        [logistic("l2_path")], Cost(3)),

    Job("Time-series search against k-fold, tall", TALL, workflow("time_series_search"), [workflow("k_fold_search")],
        Cost(2)),
    Job("Streamed Lasso search against one in memory, tall", TALL, workflow("streamed_search"), [LASSO_SEARCH], Cost(),
        LASSO),
    Job("Learning curve, 10 sizes x 5 folds, tall", TALL, workflow("learning_curve"), scikit_workflow.LEARNING_CURVE,
        Speedup(20)),
    Job("Validation curve, 10 alphas x 5 folds, 20,000 x 100", MEDIUM, workflow("validation_curve"),
        scikit_workflow.VALIDATION_CURVE),
    Job("Nested Lasso search, 5 x 5 folds, 20,000 x 100", MEDIUM, workflow("nested_search"),
        scikit_workflow.NESTED_SEARCH),
    Job("Best subset, 5 folds, 10,000 x 20", TWENTY_FEATURES, workflow("best_subset"), []),
    Job("Forward selection of 10, 5 folds, 10,000 x 20", TWENTY_FEATURES, workflow("forward_selection"),
        scikit_workflow.FORWARD_SELECTION),
    Job("Bagging 20 ridges, 20,000 x 100", MEDIUM, workflow("bagging"), scikit_workflow.BAGGING),
    Job("k-means, 32 clusters, 50 iterations, 100,000 x 20", POINTS, workflow("k_means"), scikit_workflow.K_MEANS),
    Job("Reading 55 MB of CSV, 6 decimals", LONG_NUMBERS, workflow("read_csv"), [scikit_workflow.READ_CSV]),
    Job("Reading 55 MB of CSV, 2 decimals", SHORT_NUMBERS, workflow("read_csv"), [scikit_workflow.READ_CSV]),

    Job("Table: Ridge fit", TABLE, tables("ridge_fit"), [Glum("normal")], Speedup(5)),
    Job("Table: logistic fit", replace(TABLE, binary=True), tables("logistic_fit"), [Glum("binomial")], Speedup(4)),
    Job("Table: scaled Lasso search", TABLE, tables("table_lasso_search"), [Glmnet("table_lasso_search")],
        Speedup(100)),
    Job("Table: scaled Lasso search with 3% gaps against none, 50,000 x 100", Synthetic(50_000, 100),
        tables("lasso_search_with_gaps"), [tables("lasso_search")], Cost(2.5)),
    Job("Table: Ridge leave-one-out at 20 alphas with gaps against none, 20,000 x 8", Synthetic(20_000, 8, support=8),
        tables("ridge_leave_one_out_with_gaps"), [tables("ridge_leave_one_out")], Cost(5)),
    Job("Table: splines and a category, 5 folds x 20 alphas, 20,000 x 9", SMALL_TABLE, tables("spline_search"),
        scikit_workflow.SPLINE_SEARCH, Speedup(100)),
    Job("Table: additive model, 200,000 x 8", CURVES, tables("additive"),
        [Glmnet("additive", "mgcv bam", ("OPENBLAS_NUM_THREADS=1",))], Speedup(4)),

    *(Job(f"Compile, {mode}: {title}", TINY, Compilation(source, flags=flags), MLPACK_COMPILATION, Speedup(1))
      for mode, flags in (("header-only", ""), ("with the compiled part", "-DFOLDWISE_COMPILED"))
      for title, source in PROGRAMS_TO_COMPILE.items()),
]
# fmt: on
