"""cylinder2d.cpp at its defaults, as a script."""

import bora

setup = bora.Setup(
    name="cylinder2d",
    domain={"min": (0, 0), "max": (2.2, 0.41), "resolution": 40},
    fluid={"viscosity": 1e-3},
    scales={"length": 0.1, "velocity": 0.2},
    body=[{"name": "cylinder", "circle": {"centre": (0.2, 0.2), "radius": 0.05}}],
    boundary={
        "xmin": {"type": "velocity", "velocity": lambda y: (1.2 * y * (0.41 - y) / 0.41**2, 0)},
        "xmax": {"type": "pressure"},
    },
)

if __name__ == "__main__":
    bora.run(setup)
