dist_man_MANS += man/dtprof-accuracy.7

.PHONY: accuracy
accuracy: dtprof$(EXEEXT)
	$(srcdir)/tests/accuracy/run $(abs_builddir)/dtprof $(CORPUS)

EXTRA_DIST += tests/accuracy/build-corpus tests/accuracy/build-kernel tests/accuracy/clang-truth \
	tests/accuracy/corpus.tsv tests/accuracy/debian.sh tests/accuracy/layouts.py \
	tests/accuracy/recording.py tests/accuracy/run tests/accuracy/score \
	tests/accuracy/split-truth tests/accuracy/truth_plugin.cc
