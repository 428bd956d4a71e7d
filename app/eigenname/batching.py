"""Groups inputs by size."""

from collections.abc import Callable, Iterable, Iterator


def batched[Item](
    items: Iterable[Item], size: Callable[[Item], float], limit: float
) -> Iterator[list[Item]]:
    """Consecutive items whose sizes sum to at most `limit`. A larger item stands alone."""
    batch: list[Item] = []
    total = 0.0
    for item in items:
        cost = size(item) or 1
        if batch and total + cost > limit:
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += cost
    if batch:
        yield batch
