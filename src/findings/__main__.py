import gc


def run() -> None:
    # A command makes many objects and few cycles, so collecting less often saves a tenth of its time.
    gc.set_threshold(200_000, 50, 100)
    from findings.cli import main

    try:
        main()
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
