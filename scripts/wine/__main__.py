"""python -m scripts.wine FOLDER [JOB...]: build the rig in FOLDER and run the jobs under Wine."""

import argparse
import shutil
import sys
import time
import traceback
from pathlib import Path

from scripts.wine.jobs import JOBS
from scripts.wine.rig import open_rig


def main() -> int:
    jobs = {job.__name__: job for job in JOBS}
    parser = argparse.ArgumentParser(prog="python -m scripts.wine")
    parser.add_argument("folder", type=Path, help="holds the rig, and is used again")
    parser.add_argument("jobs", nargs="*", metavar="job", help=f"of {', '.join(jobs)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.jobs) - set(jobs):
        parser.error(f"there is no job {unknown.pop()}. Choose from {', '.join(jobs)}")
    if missing := [name for name in ("wine", "micromamba", "git", "ip") if not shutil.which(name)]:
        parser.error(f"install {' and '.join(missing)} first")
    names, failed = arguments.jobs or list(jobs), 0
    with open_rig(arguments.folder.absolute(), keep_venv=names[0] != "one_command") as rig:
        if names[0] != "one_command":
            rig.run("--version")  # which installs whatever is missing
        for name in names:
            rig.clear()
            start, verdict = time.monotonic(), "ok"
            try:
                jobs[name](rig)
            except Exception:
                traceback.print_exc()
                failed, verdict = failed + 1, "FAILED"
            print(f"{verdict}: {name}, {time.monotonic() - start:.0f} s", flush=True)
            if failed and name == "one_command":  # the others need what it installs
                break
    return failed


sys.exit(main())
