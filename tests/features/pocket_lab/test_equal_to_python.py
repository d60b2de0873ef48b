"""The browser's implementation of the algorithm, held to Python's."""

import itertools
import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import ks_2samp, kstest, norm

from replhalf_core.data.altered import altered as altered_population
from replhalf_core.data.catalogue import DISTRIBUTIONS
from replhalf_core.features.pocket_lab.computing.plans import OPENING
from replhalf_core.learners.baselines import PLAIN_TOLERANCE, fit_plain
from replhalf_core.learners.recipe import Recipe
from replhalf_core.measurement.count import angle_between, count_agreement, count_pair
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.interval import rate_interval
from replhalf_core.measurement.settings import MAX_SEED
from replhalf_core.mechanisms import streams
from replhalf_core.mechanisms.rounding import AlonKlartag
from replhalf_core.runtime.workers import no_tick
from replhalf_core.solvers import SVM
from replhalf_core.solvers.svm import TOLERANCE, solve_svm
from tests.javascript import ROOT, exports_script

#: It needs a quarter of the opening's samples.
QUICK = replace(OPENING, rho=0.1)
DRAWS, TESTED_DRAWS = 100, 5


@pytest.fixture(scope="module")
def js(browser):
    """Evaluates an expression, with the given values as its names, beside the lab's mathematics."""
    page = browser.new_page()
    maths = sorted((ROOT / "replhalf_core").glob("**/js/maths/*.js"))
    modules = [path.relative_to(ROOT / "replhalf_core").as_posix() for path in maths]
    page.add_script_tag(content=exports_script(*modules, "features/pocket_lab/js/page/study.js"))

    def evaluate(expression, **values):
        given = json.dumps(values, default=np.ndarray.tolist)
        plain = "(_, v) => typeof v === 'bigint' ? String(v) : ArrayBuffer.isView(v) ? [...v] : v"
        script = f"(({{{', '.join(values)}}}) => JSON.stringify({expression}, {plain}))({given})"
        return json.loads(page.evaluate(script))

    return evaluate


def spelled(experiment):
    """`Experiment`, of maths/runs.js."""
    settings, plan = experiment.settings, experiment.averaging
    names = ("data", "d", "tau", "eps", "rho", "seed", "noise", "drift", "turn")
    same = {name: getattr(settings, name) for name in names} | {"without": settings.without or ""}
    sizes = {"batches": plan.n_batches, "batchSize": plan.recipe.batch_size, "k": plan.recipe.k}
    return {**same, **sizes, "L": plan.recipe.grid.L, "dataSeed": settings.data_seed}


def solved(js, batches):
    """By one solver in turn, as in a run."""
    _, m, d = batches.shape
    solve = "(svm) => batches.map((batch) => [...svm.solve(new Float64Array(batch.flat()))])"
    return np.array(js(f"({solve})(new Svm(m, d))", batches=batches, m=m, d=d))


@pytest.mark.parametrize(("seed", "pair"), [(0, 0), (1, 7), (MAX_SEED, 59)])
def test_the_shared_randomness_is_the_same_bit_for_bit(js, seed, pair):
    xi = streams.shared_randomness(seed, pair, 5)
    found = js(
        """[...sharedRandomness(seed, pair, 5)].map((xi) =>
            [xi, uniform(named("offsets")(xi), 70), normal(named("projection")(xi), 3001)])""",
        seed=seed,
        pair=pair,
    )
    keys, uniforms, normals = zip(*found, strict=True)
    assert list(map(int, keys)) == xi.tolist()
    assert list(uniforms) == streams.uniform(streams.named(xi, "offsets"), 70).tolist()
    assert list(normals) == streams.normal(streams.named(xi, "projection"), 3001).tolist()


@pytest.mark.parametrize(
    ("d", "k", "tau", "L"),
    [
        (2, 1, 0.9, 2.0),
        (2, 2, 0.05, 1.0),
        (10, 10, 0.5, 0.6),
        (50, 33, 0.1 + 0.2, 0.01),
        (300, 24, 1 / 3, 0.07),
    ],
)
def test_the_same_average_and_seed_give_the_same_vertex_and_fingerprint(js, d, k, tau, L):
    recipe, xi = Recipe(SVM, AlonKlartag(L), d, tau, 20, k), streams.shared_randomness(3, 0, 40)
    average = np.random.default_rng(d).standard_normal(d) / np.sqrt(d)
    found = js(
        """[...sharedRandomness(3, 0, 40)].map((xi) => {
            const w = new Float64Array(average);
            const {vertex, weights} = projectAndRound(w, sharedDraw(xi, recipe), recipe.L);
            return [vertex, weights, replicableFingerprint(recipe, vertex, xi)];
        })""",
        average=average,
        recipe={"d": d, "k": k, "tau": tau, "L": L, "batchSize": 20},
    )
    vertices, weights, fingerprints = zip(*found, strict=True)
    decision = recipe.decide(average, xi)
    assert list(vertices) == decision.vertex.tolist()
    np.testing.assert_allclose(weights, decision.weights, atol=1e-12)
    assert list(fingerprints) == list(map(recipe.fingerprint, decision.vertex, xi.tolist()))


