.PHONY: bench
bench: dtprof$(EXEEXT)
	$(PYTHON) $(srcdir)/tests/bench/run --dtprof $(abs_builddir)/dtprof $(WORKLOADS)

EXTRA_DIST += tests/bench/get-kernel tests/bench/get-perf tests/bench/kernel-cpu-clock.data \
	tests/bench/run tests/bench/workload.sql tests/bench/workloads.py
dist_man_MANS += man/dtprof-speed.7
