"""Work on several cores, all of it through `ThreadPoolExecutor`. No result depends on how many.

Work that releases the GIL goes to threads:

    threaded    `map`, for items that do not depend on one another
    prefetched  an iterator whose items do, such as a decoder, beside whoever reads it
    Helpers     a few short calls that are needed at once, such as one frame's networks

Work that holds the GIL, or may crash or hang, goes to processes:

    processes.Pool  items shared out among workers, each held to its share of the cores

Put `lone_blas` on a stage whose matrices are small.
"""

from signreenactor.cores.threads import Helpers, cores, gathered, lone_blas, prefetched, threaded

__all__ = ["Helpers", "cores", "gathered", "lone_blas", "prefetched", "threaded"]