@pytest.mark.parametrize("data", DISTRIBUTIONS)
@pytest.mark.parametrize(
    ("d", "tau", "m"),
    [(2, 0.2, 50), (10, 0.5, 30), (100, 0.2, 20), (3, 0.3, 1), (2, 0.9, 500), (30, 0.05, 400)],
)
def test_the_same_batch_gives_the_same_solution(js, data, d, tau, m):
    batches = DISTRIBUTIONS[data](d, tau).draw(streams.numbered(5, 25), m)
    found = solved(js, batches)
    assert angle_between(found, solve_svm(batches, tau, 1e-5)).max() < PLAIN_TOLERANCE
    # The tolerance is on margins: Python's least may be that much short, and its w that long.
    margins = [
        np.einsum("bmd,bd->bm", batches, w).min(axis=1) for w in (found, solve_svm(batches, tau))
    ]
    np.testing.assert_allclose(*margins, rtol=2 * TOLERANCE)


def test_copied_points_change_no_solution(js):
    batches = DISTRIBUTIONS["clouds"](3, 0.3).draw(streams.numbered(5, 25), 10)
    np.testing.assert_allclose(solved(js, np.tile(batches, (3, 1))), solved(js, batches), atol=1e-7)


def test_the_solvers_differences_cancel_in_an_average(js):
    """Or else a browser would lie to one side of Python, however many batches each took."""
    experiment = prepare(OPENING)
    plan = experiment.averaging
    batches = experiment.population.draw(
        streams.numbered(5, plan.n_batches), plan.recipe.batch_size
    )
    python = solve_svm(batches, OPENING.tau)
    between_solvers = np.linalg.norm((solved(js, batches) - python).mean(axis=0))
    between_labs = np.sqrt(2 * python.var(axis=0).sum() / len(python))
    assert between_solvers < between_labs / 10


def test_the_ordinary_svm(js):
    points = prepare(OPENING).population.signed_points(1, 3000)
    found = js("new Svm(3000, 10).solve(new Float64Array(points))", points=points.ravel())
    assert angle_between(np.array(found), fit_plain(SVM, points, OPENING.tau)) < PLAIN_TOLERANCE


@pytest.mark.parametrize("data", DISTRIBUTIONS)
@pytest.mark.parametrize(("d", "tau"), [(2, 0.9), (5, 0.3)])
def test_samples_follow_the_same_distribution_and_give_the_same_errors(js, data, d, tau):
    count, population = 20_000, DISTRIBUTIONS[data](d, tau)
    turned = np.zeros((4, d))
    turned[:, :2] = [(np.cos(angle), np.sin(angle)) for angle in (0.2, 1.2, -1.3, 2.5)]
    points, errors = js(
        """[new Sampler(population, 1n).draw(new Float64Array(count * population.d)),
            turned.map((w) => errorOnFreshPoints(population, 1n, count)(new Float64Array(w)))]""",
        population={"data": data, "d": d, "tau": tau},
        count=count,
        turned=turned,
    )
    points, python = np.reshape(points, (count, d)), population.signed_points(1, count)
    np.testing.assert_allclose(np.linalg.norm(points, axis=1), 1, atol=1e-6)
    for direction in (*np.eye(d), np.ones(d)):
        assert ks_2samp(points @ direction, python @ direction).pvalue > 1e-4
    assert errors == (points @ turned.T <= 0).mean(axis=0).tolist()


def test_the_samplers_normal_numbers_are_normal_out_to_their_tails(js):
    count = 400_000
    numbers = np.array(
        js(
            "(sampler => Array.from({length: count}, () => sampler.normal()))"
            "(new Sampler({data: 'clouds', d: 2, tau: 0.5}, 1n))",
            count=count,
        )
    )
    assert kstest(numbers, "norm").pvalue > 1e-4
    for edge in (0.2, 1, 2, 3, 3.45, 3.8):
        expected = count * norm.sf(edge)
        for side in (numbers, -numbers):
            assert abs((side > edge).sum() - expected) < 4 * np.sqrt(expected)


def test_a_browser_and_python_agree_as_often_as_the_plan_predicts(js):
    """The real claim: lab A is a browser, lab B is Python, and each has its own sample."""
    experiment, pairs = prepare(QUICK), 60
    recipe = experiment.averaging.recipe
    browsers = js(
        """Array.from({length: pairs}, (_, pair) => {
            const [average] = averagesOf({experiment: e, pair, lab: 0, sizes: [e.batches]});
            return [...sharedRandomness(e.seed, pair, DRAWS)].map((xi) => {
                const {vertex} = projectAndRound(average, sharedDraw(xi, e), e.L);
                return replicableFingerprint(e, vertex, xi);
            });
        })""",
        e=spelled(experiment),
        pairs=pairs,
    )
    matches = []
    for pair, theirs in enumerate(browsers):
        xi = experiment.xi(pair, DRAWS)
        vertices = recipe.decide(experiment.summary(pair, 0, no_tick), xi).vertex
        ours = map(recipe.fingerprint, vertices, xi.tolist())
        matches.append(sum(a == b for a, b in zip(ours, theirs, strict=True)))
    rates = np.array(matches) / DRAWS
    standard_error = rates.std(ddof=1) / np.sqrt(pairs)
    assert abs(rates.mean() - experiment.plan.predicted_agreement) < 4 * standard_error < 0.025


