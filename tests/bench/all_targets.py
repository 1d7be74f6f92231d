"""Judging a model of 10,000 nodes against every target, beside `info` on it. The goal is a ratio of at most 2."""

from harness import Command, median_runs, print_table, program, run, zoo_model


def main() -> None:
    cli, model = program("opscope-cli"), zoo_model("gpt2_10k")
    # `check` exits 1 for a finding, and some target always has one.
    check: Command = ["sh", "-c", '"$@"; [ $? -le 1 ]', "sh", cli, "check", model, "--target", "all"]
    info, judged = median_runs([[cli, "info", model], check])
    targets = run([cli, "targets", "--format", "json"]).out.count('"id"')
    print_table(
        ["command", "seconds", "ratio", "CPU seconds", "ratio"],
        [
            [
                name,
                f"{each.seconds:.3f}",
                f"{each.seconds / info.seconds:.2f}",
                f"{each.cpu_seconds:.3f}",
                f"{each.cpu_seconds / info.cpu_seconds:.2f}",
            ]
            for name, each in [("info", info), (f"check against {targets} targets", judged)]
        ],
    )


if __name__ == "__main__":
    main()
