"""How soon the Compare page shows its first measured points, and finishes its opening view.

Run `python -m benchmarks.compare_page`. The visit begins on the walkthrough, whose problem shares
no pilot, count or timing with this one. The clock starts at the click on the page's tab.
"""

import sys
import time

from benchmarks.harness import chromium, open_walkthrough, print_table, running_server

MOMENTS = {
    "First measured points": (".st-key-picture-counts .errorbar", 3),
    "Every learner counted": (
        ".st-key-work-bar:has-text('Timing'), .st-key-work-bar:has-text('Finished')",
        30,
    ),
    "Opening view finished": (".st-key-work-bar:has-text('Finished')", 30),
}


def main():
    with running_server() as server, chromium() as browser:
        page = open_walkthrough(browser, server)
        started, rows = time.perf_counter(), []
        page.get_by_role("link", name="Compare").first.click()
        for moment, (selector, target) in MOMENTS.items():
            page.wait_for_selector(selector, state="attached")
            seconds = time.perf_counter() - started
            rows.append([moment, f"{seconds:.1f}", target, "yes" if seconds <= target else "NO"])
    print_table(["Moment", "Seconds", "Target", "Met"], rows)
    return int(any(row[-1] != "yes" for row in rows))


if __name__ == "__main__":
    sys.exit(main())
