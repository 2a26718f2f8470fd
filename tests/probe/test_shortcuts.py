def test_a_seed_gives_the_generator_that_numpy_gives(watch):
    watched = watch(
        """
        import numpy as np
        from pickle import dumps
        from sklearn.utils import check_random_state
        seeds = [0, 1, 2**32 - 1, np.int32(7), *np.random.RandomState(0).randint(2**31, size=200)]
        print(all(dumps(check_random_state(s)) == dumps(np.random.RandomState(s)) for s in seeds))
        own = np.random.RandomState(1)
        print(check_random_state(seed=own) is own, check_random_state(None) is np.random.mtrand._rand)
        """,
        "check_random_state(-1)",
        clean=False,
    )
    assert watched.text(1).split() == ["True"] * 3
    assert watched.errors[2].name == "ValueError"


def test_a_class_that_is_written_again_has_its_new_parameters(watch):
    model = """
        from sklearn.base import BaseEstimator
        class Own(BaseEstimator):
            def __init__(self, {0}=1):
                self.{0} = {0}
        Own._get_param_names().clear()
        Own().get_params()
        """
    watched = watch(model.format("depth"), model.format("rate"))
    assert (watched.text(1), watched.text(2)) == ("{'depth': 1}", "{'rate': 1}")
