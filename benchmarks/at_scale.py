"""Whether slow models keep a run busy, and whether a long run stays as fast and as small as a short one.

python benchmarks/at_scale.py [--only latency|length]
"""

from welch_load import CALLS, arguments, cpu_line, run_bbtui

if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--only", choices=["latency", "length"])
    parser.add_argument("--latency", type=float, default=5, help="seconds a model call")
    parser.add_argument("--concurrency", type=int, default=256, help="for the slow models")
    parser.add_argument("--waves", type=int, default=7, help="attempts with the slow models, over the concurrency")
    parser.add_argument("--attempts", type=int, default=10_000, help="of the long run; the short one has a tenth")
    options = parser.parse_args()
    if options.only != "length":
        slow = run_bbtui(options.recording, options.waves * options.concurrency, options.concurrency, options.latency)
        ideal = options.concurrency / (CALLS * options.latency)
        print(f"{options.latency:g} s a call, {options.concurrency} at once, {slow.attempts} attempts:")
        print(f"  {slow.rate:.2f} attempts a second, {slow.rate / ideal:.0%} of the ideal {ideal:.2f}")
        if options.waves > 1:
            print(
                f"  {slow.rate_after(options.concurrency) / ideal:.0%} after the first wave, which starts all at once"
            )
        print(cpu_line([slow]))
        print(f"  {slow.peak_pss_mb:,.0f} MB at the most (PSS of the runner, its fork servers and the sandboxes)")
    if options.only != "latency":
        short, long = (run_bbtui(options.recording, size, 8) for size in (options.attempts // 10, options.attempts))
        for one in (short, long):
            print(f"{one.attempts:,} attempts: {1000 / one.rate:.1f} ms each; the runner takes {one.runner_mb:.0f} MB")
        print(f"Long over short: time {short.rate / long.rate:.2f}, memory {long.runner_mb / short.runner_mb:.2f}")
