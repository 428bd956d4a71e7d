"""What Keras leaves to its backend: compiling a network, and taking a step down its gradient."""

import keras

if keras.backend.backend() == "jax":
    from eigenname_training.network.on_jax import compiled, descent, use_threads
else:
    from eigenname_training.network.on_tensorflow import compiled, descent, use_threads

__all__ = ["compiled", "descent", "use_threads"]
