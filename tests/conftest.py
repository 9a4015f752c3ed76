import os

from hypothesis import settings

from firmware.memory import keep_freed_memory

# Tests run side by side, so each keeps to one core.
for _threads in ("OPENCV_FOR_THREADS_NUM", "OPENCV_FFMPEG_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(_threads, "1")
os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or onnxruntime reports to Microsoft
os.environ["TIMEDISK_TEST_ROOT"] = os.devnull  # no test's game goes to a USB stick of yours
keep_freed_memory()

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50)
settings.load_profile("seeded")
