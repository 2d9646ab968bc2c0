"""Time fusion-crann, stage by stage: python benchmarks/baseline_speed.py IMAGES [--device cpu]."""

import argparse
import resource
import statistics
import time
from collections.abc import Callable
from functools import partial

import torch

from evalkit.baselines.crann import refinement
from evalkit.baselines.fusion.detector import FusionDetector
from evalkit.baselines.fusion.pyramid import decode_levels, levels
from evalkit.baselines.hardware import fast_dtype
from evalkit.images import ImageSource

WARM_UP = 5


def milliseconds(work: Callable[[], object]) -> float:
    """Each stage returns arrays on the CPU, so a GPU has finished when it returns."""
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("images")
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--device")
    parser.add_argument("--weights", action="append", default=[])
    parser.add_argument("--float32", action="store_true", help="act as on a CPU without bfloat16")
    arguments = parser.parse_args()
    if arguments.float32:
        torch.cpu._is_avx512_bf16_supported = lambda: False

    source = ImageSource(arguments.images)
    names = source.names[: arguments.count]
    system = refinement.load(weights=arguments.weights, device=arguments.device)
    detector = system.detector
    assert isinstance(detector, FusionDetector)
    for name in names[:WARM_UP]:
        system.detect(source.read(name))

    timings: dict[str, list[float]] = {}
    for name in names:
        image = source.read(name)
        maps = [detector.maps(level) for level in levels(detector.resized(image))]
        stages = {
            "fusion-crann": partial(system.detect, image),
            "  of which fusion": partial(detector.detect, image),
            "    of which decoding and suppression": partial(decode_levels, maps),
            "reading the image file": partial(source.read, name),
        }
        for stage, work in stages.items():
            timings.setdefault(stage, []).append(milliseconds(work))

    on_gpu = system.device.type == "cuda"
    hardware = torch.cuda.get_device_name() if on_gpu else f"{torch.get_num_threads()} CPU threads"
    print(f"{len(names)} images; {hardware}; {fast_dtype(system.device)}")
    for stage, values in timings.items():
        print(
            f"{stage:38} mean {statistics.mean(values):6.1f} ms  median {statistics.median(values):6.1f} ms"
        )
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MiB")


if __name__ == "__main__":
    main()
