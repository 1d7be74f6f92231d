"""Whether the time to upgrade a script grows in step with its length.

Usage: ./dev bench migrate_speed
"""

import sys
import tempfile
from pathlib import Path

from harness import Command, median_runs, print_table, program

GOAL = 12
LENGTHS = [0, 1_000, 10_000, 100_000]

# Ten lines, with eight changes among them.
BLOCK = """\
def layer_{n}(x, weights, scale={n}):
    # Two towers, joined again: tf.mul stays in a comment.
    left, right = tf.split(3, 2, x)
    left = tf.mul(tf.sub(left, 0.5), scale, name="tf.mul")
    right = tf.image.resize_images(tf.reverse(right, [False, True, False, False]), 32, 32)
    joined = tf.concat(3, [left,
                           tf.nn.relu(tf.matmul(right, weights))])
    tf.scalar_summary("mean_{n}", tf.reduce_mean(joined, reduction_indices=[1]))
    return joined

"""


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        commands: list[Command] = []
        for length in LENGTHS:
            script = Path(folder, f"{length}.py")
            script.write_text("".join(BLOCK.format(n=n) for n in range(length // BLOCK.count("\n"))))
            commands.append([program("opscope-cli"), "migrate", script, "-o", Path(folder, "out.py")])
        # `migrate` does not replace an earlier run's result.
        runs = dict(zip(LENGTHS, median_runs(commands, outputs=[Path(folder, "out.py")]), strict=True))
    for length, run in runs.items():
        if f"Changes made: {length // 10 * 8}." not in run.out:
            sys.exit(f"the script of {length} lines was not upgraded as expected")
    print_table(
        ["lines", "seconds", "CPU seconds", "peak MB"],
        [[f"{length:,}", f"{r.seconds:.3f}", f"{r.cpu_seconds:.3f}", f"{r.peak_mb:.0f}"] for length, r in runs.items()],
    )
    ratio = runs[10_000].seconds / runs[1_000].seconds
    print(f"\n10,000 lines take {ratio:.1f} times as long as 1,000; the goal is at most {GOAL}.")
    # Starting the program is much of a short run, and could hide faster growth.
    print(f"100,000 lines take {runs[100_000].seconds / runs[10_000].seconds:.1f} times as long as 10,000.")


if __name__ == "__main__":
    main()
