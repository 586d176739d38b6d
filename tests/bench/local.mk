.PHONY: bench
bench: dtprof$(EXEEXT)
	$(PYTHON) $(srcdir)/tests/bench/run --dtprof $(abs_builddir)/dtprof $(WORKLOADS)

# kernel-cpu-clock.data is left out for its size.
EXTRA_DIST += tests/bench/get-ceph tests/bench/get-kernel tests/bench/get-perf \
	tests/bench/run tests/bench/workload.sql tests/bench/workloads.py
dist_man_MANS += man/dtprof-speed.7
