"""Training and export. Needs the `train` extra; serving never imports it."""

import os

if os.environ.get("KERAS_BACKEND") != "jax":
    os.environ["KERAS_BACKEND"] = "tensorflow"
# TensorFlow reads these when it is imported. oneDNN trains a fifth faster on the CPU.
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
