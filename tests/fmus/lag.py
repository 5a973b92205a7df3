"""A lag for PythonFMU to export. With a few names replaced, it serves PythonFMU3 too."""

from pythonfmu import Boolean, Fmi2Causality, Fmi2Slave, Fmi2Variability, Integer, Real

STEPS = []


class Lag(Fmi2Slave):
    def __init__(self, **kwargs):
        super().__init__(**kwargs)
        self.u, self.y, self.rate, self.steps, self.high = 0.0, 0.0, 1.0, 0, False
        discrete = {"causality": Fmi2Causality.output, "variability": Fmi2Variability.discrete}
        self.register_variable(Real("u", causality=Fmi2Causality.input))
        self.register_variable(Real("y", causality=Fmi2Causality.output))
        self.register_variable(Real("rate", causality=Fmi2Causality.parameter, variability=Fmi2Variability.tunable))
        self.register_variable(Integer("steps", **discrete))
        self.register_variable(Boolean("high", **discrete))

    def do_step(self, current_time, step_size):
        import numpy  # A compiled package from the environment, which cannot be loaded twice.

        if self.u < 0:
            raise ValueError("a negative demand")
        self.y = float(numpy.add(self.y, step_size * self.rate * (self.u - self.y)))
        STEPS.append(current_time)
        self.steps = len(STEPS)
        self.high = self.y > 1
        return True