ALTERED = [
    {},
    {"without": "batches"},
    {"without": "projection"},
    {"without": "rounding"},
    {"without": "sharing"},
    {"without": "randomness", "turn": 27.0},
    {"noise": 0.1},
    {"drift": 8.0, "turn": 40.0},
]


@pytest.mark.parametrize("altered", ALTERED, ids=str)
def test_the_same_runs_give_the_same_counts_intervals_and_errors(js, altered):
    experiment = prepare(replace(QUICK, k=6, batch_size=20, batches=40, **altered))
    pairs, sizes, lengths = range(8), [3, 40], [0.3, 0.9]
    runs = [[experiment.averages(pair, lab, sizes, no_tick) for lab in (0, 1)] for pair in pairs]
    counted = js(
        """runs.map((labs, pair) => compareLabs({experiment: e, pair, sizes, lengths},
            labs.map((averages) => averages.map((w) => new Float64Array(w)))))""",
        e=spelled(experiment),
        sizes=sizes,
        lengths=lengths,
        runs=runs,
    )
    for (i, size), (j, L) in itertools.product(enumerate(sizes), enumerate(lengths)):
        cell, ours = experiment.at(size, L), [pair[i][j] for pair in counted]
        python, found = count_agreement(cell, len(pairs)), js("pooled(ours)", ours=ours)
        assert [(each["matches"], each["agree"]) for each in ours] == [
            (each.matches, each.agree) for each in python.results
        ]
        assert found["agreement"] == pytest.approx(python.agreement)
        assert (found["low"], found["high"]) == pytest.approx(python.interval, abs=1e-8)
        # The models that are tested are the same, and each pair's 1,000 test points are not.
        tested = min(TESTED_DRAWS, python.draws_per_pair)
        error = np.mean([count_pair(cell, pair, draws=tested).mean_error for pair in pairs])
        noise = np.sqrt(2 * max(error, 1e-4) / (1000 * len(pairs)))
        assert found["error"] == pytest.approx(error, abs=4 * noise)
        accurate = sum(count_pair(cell, pair, draws=tested).accurate for pair in pairs)
        models = 2 * tested * len(pairs)
        assert found["within"] == pytest.approx(accurate / models, abs=1 / np.sqrt(models))


@pytest.mark.parametrize("altered", [ALTERED[1], *ALTERED[-2:]], ids=str)
def test_altered_runs_land_where_pythons_do(js, altered):
    experiment, pairs = prepare(replace(QUICK, batch_size=20, batches=10, **altered)), 150
    ours = js(
        """Array.from({length: pairs}, (_, pair) =>
            averagesOf({experiment: e, pair, lab: 1, sizes: [10]})[0])""",
        e=spelled(experiment),
        pairs=pairs,
    )
    python = np.array([experiment.summary(pair, 1, no_tick) for pair in range(pairs)])
    for axis in range(3):
        assert ks_2samp(np.array(ours)[:, axis], python[:, axis]).pvalue > 1e-4


@pytest.mark.parametrize(("d", "tau", "m"), [(2, 0.2, 50), (10, 0.5, 20), (100, 0.3, 400)])
def test_the_same_noisy_batch_gives_the_same_solution(js, d, tau, m):
    population = altered_population(DISTRIBUTIONS["lopsided"](d, tau), 0, 0.15)
    batches = population.draw(streams.numbered(5, 10), m)
    found = js(
        "batches.map((batch) => new SoftSvm(m, d, tau).solve(new Float64Array(batch)))",
        batches=batches.reshape(len(batches), -1),
        d=d,
        tau=tau,
        m=m,
    )
    # An objective that is strongly convex, and within t of its least, puts w within about √t.
    apart = angle_between(np.array(found), solve_svm(batches, tau, 1e-5))
    assert apart.max() < np.sqrt(TOLERANCE)


def test_the_interval_at_its_extremes(js):
    generator = np.random.default_rng(0)
    counts = [[0], [100], [37], [0] * 60, [100] * 60, [100] * 59 + [99], [0, 100], [50] * 60]
    counts += [
        generator.binomial(100, p, n).tolist() for p in (0.01, 0.5, 0.97) for n in (2, 9, 60)
    ]
    found = js("counts.map((each) => rateInterval(each, 100))", counts=counts)
    np.testing.assert_allclose(found, [rate_interval(each, 100) for each in counts], atol=1e-8)
