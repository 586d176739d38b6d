# What is installed beside the program. A command's own page is listed with its sources.
dist_man_MANS += man/dtprof-perf.7

completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = src/cli/dtprof.bash

COMMAND_TESTS += tests/commands/manual.py
EXTRA_DIST += tests/installed

installcheck-local:
	$(srcdir)/tests/installed '$(DESTDIR)$(bindir)' '$(DESTDIR)$(mandir)' '$(DESTDIR)$(completiondir)'
