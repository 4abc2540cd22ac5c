"""Posts `error` when the gate could not run, so that no earlier pass outlives a dismissal.

It runs from the source tree with only the standard library, as installing may be what failed.
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from scopeguard.gates.github.job import current_job
from scopeguard.gates.github.status import post_error

job = current_job()
post_error(job, job.event_head, "The gate did not run to its end. See the job's log.")
